module store {
  var data: str -> int

  action init = data' = Map()
  action write(key: str, value: int): bool = data' = data.put(key, value)
  action delete(key: str): bool = all {
    data.keys().contains(key),
    data' = data.keys().exclude(Set(key)).mapBy(k => data.get(k)),
  }

  action step = {
    nondet key = Set("a", "b").oneOf()
    nondet value = 1.to(9).oneOf()
    any { write(key, value), delete(key) }
  }
}
