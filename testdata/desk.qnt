/// A desk that lends from its stock, and hands out numbered tickets.
module desk {
  var stock: int
  var issued: int
  var waiting: Set[int]

  action init = all { stock' = 0, issued' = 0, waiting' = Set() }

  action supply(amount: int): bool = all { stock' = stock + amount, issued' = issued, waiting' = waiting }

  action lend(amount: int): bool = all {
    amount <= stock,
    stock' = stock - amount, issued' = issued, waiting' = waiting,
  }

  action issue = all {
    issued < 4, // only keeps the model small
    waiting.size() < 2,
    stock' = stock, issued' = issued + 1, waiting' = waiting.union(Set(issued + 1)),
  }

  action serve(ticket: int): bool = all { stock' = stock, issued' = issued, waiting' = waiting.exclude(Set(ticket)) }

  action step = any {
    nondet amount = 1.to(1000).oneOf()  any { supply(amount), lend(amount) },
    issue,
    nondet ticket = waiting.oneOf()  serve(ticket),
  }

  run shortTest = init.then(supply(5)).then(lend(6).fail())
}
