/// Guests book seats and cancel their own. They are turned away only when the hall is full.
module seats {
  pure val SEATS = 1.to(3)
  pure val GUESTS = Set("ada", "ben", "cy", "dee")

  var holders: int -> str

  action init = holders' = Map()

  action book(guest: str, seat: int): bool = all {
    not(holders.keys().contains(seat)),
    holders' = holders.put(seat, guest),
  }

  action turnAway(guest: str): bool = all { holders.keys() == SEATS, holders' = holders }

  action cancel(guest: str, seat: int): bool = all {
    holders.keys().contains(seat) and holders.get(seat) == guest,
    holders' = holders.keys().exclude(Set(seat)).mapBy(s => holders.get(s)),
  }

  action step = {
    nondet guest = GUESTS.oneOf()
    nondet seat = SEATS.oneOf()
    any { book(guest, seat), turnAway(guest), cancel(guest, seat) }
  }
}
