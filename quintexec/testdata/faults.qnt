/// Each test picks an init and a step that go wrong in one way.
module faults {
  var n: int
  var seen: Set[int]

  action init = all { n' = 0, seen' = Set() }
  action neverInit = all { false, init }
  action either = { nondet k = Set(-1, 0).oneOf() all { n' = k, seen' = Set() } }

  action add(k: int): bool = all { n' = n + k, seen' = seen }
  action step = { nondet k = 1.to(1000).oneOf() add(k) }
  action stuck = all { n < 0, add(1) }
  action forgetful = n' = n + 1
  action infinite = all { n' = n, seen' = Int }
  action divide = add(1 / n)

  val small = n < 1500
  val natural = n >= 0

  action fussy = { nondet k = 1.to(1000).oneOf() all { k > 900, add(1) } }
}
