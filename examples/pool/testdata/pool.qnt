/// Jobs wait in a pool, and an idle worker takes whichever it likes.
module pool {
  pure val workers = Set("ann", "bob")
  pure val jobs = 1.to(4)

  var waiting: Set[int]
  var running: str -> int // 0 for an idle worker

  action init = all { waiting' = Set(), running' = workers.mapBy(_ => 0) }

  action submit(job) = all {
    not(waiting.contains(job)),
    workers.forall(worker => running.get(worker) != job),
    waiting' = waiting.union(Set(job)),
    running' = running,
  }

  action claim(worker) = all {
    running.get(worker) == 0,
    waiting.size() > 0,
    nondet job = waiting.oneOf()
    all { waiting' = waiting.exclude(Set(job)), running' = running.set(worker, job) },
  }

  action finish(worker) = all { running.get(worker) != 0, running' = running.set(worker, 0), waiting' = waiting }

  action step = any {
    nondet job = jobs.oneOf()
    submit(job),
    nondet worker = workers.oneOf()
    any { claim(worker), finish(worker) },
  }
}
