/// Names and shapes that a generator of Go can get wrong.
module counter {
  const START: int
  var count: int
  action reset = count' = START
  action keep = count' = count
  action add = { nondet by = 1.to(3).oneOf() count' = count + by }
}

module awkward {
  import counter(START = 0) as A
  import counter(START = 5) as B

  type Option[a] = Some(a) | None
  type Entry = { func: str, a_b: int, aB: int, _1: bool }
  type Level = Low | High
  type State = Error(str) | Delete(Entry) | Move({ x: int, y: int }) | Pair((int, str)) | Nested(Level) | Nil
  type Twins = Same(int) | SAME(str)

  var range_: List[State]
  var byTuple: (str, int) -> Level
  var byRecord: Entry -> Option[State]
  var bySet: Set[int] -> (int, int)
  var sets: Set[Set[State]]
  var twins: Twins

  pure val ENTRY = { func: "f", a_b: 1, aB: 2, _1: true }
  pure val STATES = Set(Error("e"), Delete(ENTRY), Move({ x: 1, y: 2 }), Pair((1, "p")), Nested(High), Nil)

  action init = {
    nondet level = Set(Low, High).oneOf()
    all {
      A::reset, B::reset, range_' = [], byTuple' = Map(("a", 1) -> level), byRecord' = Map(ENTRY -> None),
      bySet' = Map(Set(1, 2) -> (3, 4)), sets' = Set(STATES, Set()), twins' = SAME("s"),
    }
  }

  action rest = all { byTuple' = byTuple, bySet' = bySet, sets' = sets, twins' = Same(1), B::keep }

  action store(state: Option[State]): bool = all {
    rest, A::keep, byRecord' = Map(ENTRY -> state),
    range_' = match state { | Some(s) => range_.append(s) | None => range_ },
  }

  action chan = { nondet go = STATES.oneOf() store(Some(go)) }

  action maybe = { nondet errors = Set(None, Some(Nil)).oneOf() store(errors) }

  action both = {
    nondet a_b = 1.to(2).oneOf()
    nondet aB = Set("x", "y").oneOf()
    store(Some(Pair((a_b, aB))))
  }

  action sometimes = if (range_.length() % 2 == 0) store(None) else { nondet text = Set("t").oneOf() store(Some(Error(text))) }

  action poly(choices: Set[a], make: a => State): bool = { nondet choice = choices.oneOf() store(Some(make(choice))) }

  action fixed(n: int): bool = store(Some(Move({ x: n, y: n })))

  action step = any {
    chan, maybe, both, sometimes, fixed(7), poly(Set(ENTRY), e => Delete(e)),
    all { A::add, rest, range_' = range_, byRecord' = byRecord },
  }
}
