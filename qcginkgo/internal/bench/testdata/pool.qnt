/// Jobs wait in a pool, and an idle worker takes whichever it likes.
module pool {
  pure val workers = Set("ann", "bob")

  var submitted: int
  var waiting: Set[int]
  var running: str -> int // 0 for an idle worker
  var done: Set[int]

  action init = all { submitted' = 0, waiting' = Set(), running' = workers.mapBy(_ => 0), done' = Set() }

  /// Adds some jobs, which are numbered from 1.
  action submit(count) = all {
    waiting.size() < 4,
    submitted' = submitted + count,
    waiting' = waiting.union((submitted + 1).to(submitted + count)),
    running' = running,
    done' = done,
  }

  action claim(worker) = all {
    running.get(worker) == 0,
    waiting.size() > 0,
    nondet job = waiting.oneOf()
    all { waiting' = waiting.exclude(Set(job)), running' = running.set(worker, job) },
    submitted' = submitted,
    done' = done,
  }

  action finish(worker) = all {
    running.get(worker) != 0,
    done' = done.union(Set(running.get(worker))),
    running' = running.set(worker, 0),
    submitted' = submitted,
    waiting' = waiting,
  }

  action step = {
    nondet worker = workers.oneOf()
    nondet count = 1.to(3).oneOf()
    any { submit(count), claim(worker), finish(worker) }
  }
}
