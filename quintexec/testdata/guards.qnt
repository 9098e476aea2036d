/// An action for each way in which a call can be forbidden, or only seem so.
module guards {
  var live: Set[int]
  var n: int
  var prices: str -> int

  action init = all { live' = Set(1, 2), n' = 5, prices' = Map("tea" -> 3) }
  action keep = all { live' = live, n' = n, prices' = prices }

  action close(id: int): bool = all { live' = live.exclude(Set(id)), n' = n, prices' = prices }
  action take(amount: int): bool = all { amount != 7 and amount <= n, keep }
  action buy(ware: str): bool = all { prices.keys().contains(ware), prices.get(ware) < n, keep }
  action pair(a: int, b: int): bool = all { a + b > n + 4, keep }
  action either(k: int): bool = keep
  action add(sum: int): bool = keep
  action draw(part: int): bool = keep
  action vast = { nondet x = 1.to(1000000).oneOf()  all { x == n, keep } }
  action lucky = all { not({ nondet coin = Set(true, false).oneOf()  coin }), keep }
  action late = all { n > 100, keep }
  action accept(m: int): bool = keep
  action reject(m: int): bool = keep
  action reap = { nondet victim = live.filter(id => id > 1).oneOf()  close(victim) }
  action twice = close(1).then(late)
  action apply(test: int => bool, x: int): bool = all { test(x), keep }

  action singleStep = any {
    nondet id = live.oneOf()  close(id),
    all { n > 0, nondet amount = 1.to(9).oneOf()  take(amount) },
    nondet ware = Set("tea", "jam").oneOf()  buy(ware),
    nondet a = 1.to(5).oneOf()  nondet b = 1.to(5).oneOf()  pair(a, b),
    all { n > 9, nondet k = 1.to(3).oneOf()  either(k) },
    either(3),
    nondet x = 1.to(3).oneOf()  all { x != 2, add(x + 10) },
    nondet part = 1.to(n).oneOf()  draw(part),
    nondet m = 1.to(9).oneOf()  if (m < n) accept(m) else reject(m),
    nondet x = 1.to(9).oneOf()  apply(y => y < n, x),
    vast, crowded, lucky, reap,
  }

  action crowded = { nondet x = 1.to(50).oneOf()  nondet y = 1.to(50).oneOf()  all { x + y < 0, keep } }
  action step = any { singleStep, twice }
}
