/// A list of revoked serial numbers, which can be published as a snapshot and rolled back to it.
module serials {
  var revoked: Set[int]
  var snapshot: Set[int]

  action init = all { revoked' = Set(), snapshot' = Set() }

  action revoke(serial: int): bool = all { revoked' = revoked.union(Set(serial)), snapshot' = snapshot }
  action reinstate(known: int): bool = all { revoked' = revoked.exclude(Set(known)), snapshot' = snapshot }
  action publish = all { revoked' = revoked, snapshot' = revoked }
  action rollBack = all { revoked' = snapshot, snapshot' = snapshot }

  action step = {
    nondet serial = 0.to(999999).oneOf()
    any {
      revoke(serial), publish, rollBack,
      all { revoked != Set(), nondet known = revoked.oneOf() reinstate(known) },
    }
  }
}
