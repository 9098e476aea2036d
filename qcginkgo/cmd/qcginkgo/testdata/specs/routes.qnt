/// Steps whose handlers are not the ones after which Quint would name them.
module tank {
  const START: int
  var level: int
  action start = level' = START
  action keep = level' = level
  action fill(litres: int): bool = level' = level + litres
}

module routes {
  import tank(START = 0) as L
  import tank(START = 5) as R

  type Shelf = { stock: int, sold: int }
  var shelf: Shelf
  var serial: int

  pure def restock(s: Shelf, crates: int): Shelf = { ...s, stock: s.stock + 6 * crates }
  pure def sell(s: Shelf, bottles: int): Shelf = { stock: s.stock - bottles, sold: s.sold + bottles }

  action init = all { L::start, R::start, shelf' = { stock: 0, sold: 0 }, serial' = 0 }
  action tanksRest = all { L::keep, R::keep }
  action shopRests = all { shelf' = shelf, serial' = serial }
  action isOpen = serial >= 0
  action become(after: Shelf): bool = all { shelf' = after, serial' = serial, tanksRest }

  action label(id: int): bool = all { serial' = id + 1, shelf' = shelf, tanksRest }
  action skip(n: int): bool = all { serial' = serial + n, shelf' = shelf, tanksRest }
  action audit = all { any { serial' = 0, serial' = 100 }, shelf' = shelf, tanksRest }
  action close = all { shelf' = { stock: 0, sold: 0 }, serial' = serial, tanksRest }

  action step = {
    nondet n = 1.to(3).oneOf()
    any {
      all { isOpen, L::fill(n + 1), R::keep, shopRests },
      all { L::keep, R::fill(n), shopRests },
      become(shelf.restock(n)),
      become(shelf.sell(2)),
      label(serial),
      skip(2 * n),
      audit,
    }
  }

  run closeTest = init.then(become(shelf.restock(1))).then(close)
  run lateTest = all { L::start, R::start, shelf' = { stock: 9, sold: 0 }, serial' = 0 }.then(close)
  run sumTest = assert(1 + 1 == 2)
}
