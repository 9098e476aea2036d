/// Card accounts, in cents. A payment is held, then released or captured, and may then be refunded in parts.
module ledger {
  /// `spent` is what was withdrawn or held today.
  type Account = { available: int, spent: int }
  /// `amount` is what is held or, once captured, what can still be refunded.
  type Payment = { account: str, amount: int, captured: bool, day: int }

  pure val ACCOUNTS = Set("ann", "bob")
  pure val IDS = Set("p", "q", "r")
  pure val DAILY_LIMIT = 750000

  var accounts: str -> Account
  var payments: str -> Payment
  var today: int

  def canSpend(account: str, amount: int): bool = and {
    amount > 0,
    amount <= accounts.get(account).available,
    accounts.get(account).spent + amount <= DAILY_LIMIT,
  }

  def isHeld(id: str): bool = payments.keys().contains(id) and not(payments.get(id).captured)
  def isCaptured(id: str): bool = payments.keys().contains(id) and payments.get(id).captured
  def closed(id: str): str -> Payment = payments.keys().exclude(Set(id)).mapBy(other => payments.get(other))

  action book(account: str, credit: int, spending: int): bool = all {
    accounts' = accounts.setBy(account, a => { available: a.available + credit, spent: a.spent + spending }),
    today' = today,
  }

  action init = all { accounts' = ACCOUNTS.mapBy(_ => { available: 0, spent: 0 }), payments' = Map(), today' = 0 }

  action deposit(account: str, amount: int): bool = all { book(account, amount, 0), payments' = payments }

  action withdraw(account: str, amount: int): bool = all {
    canSpend(account, amount),
    book(account, -amount, amount),
    payments' = payments,
  }

  action hold(id: str, account: str, amount: int): bool = all {
    not(payments.keys().contains(id)),
    canSpend(account, amount),
    book(account, -amount, amount),
    payments' = payments.put(id, { account: account, amount: amount, captured: false, day: today }),
  }

  /// A hold that is cancelled on its own day no longer counts as spent.
  action cancel(id: str): bool = all {
    isHeld(id),
    val p = payments.get(id)
    book(p.account, p.amount, if (p.day == today) -p.amount else 0),
    payments' = closed(id),
  }

  /// What is not captured becomes available again.
  action capture(id: str, amount: int): bool = all {
    isHeld(id) and amount > 0 and amount <= payments.get(id).amount,
    book(payments.get(id).account, payments.get(id).amount - amount, 0),
    payments' = payments.setBy(id, p => { ...p, amount: amount, captured: true }),
  }

  action refund(id: str, amount: int): bool = all {
    isCaptured(id) and amount > 0 and amount <= payments.get(id).amount,
    book(payments.get(id).account, amount, 0),
    payments' =
      if (amount == payments.get(id).amount) closed(id)
      else payments.setBy(id, p => { ...p, amount: p.amount - amount }),
  }

  action midnight = all {
    today' = today + 1,
    accounts' = ACCOUNTS.mapBy(account => { ...accounts.get(account), spent: 0 }),
    payments' = payments,
  }

  action restart = all { accounts' = accounts, payments' = payments, today' = today }

  action step = {
    nondet account = ACCOUNTS.oneOf()
    nondet id = IDS.oneOf()
    nondet amount = 1.to(1000000).oneOf()
    any {
      deposit(account, amount), withdraw(account, amount), hold(id, account, amount),
      cancel(id), capture(id, amount), refund(id, amount), midnight, restart,
    }
  }
}
