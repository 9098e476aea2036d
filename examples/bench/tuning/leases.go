package tuning

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	staysQueued      = "a holder that disconnects stays in the other queues"
	renewAdds        = "renewing adds to the old deadline"
	expiresOne       = "a tick ends one lease at most"
	queueReordered   = "giving up moves the last waiter forward"
	inheritsDeadline = "a waiter inherits the deadline of a lease that was ended early"
	oldTimerFires    = "the timer of a client's earlier lease ends its next one"
	expiryNotSaved   = "a grant made on expiry is not saved"

	anyoneUnlocks     = "a waiter can unlock"
	formerRenews      = "a former holder can renew a free lock"
	waitsTwice        = "a client can wait twice"
	refusalTakesToken = "a refused acquire uses up a token"
)

// A wait takes a holder. Deadlines are not read, so a wrong one shows at the third tick after an acquire, or later.
var leasesModel = bench.Model{
	Name:   "leases",
	Spec:   bench.Beside("testdata/leases.qnt"),
	Driver: leasesDriver,
	Bugs: []bench.Bug{
		// The client holds one lock, and waits for another that is held.
		bench.Planted(staysQueued, acquired(`acquire("b", "y")`, `wait("a", "y")`, `disconnect("a")`)...),
		// An acquire, the renew and three ticks.
		bench.Planted(renewAdds, acquired(`renew("a", "x")`, `tick`, `tick`, `tick`)...),
		// Two leases and three ticks.
		bench.Planted(expiresOne, acquired(`acquire("a", "y")`, `tick`, `tick`, `tick`)...),
		// Two waiters must be left behind the one that goes.
		bench.Planted(queueReordered,
			acquired(`wait("b", "x")`, `wait("c", "x")`, `wait("d", "x")`, `giveUp("b", "x")`)...),
		// An acquire, a wait, the handover and three ticks.
		bench.Planted(inheritsDeadline, acquired(`wait("b", "x")`, `tick`, `unlock("a", "x")`, `tick`, `tick`)...),
		// Two acquires, the end of the first lease and three ticks.
		bench.Planted(oldTimerFires, acquired(`tick`, `unlock("a", "x")`, `acquire("a", "x")`, `tick`, `tick`)...),
		// An acquire, a wait, three ticks, and the restart that reads what was saved.
		bench.Planted(expiryNotSaved, acquired(`wait("b", "x")`, `tick`, `tick`, `tick`, `restart`)...),
	},
	Refusing: []string{"acquire", "wait", "giveUp", "renew", "unlock"},
	// Each witness makes the waiter or holder that the bug names, and then the call.
	GuardBugs: []bench.Bug{
		bench.Planted(anyoneUnlocks, acquired(`wait("b", "x")`, `unlock("b", "x")`)...),
		bench.Planted(formerRenews, acquired(`unlock("a", "x")`, `renew("a", "x")`)...),
		bench.Planted(waitsTwice, acquired(`wait("b", "x")`, `wait("b", "x")`)...),
		bench.Planted(refusalTakesToken, acquired(`acquire("b", "x")`)...),
	},
}

// acquired returns the call by which "a" takes the lock "x", followed by more.
func acquired(more ...string) []string { return append([]string{`acquire("a", "x")`}, more...) }

func leasesDriver(bug string) *core.Driver {
	s := new(lockService)
	start := func() { *s = lockService{bug: bug, locks: map[string]*lock{"x": {}, "y": {}}} }
	return &core.Driver{
		Init: bench.Do("init", start),
		Actions: []core.Handler{
			bench.Do("acquire", s.acquire, "client", "lock"),
			bench.Do("wait", s.wait, "client", "lock"),
			bench.Do("giveUp", s.giveUp, "client", "lock"),
			bench.Do("renew", s.renew, "client", "lock"),
			bench.Do("unlock", s.unlock, "client", "lock"),
			bench.Do("disconnect", s.disconnect, "client"),
			bench.Do("tick", s.tick),
			bench.Do("restart", s.restart),
		},
		Readers: []core.Reader{bench.Read("locks", func() map[string]*lock { return s.locks })},
		Ignore:  []string{"locks[*].left"},
	}
}

