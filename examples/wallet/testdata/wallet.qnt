/// Owners top up their accounts and pay each other; a payment beyond their funds is declined.
module wallet {
  pure val OWNERS = Set("ada", "ben", "cy")

  var funds: str -> int
  var refused: int

  action init = all { funds' = OWNERS.mapBy(_ => 0), refused' = 0 }

  action topUp(owner: str, amount: int): bool = all {
    funds' = funds.setBy(owner, f => f + amount),
    refused' = refused,
  }

  action pay(owner: str, payee: str, amount: int): bool = all {
    owner != payee,
    funds.get(owner) >= amount,
    funds' = funds.setBy(owner, f => f - amount).setBy(payee, f => f + amount),
    refused' = refused,
  }

  action decline(owner: str, amount: int): bool = all {
    funds.get(owner) < amount,
    funds' = funds,
    refused' = refused + 1,
  }

  action step = {
    nondet owner = OWNERS.oneOf()
    nondet payee = OWNERS.oneOf()
    nondet amount = 1.to(100).oneOf()
    any { topUp(owner, amount), pay(owner, payee, amount), decline(owner, amount) }
  }
}
