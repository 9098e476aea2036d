/// A state that grows with each ticket, whose id comes from the log.
module tickets {
  var open: Set[int]
  var total: int

  action init = all { open' = Set(), total' = 0 }
  action issue(id) = all { not(open.contains(id)), open' = open.union(Set(id)), total' = total + 1 }
  action close(id) = all { open.contains(id), open' = open.exclude(Set(id)), total' = total }
  action step = {
    nondet id = 1.to(10^15).oneOf()
    any { issue(id), close(id) }
  }
}
