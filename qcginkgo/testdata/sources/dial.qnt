/// A dial that does not record its own actions.
module dial {
  var level: int

  action init = level' = 0
  action turn = { nondet by = 1.to(9).oneOf()  level' = level + by }
  action double = level' = 2 * level
  action jump(mark: int): bool = level' = mark
  action lower = all { level > 100, level' = level - 100 }
  action step = any { turn, double }

  val natural = level >= 0
  val low = level < 5

  run aTest = init.then(turn).then(turn).then(double)
  run aTestTwo = init.then(double).expect(false)
  run refusedTest = init.then(turn).then(lower.fail())
  run literalTest = init.then(jump(7))
  run wrongTest = init.then(turn).expect(level == 0)
}

/// A dial that records its actions, and leaves its picks to Quint.
module logged {
  var level: int
  var last: str

  action init = { nondet start = 1.to(1000000).oneOf()  all { level' = start, last' = "init" } }
  action double = all { level' = 2 * level, last' = "double" }

  run doubleTest = init.then(double)
  run twiceTest = init.then(double).then(double)
}
