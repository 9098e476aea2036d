module results {
  type Option[a] = Some(a) | None

  var data: str -> int
  var found: Option[int]
  var deleted: bool

  action init = all { data' = Map(), found' = None, deleted' = false }
  action write(key: str, value: int): bool = all { data' = data.put(key, value), found' = None, deleted' = false }
  action delete(key: str): bool = all {
    data' = data.keys().exclude(Set(key)).mapBy(k => data.get(k)),
    found' = None,
    deleted' = data.keys().contains(key),
  }
  action lookUp(key: str): bool = all {
    data' = data,
    found' = if (data.keys().contains(key)) Some(data.get(key)) else None,
    deleted' = false,
  }

  action step = {
    nondet key = Set("a", "b").oneOf()
    nondet value = 1.to(9).oneOf()
    any { write(key, value), delete(key), lookUp(key) }
  }
}
