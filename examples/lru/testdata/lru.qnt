/// A cache of bounded size that makes room by dropping the key used longest ago.
module lru {
  type Option[a] = Some(a) | None

  /// What the last call returned.
  type Reply = Nothing | Evicted(bool) | Found(Option[int]) | Removed(bool) | Dropped(int)

  pure val KEYS = Set("a", "b", "c", "d")

  var capacity: int
  var order: List[str] // the least recently used first
  var stored: str -> int
  var reply: Reply

  pure def without(list: List[str], key: str): List[str] = list.select(k => k != key)

  def has(key: str): bool = stored.keys().contains(key)
  def lookup(key: str): Option[int] = if (has(key)) Some(stored.get(key)) else None

  /// Keeps as many of the most recently used keys as fit.
  action keep(limit: int, used: List[str], values: str -> int): bool = {
    val kept = if (used.length() > limit) used.slice(used.length() - limit, used.length()) else used
    all {
      capacity' = limit,
      order' = kept,
      stored' = kept.foldl(Map(), (m, k) => m.put(k, values.get(k))),
    }
  }

  action init = {
    nondet limit = 2.to(3).oneOf()
    all { keep(limit, [], Map()), reply' = Nothing }
  }

  action add(key: str, value: int): bool = all {
    keep(capacity, order.without(key).append(key), stored.put(key, value)),
    reply' = Evicted(not(has(key)) and order.length() == capacity),
  }

  action fetch(key: str): bool = all {
    keep(capacity, if (has(key)) order.without(key).append(key) else order, stored),
    reply' = Found(lookup(key)),
  }

  action peek(key: str): bool = all { keep(capacity, order, stored), reply' = Found(lookup(key)) }

  action remove(key: str): bool = all { keep(capacity, order.without(key), stored), reply' = Removed(has(key)) }

  action resize(limit: int): bool = all {
    keep(limit, order, stored),
    reply' = Dropped(if (order.length() > limit) order.length() - limit else 0),
  }

  action step = {
    nondet key = KEYS.oneOf()
    nondet value = 0.to(9).oneOf()
    nondet limit = 1.to(4).oneOf()
    // add stands twice, so that the cache is often full.
    any { add(key, value), add(key, value), fetch(key), peek(key), remove(key), resize(limit) }
  }
}
