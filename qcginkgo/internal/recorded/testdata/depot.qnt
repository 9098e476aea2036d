/// A depot with a step of each shape that a log may have to name.
module depot {
  type Door = Shut | Open(int)

  var stock: int
  var door: Door
  var labels: Set[str]

  action init = {
    nondet opening = 0.to(9).oneOf()
    all { stock' = opening, door' = Shut, labels' = Set() }
  }

  action setStock(target) = all { stock' = target, door' = door, labels' = labels }

  action add(n) = setStock(stock + n)
  action take(n) = all { n <= stock, setStock(stock - n) }
  action swing(target) = all { target != door, door' = target, stock' = stock, labels' = labels }
  action label(text) = all { labels' = labels.union(Set(text)), stock' = stock, door' = door }
  action count(seen) = setStock(stock)

  /// The first two branches lead to one state.
  action spoil = any { setStock(stock), all { stock >= 0, setStock(stock) }, all { stock > 0, setStock(stock - 1) } }
  /// Only an empty depot needs a pick.
  action order = if (stock > 0) setStock(stock) else { nondet batch = 1.to(3).oneOf()  setStock(batch) }
  action rush = any { setStock(stock + 1).then(setStock(stock + 1)), setStock(stock + 7) }
  action jostle = 2.reps(_ => { nondet by = 1.to(2).oneOf()  setStock(stock + by) })
  /// The same arguments may come from either side of the if.
  action shift(from, target) = from > target
  action level = {
    nondet x = 1.to(3).oneOf()
    nondet y = 1.to(3).oneOf()
    if (x > y) all { shift(x, y), setStock(stock + x) } else all { shift(y, x), setStock(stock + x) }
  }

  action singleStep = any {
    nondet n = 1.to(10^20).oneOf()  add(n),
    nondet n = 1.to(50).oneOf()  take(n),
    nondet target = Set(Shut, Open(1), Open(2)).oneOf()  swing(target),
    nondet text = Set("fragile", "back\slash", "größe").oneOf()  label(text),
    count(stock), spoil, order, level,
  }
  action step = any { singleStep, rush, jostle }
}
