/// Choices of several shapes: in init, through an argument, between branches, and two at once.
module cluster {
  pure val nodes = Set(1, 2, 3)
  var leader: int
  var down: Set[int]

  action init = { nondet first = nodes.oneOf()  all { leader' = first, down' = Set() } }
  action elect(winner) = all { not(down.contains(winner)), leader' = winner, down' = down }
  action crash(node) = all { node != leader, not(down.contains(node)), down' = down.union(Set(node)), leader' = leader }
  action heal = all {
    leader' = leader,
    any { down' = down, { nondet healed = nodes.oneOf()  all { down.contains(healed), down' = down.exclude(Set(healed)) } } },
  }
  action restart = {
    nondet chief = nodes.oneOf()
    nondet spare = nodes.exclude(Set(chief)).oneOf()
    all { leader' = chief, down' = Set(spare) }
  }
  action step = { nondet n = nodes.oneOf()  any { elect(n), crash(n), heal, restart } }
}
