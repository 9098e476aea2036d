module tank {
  const CAP: int
  var level: int

  action empty = level' = 0
  action keep = level' = level
  action fill(litres: int): bool = all { level + litres <= CAP, level' = level + litres }
}

/// Two tanks, whose steps Quint's own labels do not tell apart.
module tanks {
  import tank(CAP = 1000) as L
  import tank(CAP = 1000) as R

  var mark: int

  pure def doubled(old: int, plus: int): int = 2 * old + plus

  action start(first: int): bool = all { L::empty, R::empty, mark' = first }
  action setMark(value: int): bool = mark' = value
  action left = { nondet n = 1.to(9).oneOf()  all { mark' = mark, L::fill(n + 1), R::keep } }

  action init = start(3)
  action step = {
    nondet by = 1.to(9).oneOf()
    any {
      left,
      all { R::keep, L::keep, setMark(doubled(mark, by)) },
      all { L::keep, R::fill(by), setMark(0) },
    }
  }

  action nudge = { nondet nudged = 1.to(1000).oneOf()  all { mark' = nudged, L::keep, R::keep } }
  action repeat = { nondet spare = 1.to(1000).oneOf()  all { mark' = mark, L::keep, R::keep } }
  run nudgeTest = start(5).then(4.reps(_ => nudge)).then(repeat).then(repeat).then(repeat)
}

/// Its step has branches that call nothing.
module branches {
  var level: int

  action init = level' = 0
  action step = { nondet by = 1.to(9).oneOf()  any { level' = level + by, level' = 0, level' = level } }
}

/// Quint runs it, but it has a nondet, out of reach, that only Apalache knows.
module unsteerable {
  var level: int

  action init = level' = 0
  action fill = level' = level + 1
  action guess = { nondet some = apalache::generate(1)  level' = some }
  action step = any { fill, if (level < 0) guess else fill }
}
