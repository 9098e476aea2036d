/// The shape of a Choreo spec: one generic variable, and transitions that a library applies.
module library {
  type Local[s] = { id: str | s }
  type World[s, m, x] = { system: str -> Local[s], messages: Set[m], events: Set[()], extensions: x }
  const nodes: Set[str]
  var s: World[s, m, x]
  action start(world: World[s, m, x]): bool = s' = world
  action advance(moves: (Local[s]) => Set[{ post: Local[s], sent: m, note: x }]): bool = {
    nondet v = nodes.oneOf()
    nondet transition = moves(s.system.get(v)).oneOf()
    s' = { ...s, system: s.system.set(v, transition.post), messages: s.messages.union(Set(transition.sent)), extensions: transition.note }
  }
}

module relay {
  import library(nodes = Set("a", "b")) as lib
  type Taken = Init | Beat({ node: str }) | Sleep(str) | Tick
  action init = lib::start({
    system: Set("a", "b").mapBy(n => { id: n, beats: 0, awake: true }),
    messages: Set(0), events: Set(), extensions: { actionTaken: Init, round: 0 },
  })
  action step = lib::advance(me =>
    Set(Beat({ node: me.id }), Sleep(me.id), Tick).map(taken =>
      { post: { ...me, beats: me.beats + 1 }, sent: me.beats, note: { actionTaken: taken, round: me.beats } }))
}
