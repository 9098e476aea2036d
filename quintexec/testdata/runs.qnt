module counter {
  const START: int
  var count: int
  action begin = count' = START
  run sharedTest = begin.then(count' = count + 1)
}

module runs {
  import counter(START = 10) as A
  import counter(START = 20) as B

  var n: int

  action init = n' = 0
  action add(k: int): bool = n' = n + k
  action addAny = { nondet k = 1.to(9).oneOf() add(k) }
  action reset = all { n > 99, n' = 0 }

  run aTest = init.then(addAny).then(add(5))
  run aTestTwo = init.then(add(2)).expect(n == 3)
  run lastDisabledTest = init.then(add(1)).then(reset)
  run refusalTest = init.then(reset.fail())
  run withParameter(k) = init.then(add(k))
  val plainValue = 1 < 2
}
