/// It cannot be steered, as its constant has no value.
module unbound {
  const LIMIT: int
  var total: int
  var last: int
  action init = all { total' = 0, last' = 0 }
  action add(n: int): bool = all { total' = total + n, last' = n }
  action reset = all { total' = 0, last' = 0 }
  action step = { nondet n = 1.to(LIMIT).oneOf()  any { add(n), reset } }
}
