/// Quint runs it, but it cannot be steered.
module folded {
  var total: int
  var last: int
  action init = all { total' = 0, last' = 0 }
  action add(n: int): bool = all { total' = total + n, last' = n }
  action reset = [0].foldl(true, (ok, i) => all { ok, total' = i, last' = i })
  action step = { nondet n = 1.to(3).oneOf()  any { add(n), reset } }
}