const leaseTicks = 3

var lockNames = []string{"x", "y"}

type lease struct {
	holder          string
	deadline, token int
}

type lock struct {
	lease
	saved   lease
	former  string // the holder before this one
	waiters []string
}

// lockService leases locks, and saves each lease as it changes.
type lockService struct {
	bug   string
	now   int
	locks map[string]*lock
}

func (s *lockService) grant(l *lock, client string) {
	timerRuns := l.deadline > s.now
	switch {
	case s.bug == inheritsDeadline && timerRuns && l.holder != "":
	case s.bug == oldTimerFires && timerRuns && l.former == client:
	default:
		l.deadline = s.now + leaseTicks
	}
	l.holder = client
	l.token++
}

func (s *lockService) handOver(l *lock) {
	l.former = l.holder
	if len(l.waiters) == 0 {
		l.holder = ""
		return
	}
	s.grant(l, l.waiters[0])
	l.waiters = l.waiters[1:]
}

func (s *lockService) acquire(client, name string) error {
	l := s.locks[name]
	if l.holder != "" {
		if s.bug == refusalTakesToken {
			l.token++
		}
		return ErrRefused
	}
	s.grant(l, client)
	l.saved = l.lease
	return nil
}

func (s *lockService) wait(client, name string) error {
	l := s.locks[name]
	queued := slices.Contains(l.waiters, client) && s.bug != waitsTwice
	if l.holder == "" || l.holder == client || queued {
		return ErrRefused
	}
	l.waiters = append(l.waiters, client)
	return nil
}

func (s *lockService) giveUp(client, name string) error {
	l := s.locks[name]
	place := slices.Index(l.waiters, client)
	if place < 0 {
		return ErrRefused
	}
	if s.bug == queueReordered {
		last := len(l.waiters) - 1
		l.waiters[place] = l.waiters[last]
		place = last
	}
	l.waiters = slices.Delete(l.waiters, place, place+1)
	return nil
}

func (s *lockService) renew(client, name string) error {
	l := s.locks[name]
	if s.bug == formerRenews && l.holder == "" && l.former == client {
		l.holder = client
	}
	if l.holder != client {
		return ErrRefused
	}
	from := s.now
	if s.bug == renewAdds {
		from = l.deadline
	}
	l.deadline = from + leaseTicks
	l.saved = l.lease
	return nil
}

func (s *lockService) unlock(client, name string) error {
	l := s.locks[name]
	asWaiter := s.bug == anyoneUnlocks && slices.Contains(l.waiters, client)
	if l.holder != client && !asWaiter {
		return ErrRefused
	}
	s.handOver(l)
	l.saved = l.lease
	return nil
}

func (s *lockService) disconnect(client string) {
	var wasHolder bool
	for _, l := range s.locks {
		if l.holder == client {
			wasHolder = true
			s.handOver(l)
			l.saved = l.lease
		}
	}
	if wasHolder && s.bug == staysQueued {
		return
	}
	for _, l := range s.locks {
		l.waiters = slices.DeleteFunc(l.waiters, func(other string) bool { return other == client })
	}
}

func (s *lockService) tick() {
	s.now++
	for _, name := range lockNames {
		l := s.locks[name]
		if l.holder == "" || l.deadline > s.now {
			continue
		}
		s.handOver(l)
		if l.holder == "" || s.bug != expiryNotSaved {
			l.saved = l.lease
		}
		if s.bug == expiresOne {
			break
		}
	}
}

func (s *lockService) restart() {
	for _, l := range s.locks {
		*l = lock{lease: l.saved, saved: l.saved}
	}
}
