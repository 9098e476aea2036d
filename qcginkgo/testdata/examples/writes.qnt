module writes {
  var data: str -> int

  action init = data' = Map()
  action write(key: str, value: int): bool = data' = data.put(key, value)

  action step = {
    nondet key = Set("a", "b").oneOf()
    nondet value = 1.to(9).oneOf()
    any { write(key, value) }
  }
}
