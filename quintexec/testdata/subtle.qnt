module scaled {
  const SCALE: int => int
  pure def twice(x) = SCALE(SCALE(x))
}

module subtle {
  pure def double(x) = 2 * x
  import scaled(SCALE = double) as Named
  import scaled(SCALE = x => x + 1) as Written

  type Shape = Dot | Line(int) | Box((int, int))
  var n: int

  action become(k) = n' = k
  action init = become(1)
  action wideInit = { nondet k = 1.to(1000).oneOf()  become(k) }
  action hastyInit = become(n + 1)

  // A parameter keeps the value that it had when the call began.
  action undone = {
    action there(old) = become(7).then(become(old))
    there(n)
  }
  action constants = become(Named::twice(10) + Written::twice(100))
  action patterns = match Box((3, 4)) {
    | Line(long) => become(long)
    | _ => become(Set((5, 6)).map(((a, b)) => a * b % 7).fold(0, (sum, x) => sum + x))
  }
  action pureOfPick = {
    nondet k = 1.to(1000).oneOf()
    pure val successor = k + 1
    become(successor)
  }
  action step = any { undone, constants, patterns, pureOfPick }

  // Quint keeps the state that become(7) leads to, and goes on from there with the other branch.
  action never = all { false, n' = n }
  action halfway = any { all { n != 7, become(7).then(never) }, n' = 2 }

  run nestedTest = init.then(become(2).expect(n == 2).then(2.reps(i => become(3 + i)))).expect(n == 4)
    .then(undone).then(never.fail())
}
