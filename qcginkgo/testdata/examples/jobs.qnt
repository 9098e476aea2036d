module jobs {
  var waiting: Set[str]

  action init = waiting' = Set()
  action submit(job: str): bool = all { not(waiting.contains(job)), waiting' = waiting.union(Set(job)) }
  action cancel(job: str): bool = all { waiting.contains(job), waiting' = waiting.exclude(Set(job)) }

  action step = {
    nondet job = Set("a", "b", "c").oneOf()
    any { submit(job), cancel(job) }
  }
}
