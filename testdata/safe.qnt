/// A safe whose code must be entered exactly, out of a million.
module safe {
  var code: int
  var open: bool
  var coins: int

  action init = all { code' = 1, open' = true, coins' = 0 }
  action insert = all { open, coins' = coins + 1, code' = code, open' = open }
  action lock(number) = all { open, code' = number, open' = false, coins' = coins }
  action enter(number) = all { not(open), open' = (number == code), code' = code, coins' = coins }
  action melt = all { coins < 0, coins' = 0, code' = code, open' = open }

  action step = {
    nondet number = 1.to(1000000).oneOf()
    any { insert, lock(number), enter(number), melt }
  }
}
