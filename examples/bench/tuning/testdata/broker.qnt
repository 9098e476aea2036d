/// A bounded message queue. A delivered message is acknowledged, or else comes back, until it has failed too often.
module broker {
  pure val CAPACITY = 6
  pure val MAX_DELIVERIES = 3

  var published: int // messages are numbered from 1
  var ready: List[int]
  var inFlight: Set[int]
  var dead: Set[int]
  var deliveries: int -> int // for each message that is ready or in flight

  pure def ascending(ids: Set[int], highest: int): List[int] = range(1, highest + 1).select(id => ids.contains(id))

  action forget(ids: Set[int]): bool = deliveries' = deliveries.keys().exclude(ids).mapBy(id => deliveries.get(id))

  action init = all { published' = 0, ready' = [], inFlight' = Set(), dead' = Set(), deliveries' = Map() }

  action publish = all {
    ready.length() + inFlight.size() < CAPACITY,
    published' = published + 1,
    ready' = ready.append(published + 1),
    deliveries' = deliveries.put(published + 1, 0),
    inFlight' = inFlight, dead' = dead,
  }

  action deliver = all {
    ready != [],
    ready' = ready.tail(),
    inFlight' = inFlight.union(Set(ready.head())),
    deliveries' = deliveries.setBy(ready.head(), n => n + 1),
    published' = published, dead' = dead,
  }

  action ack(id: int): bool = all {
    inFlight.contains(id),
    inFlight' = inFlight.exclude(Set(id)),
    forget(Set(id)),
    published' = published, ready' = ready, dead' = dead,
  }

  action nack(id: int): bool = all {
    inFlight.contains(id),
    inFlight' = inFlight.exclude(Set(id)),
    published' = published,
    if (deliveries.get(id) >= MAX_DELIVERIES) all { dead' = dead.union(Set(id)), forget(Set(id)), ready' = ready }
    else all { ready' = [id].concat(ready), deliveries' = deliveries, dead' = dead },
  }

  /// Drops the messages that are ready.
  action purge = all {
    ready' = [],
    forget(deliveries.keys().exclude(inFlight)),
    published' = published, inFlight' = inFlight, dead' = dead,
  }

  /// All messages are ready again, the oldest first.
  action restart = all {
    ready' = deliveries.keys().ascending(published),
    inFlight' = Set(),
    published' = published, dead' = dead, deliveries' = deliveries,
  }

  action step = any {
    publish, deliver, purge, restart,
    all { inFlight != Set(), nondet id = inFlight.oneOf() ack(id) },
    all { inFlight != Set(), nondet id = inFlight.oneOf() nack(id) },
  }
}
