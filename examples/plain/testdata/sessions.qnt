/// Users log in and out; a session ends after three minutes without a visit.
module sessions {
  pure val USERS = Set("ada", "ben")
  pure val LIMIT = 3

  var users: Set[str]
  var idle: str -> int // minutes since each user was last seen
  var admitted: bool   // the outcome of the last visit

  action init = all { users' = Set(), idle' = USERS.mapBy(_ => 0), admitted' = false }

  action login(user: str): bool = all {
    not(user.in(users)),
    users' = users.union(Set(user)),
    idle' = idle.set(user, 0),
    admitted' = admitted,
  }

  action visit(user: str): bool = all { users' = users, idle' = idle.set(user, 0), admitted' = user.in(users) }

  action logout(user: str): bool = all {
    user.in(users),
    users' = users.exclude(Set(user)),
    idle' = idle,
    admitted' = admitted,
  }

  action wait(minutes: int): bool = all {
    users' = users.filter(user => idle.get(user) + minutes < LIMIT),
    idle' = USERS.mapBy(user => idle.get(user) + minutes),
    admitted' = admitted,
  }

  /// A step in which no time passes, for tests on the real clock.
  action step = {
    nondet user = USERS.oneOf()
    any { login(user), visit(user), logout(user) }
  }

  action timedStep = {
    nondet user = USERS.oneOf()
    nondet minutes = 1.to(2).oneOf()
    any { login(user), visit(user), logout(user), wait(minutes) }
  }
}
