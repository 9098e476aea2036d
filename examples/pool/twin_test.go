package pool_test

import (
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/pool"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// tiring forgets to finish jobs once it has handed out four.
type tiring struct {
	dispatcher
	claims int
}

func (p *tiring) Claim(worker string) (pool.Job, bool) {
	p.claims++
	return p.dispatcher.Claim(worker)
}

func (p *tiring) Finish(worker string) {
	if p.claims < 4 {
		p.dispatcher.Finish(worker)
	}
}

// sharing gives Bob the job that Ann runs, if there is one.
type sharing struct{ dispatcher }

func (p sharing) Claim(worker string) (pool.Job, bool) {
	job := p.Status().Running["ann"]
	if job != 0 {
		return job, true
	}
	return p.dispatcher.Claim(worker)
}

var _ = twin.Describe([]twin.Planted[func(dispatcher) dispatcher]{
	{
		Name: "Finish does nothing after the fourth claim", At: "finish", Shows: `running\["\w+"\] +spec 0 +app \d`,
		Twin: func(p dispatcher) dispatcher { return &tiring{dispatcher: p} },
	},
	{
		Name: "Claim hands out a job that is running",
		At:   "claim", Shows: `claim chose job \d+, which the spec forbids`,
		Twin: func(p dispatcher) dispatcher { return sharing{p} },
	},
}, drive, Spec("testdata/pool.qnt"))
