/// A bucket that gains tokens with every tick, up to its capacity, and lends some when it is empty.
module bucket {
  var now: int
  var rate: int
  var capacity: int
  var tokens: int // a debt is negative
  var delay: int  // how many ticks the last borrower was told to wait

  action sameSettings = all { rate' = rate, capacity' = capacity }
  action leave(left: int): bool = all { tokens' = left, now' = now }

  action init = {
    nondet refill = 1.to(3).oneOf()
    nondet burst = 3.to(6).oneOf()
    all { now' = 0, rate' = refill, capacity' = burst, tokens' = burst, delay' = 0 }
  }

  action advance(ticks: int): bool = {
    val filled = tokens + rate * ticks
    all { now' = now + ticks, tokens' = if (filled > capacity) capacity else filled, sameSettings, delay' = delay }
  }

  action take(n: int): bool = all { n <= tokens, leave(tokens - n), sameSettings, delay' = delay }

  action refuse(n: int): bool = all { n > tokens, leave(tokens), sameSettings, delay' = delay }

  action borrow(n: int): bool = all {
    n <= capacity,
    leave(tokens - n),
    sameSettings,
    delay' = if (n <= tokens) 0 else (n - tokens + rate - 1) / rate,
  }

  action borrowTooMany(n: int): bool = all { n > capacity, leave(tokens), sameSettings, delay' = delay }

  action setRate(refill: int): bool = all { rate' = refill, capacity' = capacity, leave(tokens), delay' = delay }

  action step = {
    nondet n = 1.to(5).oneOf()
    nondet ticks = 1.to(3).oneOf()
    nondet refill = 1.to(3).oneOf()
    any { advance(ticks), take(n), refuse(n), borrow(n), borrowTooMany(n), setRate(refill) }
  }
}
