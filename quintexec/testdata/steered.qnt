module shelf {
  const ROOM: int
  type Item = Book({ title: str, pages: int }) | Lamp
  var items: Set[Item]
  action clear = items' = Set()
  action keep = items' = items
  action store(thing) = all { items.size() < ROOM, items' = items.union(Set(thing)) }
  action take = { nondet thing = items.oneOf()  items' = items.exclude(Set(thing)) }
}

module steered {
  import shelf(ROOM = 2) as L
  import shelf(ROOM = 1) as R
  var turns: int

  pure val TITLES = Set("a\b %s } // ", "two
lines", "é😀")

  action init = all { L::clear, R::clear, turns' = 0 }
  action counted(move) = all { move, turns' = turns + 1 }
  action step = {
    nondet title = TITLES.oneOf()
    nondet pages = 1.to(1000).oneOf()
    any {
      counted(all { L::store(L::Book({ title: title, pages: pages })), R::keep }),
      all { R::store(R::Lamp), L::keep, turns' = turns },
      all { L::take, R::keep, turns' = turns },
      all { L::keep, R::keep, turns' = -turns },
    }
  }

  val few = turns < 2
  action crash = all { L::keep, R::keep, turns' = 1 / turns }
}
