/// Two-phase commit with timeouts, over a network that delays and repeats messages.
/// It has the shape of a Choreo spec, and does not need Choreo: all state is in `s`, each
/// node offers a set of transitions, and the one taken is kept in `s.extensions.actionTaken`.
module twophase {
  pure val LEADER = "c"
  pure val VOTERS = Set("p1", "p2", "p3")
  pure val EVERYONE = VOTERS.union(Set(LEADER))

  type Role = Coordinator | Participant
  type Stage = Working | Prepared | Committed | Aborted
  type Message = ParticipantPrepared(str) | CoordinatorCommit | CoordinatorAbort
  type Taken =
    | Init
    | Votes({ node: str })
    | TimesOut({ node: str })
    | HearsVote({ node: str, voter: str })
    | HearsCommit({ node: str })
    | HearsAbort({ node: str })

  type Local = { process_id: str, role: Role, stage: Stage, votes: Set[str] }
  type Move = { taken: Taken, post_state: Local, sends: Set[Message] }

  var s: {
    system: str -> Local,
    messages: str -> Set[Message],
    events: str -> Set[str],
    extensions: { actionTaken: Taken },
  }

  pure def move(taken: Taken, post: Local, sends: Set[Message]): Move =
    { taken: taken, post_state: post, sends: sends }

  pure def provided(guard: bool, m: Move): Set[Move] = if (guard) Set(m) else Set()

  /// A participant that has voted must sit out its timeouts.
  pure def participantMoves(me: Local, inbox: Set[Message]): Set[Move] = {
    val at = { node: me.process_id }
    val undecided = me.stage == Working or me.stage == Prepared
    Set(
      provided(me.stage == Working,
        move(Votes(at), me.with("stage", Prepared), Set(ParticipantPrepared(me.process_id)))),
      provided(undecided,
        move(TimesOut(at), if (me.stage == Working) me.with("stage", Aborted) else me, Set())),
      provided(undecided and CoordinatorCommit.in(inbox),
        move(HearsCommit(at), me.with("stage", Committed), Set())),
      provided(undecided and CoordinatorAbort.in(inbox),
        move(HearsAbort(at), me.with("stage", Aborted), Set()))
    ).flatten()
  }

  /// The last vote decides. One that is repeated, or comes after a decision, changes nothing.
  pure def hearVote(me: Local, voter: str): Move = {
    val taken = HearsVote({ node: me.process_id, voter: voter })
    val counted = me.with("votes", me.votes.union(Set(voter)))
    if (me.stage != Working) move(taken, me, Set())
    else if (counted.votes != VOTERS) move(taken, counted, Set())
    else move(taken, counted.with("stage", Committed), Set(CoordinatorCommit))
  }

  pure def coordinatorMoves(me: Local, inbox: Set[Message]): Set[Move] =
    VOTERS.filter(p => ParticipantPrepared(p).in(inbox)).map(p => hearVote(me, p)).union(
      provided(me.stage == Working,
        move(TimesOut({ node: me.process_id }), me.with("stage", Aborted), Set(CoordinatorAbort))))

  def moves(n: str): Set[Move] =
    if (n == LEADER) coordinatorMoves(s.system.get(n), s.messages.get(n))
    else participantMoves(s.system.get(n), s.messages.get(n))

  def allAt(stage: Stage): bool = EVERYONE.forall(n => s.system.get(n).stage == stage)

  val over = allAt(Committed) or allAt(Aborted)

  action init = s' = {
    system: EVERYONE.mapBy(n =>
      { process_id: n, role: if (n == LEADER) Coordinator else Participant, stage: Working, votes: Set() }),
    messages: EVERYONE.mapBy(_ => Set()),
    events: EVERYONE.mapBy(_ => Set()),
    extensions: { actionTaken: Init },
  }

  /// Takes one of the transitions that `wanted` lets through.
  action stepWhere(wanted: Move => bool): bool = {
    val offered = EVERYONE.map(n => moves(n)).flatten().filter(wanted)
    all {
      not(over),
      offered != Set(),
      nondet transition = offered.oneOf()
      s' = {
        ...s,
        system: s.system.set(transition.post_state.process_id, transition.post_state),
        messages: EVERYONE.mapBy(n => s.messages.get(n).union(transition.sends)),
        extensions: { actionTaken: transition.taken },
      },
    }
  }

  action step = stepWhere(_ => true)

  /// Under `step` nearly every execution aborts. Here nobody does.
  action patientStep = stepWhere(m => m.post_state.stage != Aborted)

  action only(taken: Taken): bool = stepWhere(m => m.taken == taken)

  val agreement = tuples(EVERYONE, EVERYONE).forall(((a, b)) =>
    s.system.get(a).stage != Committed or s.system.get(b).stage != Aborted)

  run allVote = init
    .then(only(Votes({ node: "p1" })))
    .then(only(Votes({ node: "p2" })))
    .then(only(Votes({ node: "p3" })))
    .then(only(HearsVote({ node: "c", voter: "p1" })))
    .then(only(HearsVote({ node: "c", voter: "p2" })))

  run unanimousTest = allVote
    .then(only(HearsVote({ node: "c", voter: "p3" })))
    .then(only(HearsCommit({ node: "p1" })))
    .then(only(HearsCommit({ node: "p2" })))
    .then(only(HearsCommit({ node: "p3" })))
    .expect(allAt(Committed))

  run lateVoteTest = allVote
    .then(only(TimesOut({ node: "c" })))
    .then(only(HearsVote({ node: "c", voter: "p3" })))
    .then(only(HearsAbort({ node: "p1" })))
    .then(only(HearsAbort({ node: "p2" })))
    .then(only(HearsAbort({ node: "p3" })))
    .expect(allAt(Aborted))
}
