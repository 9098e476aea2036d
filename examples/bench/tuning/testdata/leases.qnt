/// Locks that are leased for a while, each with a queue of waiters and a fencing token that grows with every grant.
module leases {
  /// A holder of "" is none. `left` counts the ticks until the lease ends.
  type Lock = { holder: str, left: int, token: int, waiters: List[str] }

  pure val CLIENTS = Set("a", "b", "c", "d")
  pure val LOCKS = Set("x", "y")
  pure val TTL = 3

  var locks: str -> Lock

  pure def grant(l: Lock, client: str): Lock = { ...l, holder: client, left: TTL, token: l.token + 1 }

  pure def handOver(l: Lock): Lock =
    if (l.waiters == []) { ...l, holder: "", left: 0 }
    else grant({ ...l, waiters: l.waiters.tail() }, l.waiters.head())

  pure def dequeue(l: Lock, client: str): Lock = { ...l, waiters: l.waiters.select(other => other != client) }

  def holder(lock: str): str = locks.get(lock).holder
  def isWaiting(client: str, lock: str): bool = locks.get(lock).dequeue(client) != locks.get(lock)

  action init = locks' = LOCKS.mapBy(_ => { holder: "", left: 0, token: 0, waiters: [] })

  action acquire(client: str, lock: str): bool = all {
    holder(lock) == "",
    locks' = locks.setBy(lock, l => l.grant(client)),
  }

  action wait(client: str, lock: str): bool = all {
    holder(lock) != "",
    holder(lock) != client,
    not(isWaiting(client, lock)),
    locks' = locks.setBy(lock, l => { ...l, waiters: l.waiters.append(client) }),
  }

  action giveUp(client: str, lock: str): bool = all {
    isWaiting(client, lock),
    locks' = locks.setBy(lock, l => l.dequeue(client)),
  }

  action renew(client: str, lock: str): bool = all {
    holder(lock) == client,
    locks' = locks.setBy(lock, l => { ...l, left: TTL }),
  }

  action unlock(client: str, lock: str): bool = all { holder(lock) == client, locks' = locks.setBy(lock, handOver) }

  action disconnect(client: str): bool = locks' = LOCKS.mapBy(lock => {
    val l = locks.get(lock)
    if (l.holder == client) l.handOver() else l.dequeue(client)
  })

  action tick = locks' = LOCKS.mapBy(lock => {
    val l = locks.get(lock)
    if (l.holder == "") l else if (l.left == 1) l.handOver() else { ...l, left: l.left - 1 }
  })

  /// Leases survive, and the waiters lose their connections.
  action restart = locks' = LOCKS.mapBy(lock => { ...locks.get(lock), waiters: [] })

  action step = {
    nondet client = CLIENTS.oneOf()
    nondet lock = LOCKS.oneOf()
    any {
      acquire(client, lock), wait(client, lock), giveUp(client, lock), renew(client, lock), unlock(client, lock),
      disconnect(client), tick, restart,
    }
  }
}
