module declared {
  var n: int

  action init = n' = 0
  action step = n' = n + 1
  action reset = all { n > 9, n' = 0 }

  invariant natural = n >= 0
  invariant small = n < 3
  observation two = n == 2

  run refusalTest = init.then(step).then(reset.fail())
}
