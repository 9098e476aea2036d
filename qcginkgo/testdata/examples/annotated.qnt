module annotated {
  type Option[a] = Some(a) | None

  var data: str -> int
  var writes: int
  var misses: int
  var found: Option[int]

  action init = all { data' = Map(), writes' = 0, misses' = 0, found' = None }
  action insert(key: str, value: int): bool =
    all { data' = data.put(key, value), writes' = writes + 1, misses' = misses, found' = None }
  action deleteMissing(key: str): bool =
    all { not(data.keys().contains(key)), data' = data, writes' = writes, misses' = misses + 1, found' = None }

  action step = {
    nondet key = Set("a", "b", "c").oneOf()
    nondet value = 1.to(9).oneOf()
    any { insert(key, value), deleteMissing(key) }
  }
}
