/// Owners top up their accounts, and pay each other what they have.
module wallet {
  pure val OWNERS = Set("ada", "ben", "cy")

  var funds: str -> int

  action init = funds' = OWNERS.mapBy(_ => 0)

  action topUp(owner: str, amount: int): bool = funds' = funds.setBy(owner, f => f + amount)

  action pay(owner: str, payee: str, amount: int): bool = all {
    funds.get(owner) >= amount,
    funds' = funds.setBy(owner, f => f - amount).setBy(payee, f => f + amount),
  }

  action step = {
    nondet owner = OWNERS.oneOf()
    nondet payee = OWNERS.oneOf()
    nondet amount = 1.to(100).oneOf()
    any { topUp(owner, amount), pay(owner, payee, amount) }
  }
}
