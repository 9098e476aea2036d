/// A job queue, as it is whenever its worker has nothing left to do.
module jobqueue {
  type Status = Queued | Done | Failed | Cancelled
  type Job = { task: str, status: Status }

  pure val NAMES = Set("a", "b", "c", "d", "e", "f")
  pure val TASKS = Set("send mail", "divide by zero")

  var jobs: str -> Job
  var waiting: List[str] // the next to run first
  var ran: List[str]
  var paused: bool

  pure def mark(known: str -> Job, job: str, status: Status): str -> Job =
    known.setBy(job, j => { ...j, status: status })

  pure def finish(known: str -> Job, job: str): str -> Job =
    known.mark(job, if (known.get(job).task == "divide by zero") Failed else Done)

  /// Unless it is paused, the worker runs all that is waiting.
  action work(known: str -> Job, queue: List[str], idle: bool): bool = all {
    paused' = idle,
    jobs' = if (idle) known else queue.foldl(known, finish),
    waiting' = if (idle) queue else [],
    ran' = if (idle) ran else ran.concat(queue),
  }

  action init = all { jobs' = Map(), waiting' = [], ran' = [], paused' = false }

  action submit = {
    nondet job = NAMES.exclude(jobs.keys()).oneOf()
    nondet task = TASKS.oneOf()
    work(jobs.put(job, { task: task, status: Queued }), waiting.append(job), paused)
  }

  def having(statuses: Set[Status]): Set[str] = jobs.keys().filter(job => jobs.get(job).status.in(statuses))

  action cancel = {
    nondet job = having(Set(Queued)).oneOf()
    work(jobs.mark(job, Cancelled), waiting.select(other => other != job), paused)
  }

  action cancelTooLate = {
    nondet job = having(Set(Done, Failed)).oneOf()
    work(jobs, waiting, paused)
  }

  action retry = {
    nondet job = having(Set(Failed, Cancelled)).oneOf()
    work(jobs.mark(job, Queued), waiting.append(job), paused)
  }

  action pause = all { not(paused), work(jobs, waiting, true) }
  action resume = all { paused, work(jobs, waiting, false) }
  action restart = work(jobs, waiting, paused)

  // submit stands twice, so that jobs pile up.
  action step = any { submit, submit, cancel, cancelTooLate, retry, pause, resume, restart }
}
