/// Wide integers, in a module that runs only through an instance.
module book {
  const LIMIT: int
  var total: int
  var paid: int -> bool
  action start = all { total' = 0, paid' = Map() }
  action pay(amount: int): bool = all { total' = total + amount, paid' = paid.put(amount, true) }
  action move = { nondet amount = 0.to(LIMIT).oneOf() any { pay(amount) } }
}

module big { import book(LIMIT = 2^100).* }

module small { import book(LIMIT = 9).* }
