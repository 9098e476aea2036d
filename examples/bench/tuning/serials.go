package tuning

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

const (
	zeroEndsList = "a snapshot is read up to its first zero"
	joinLosesEnd = "joining two runs keeps only the start of the second"
	splitLosesUp = "splitting a run loses its upper part"
	sharesRuns   = "a run that grows after a rollback grows in the snapshot too"
	runsOverlap  = "revoking the end of a run again adds a second run"
)

// Each number takes a revoke. The snapshot is read only by a rollback.
var serialsModel = bench.Model{
	Name:   "serials",
	Spec:   bench.Beside("testdata/serials.qnt"),
	Driver: serialsDriver,
	Bugs: []bench.Bug{
		// Zero is published, and read back.
		bench.Planted(zeroEndsList, `revoke(0)`, `publish`, `rollBack`),
		// The first run has one number, the second two, and a fourth joins them.
		bench.Planted(joinLosesEnd, `revoke(5)`, `revoke(7)`, `revoke(8)`, `revoke(6)`),
		// A run has a middle once it has three numbers.
		bench.Planted(splitLosesUp, `revoke(5)`, `revoke(6)`, `revoke(7)`, `reinstate(6)`),
		// A published run, a rollback to share it, a neighbour, and a rollback to see it.
		bench.Planted(sharesRuns, `revoke(5)`, `publish`, `rollBack`, `revoke(6)`, `rollBack`),
		// The number is revoked twice, and is still listed once it is reinstated.
		bench.Planted(runsOverlap, `revoke(5)`, `revoke(5)`, `reinstate(5)`),
	},
}

func serialsDriver(bug string) *core.Driver {
	l := new(revocations)
	return &core.Driver{
		Init: bench.Do("init", func() { *l = revocations{bug: bug} }),
		Actions: []core.Handler{
			bench.Do("revoke", l.revoke, "serial"),
			bench.Do("reinstate", l.reinstate, "known"),
			bench.Do("publish", l.publish),
			bench.Do("rollBack", l.rollBack),
		},
		Readers: []core.Reader{bench.Read("revoked", l.all)},
		Ignore:  []string{"snapshot"},
	}
}

// run is the numbers from first to last.
type run struct{ first, last int }

// revocations keeps a set of numbers as ascending runs, no two of which touch.
type revocations struct {
	bug            string
	runs, snapshot []run
	shared         bool // runs is the snapshot's slice, and is copied before a change
}

func (l *revocations) all() map[int]bool {
	numbers := map[int]bool{}
	for _, r := range l.runs {
		for n := r.first; n <= r.last; n++ {
			numbers[n] = true
		}
	}
	return numbers
}

// find returns the place of the first run that does not end below n.
func (l *revocations) find(n int) int {
	place, _ := slices.BinarySearchFunc(l.runs, n, func(r run, n int) int { return r.last - n })
	return place
}

func (l *revocations) own() {
	if l.shared {
		l.runs = slices.Clone(l.runs)
	}
	l.shared = false
}

func (l *revocations) revoke(n int) {
	i := l.find(n)
	inside := i < len(l.runs) && l.runs[i].first <= n
	if inside && (l.bug != runsOverlap || n < l.runs[i].last) {
		return
	}
	below := i > 0 && l.runs[i-1].last == n-1
	above := i < len(l.runs) && l.runs[i].first == n+1
	onlyGrows := below != above
	if l.bug != sharesRuns || !onlyGrows {
		l.own()
	}
	switch {
	case below && above:
		l.runs[i-1].last = l.runs[i].last
		if l.bug == joinLosesEnd {
			l.runs[i-1].last = l.runs[i].first
		}
		l.runs = slices.Delete(l.runs, i, i+1)
	case below:
		l.runs[i-1].last = n
	case above:
		l.runs[i].first = n
	default:
		l.runs = slices.Insert(l.runs, i, run{n, n})
	}
}

func (l *revocations) reinstate(n int) {
	l.own()
	i := l.find(n)
	r := l.runs[i]
	var parts []run
	if r.first < n {
		parts = append(parts, run{r.first, n - 1})
	}
	lost := l.bug == splitLosesUp && len(parts) > 0
	if n < r.last && !lost {
		parts = append(parts, run{n + 1, r.last})
	}
	l.runs = slices.Replace(l.runs, i, i+1, parts...)
}

func (l *revocations) publish() { l.snapshot = slices.Clone(l.runs) }

func (l *revocations) rollBack() {
	l.runs, l.shared = l.snapshot, true
	if l.bug == zeroEndsList && len(l.runs) > 0 && l.runs[0].first == 0 {
		l.runs = nil
	}
}
