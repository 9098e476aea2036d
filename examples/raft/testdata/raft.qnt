/// Raft on three nodes. Votes travel as messages, in any order; replication is one atomic exchange.
module raft {
  type Role = StateFollower | StateCandidate | StateLeader
  type Entry = { term: int, data: str }
  /// A vote of 0 is none. A candidate keeps in `refused` the nodes that denied it theirs.
  type Node = { term: int, vote: int, role: Role, log: List[Entry], commit: int, refused: Set[int] }
  type Request = { src: int, dst: int, term: int, lastIndex: int, lastTerm: int }
  type Response = { src: int, dst: int, term: int, ok: bool }

  pure val NODES = Set(1, 2, 3)

  var nodes: int -> Node
  var requests: Set[Request]
  var responses: Set[Response]

  pure def lastTerm(log: List[Entry]): int = if (log.length() == 0) 0 else log[log.length() - 1].term

  /// The node once it has heard of a term.
  pure def hear(s: Node, term: int): Node =
    if (term > s.term) { ...s, term: term, vote: 0, role: StateFollower, refused: Set() } else s

  action sameMessages = all { requests' = requests, responses' = responses }

  action init = all {
    nodes' = NODES.mapBy(_ => { term: 0, vote: 0, role: StateFollower, log: [], commit: 0, refused: Set() }),
    requests' = Set(),
    responses' = Set(),
  }

  action timeout(n: int): bool = {
    val s = nodes.get(n)
    all {
      s.role != StateLeader,
      nodes' = nodes.set(n, { ...s, term: s.term + 1, vote: n, role: StateCandidate, refused: Set() }),
      requests' = requests.union(NODES.exclude(Set(n)).map(p =>
        { src: n, dst: p, term: s.term + 1, lastIndex: s.log.length(), lastTerm: lastTerm(s.log) })),
      responses' = responses,
    }
  }

  action onRequest(request: Request): bool = {
    val s = nodes.get(request.dst).hear(request.term)
    val upToDate = or {
      request.lastTerm > lastTerm(s.log),
      request.lastTerm == lastTerm(s.log) and request.lastIndex >= s.log.length(),
    }
    val ok = request.term == s.term and upToDate and (s.vote == 0 or s.vote == request.src)
    val answer = { src: request.dst, dst: request.src, term: s.term, ok: ok }
    all {
      nodes' = nodes.set(request.dst, if (ok) { ...s, vote: request.src } else s),
      requests' = requests.exclude(Set(request)),
      // Unlike the paper, etcd does not answer a stale request.
      responses' = if (request.term < s.term) responses else responses.union(Set(answer)),
    }
  }

  action onResponse(response: Response): bool = {
    val s = nodes.get(response.dst).hear(response.term)
    val refused = s.refused.union(Set(response.src))
    val counted =
      if (s.role != StateCandidate or response.term != s.term) s
      else if (response.ok) { ...s, role: StateLeader, log: s.log.append({ term: s.term, data: "" }) }
      // Unlike the paper, etcd has a candidate step down once a majority has refused it.
      else { ...s, refused: refused, role: if (refused.size() == 2) StateFollower else StateCandidate }
    all {
      nodes' = nodes.set(response.dst, counted),
      requests' = requests,
      responses' = responses.exclude(Set(response)),
    }
  }

  action propose(n: int, data: str): bool = all {
    nodes.get(n).role == StateLeader,
    nodes' = nodes.setBy(n, s => { ...s, log: s.log.append({ term: s.term, data: data }) }),
    sameMessages,
  }

  action replicate(n: int, peer: int): bool = {
    val leader = nodes.get(n)
    val follower = nodes.get(peer).hear(leader.term)
    all {
      leader.role == StateLeader,
      n != peer,
      follower.term == leader.term,
      nodes' = nodes
        .set(n, { ...leader, commit: leader.log.length() })
        .set(peer, { ...follower, role: StateFollower, log: leader.log, commit: leader.log.length() }),
      sameMessages,
    }
  }

  action restart(n: int): bool = all {
    nodes' = nodes.setBy(n, s => { ...s, role: StateFollower, refused: Set() }),
    sameMessages,
  }

  action step = {
    nondet n = NODES.oneOf()
    nondet peer = NODES.oneOf()
    nondet data = Set("x", "y").oneOf()
    any {
      timeout(n),
      propose(n, data),
      replicate(n, peer),
      restart(n),
      all { requests != Set(), nondet request = requests.oneOf() onRequest(request) },
      all { responses != Set(), nondet response = responses.oneOf() onResponse(response) },
    }
  }

  pure def rq(s, d, t, i, lt) = { src: s, dst: d, term: t, lastIndex: i, lastTerm: lt }

  /// Node 1 refuses one candidate of term 2, votes for the next, and restarts.
  run voteTest = init
    .then(timeout(1)).then(onRequest(rq(1, 2, 1, 0, 0))).then(onResponse({ src: 2, dst: 1, term: 1, ok: true }))
    .then(replicate(1, 3)).then(timeout(2)).then(onRequest(rq(2, 1, 2, 0, 0)))
    .then(timeout(3)).then(onRequest(rq(3, 1, 2, 1, 1))).then(restart(1))

  val leaders = NODES.filter(n => nodes.get(n).role == StateLeader)
  val oneLeaderPerTerm = leaders.map(n => nodes.get(n).term).size() == leaders.size()
}
