/// The selling side of an order book. Bids take the cheapest offers, the oldest first, and never rest.
module second {
  type Offer = { id: str, price: int, lots: int }

  pure val IDS = Set("p", "q", "r", "s")
  pure val MAX_PRICE = 1000000

  var book: List[Offer]
  var ceiling: int // a trade above it halts the market
  var halted: bool
  var traded: int

  pure def inserted(offers: List[Offer], o: Offer): List[Offer] =
    offers.select(other => other.price <= o.price).append(o).concat(offers.select(other => other.price > o.price))

  def others(id: str): List[Offer] = book.select(o => o.id != id)
  def rests(id: str): bool = others(id) != book

  action list(offers: List[Offer]): bool = all {
    book' = offers, ceiling' = ceiling, halted' = halted, traded' = traded,
  }

  action init = all { book' = [], ceiling' = MAX_PRICE, halted' = false, traded' = 0 }

  action offer(id: str, price: int, lots: int): bool = all {
    not(rests(id)),
    list(book.inserted({ id: id, price: price, lots: lots })),
  }

  action cancel(id: str): bool = all { rests(id), list(others(id)) }

  /// An offer keeps its place unless it grows.
  action resize(id: str, lots: int): bool = all {
    rests(id),
    val old = book.select(o => o.id == id).head()
    val changed = { ...old, lots: lots }
    list(
      if (lots > old.lots) others(id).inserted(changed)
      else book.foldl([], (kept, o) => kept.append(if (o.id == id) changed else o))),
  }

  action bid(price: int, lots: int): bool = {
    val swept = book.foldl({ left: [], wanted: lots, paid: 0 }, (s, o) =>
      if (s.wanted == 0 or o.price > price) { ...s, left: s.left.append(o) }
      else if (o.lots <= s.wanted) { ...s, wanted: s.wanted - o.lots, paid: o.price }
      else { left: s.left.append({ ...o, lots: o.lots - s.wanted }), wanted: 0, paid: o.price })
    all {
      not(halted),
      book' = swept.left,
      traded' = traded + lots - swept.wanted,
      halted' = (swept.paid > ceiling),
      ceiling' = ceiling,
    }
  }

  /// Setting a ceiling also ends a halt.
  action limit(price: int): bool = all { ceiling' = price, halted' = false, book' = book, traded' = traded }

  action restart = list(book)

  action step = {
    nondet id = IDS.oneOf()
    nondet price = 1.to(MAX_PRICE).oneOf()
    nondet lots = 1.to(5).oneOf()
    any { offer(id, price, lots), cancel(id), resize(id, lots), bid(price, lots), limit(price), restart }
  }
}
