package pool_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/pool"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// dispatcher is what the spec describes of a pool, which its twins have too.
type dispatcher interface {
	Submit(job pool.Job)
	Claim(worker string) (pool.Job, bool)
	Finish(worker string)
	Status() pool.Status
}

// drive declares the driver and its generated traces. Each new pool goes through wrap.
func drive(wrap func(dispatcher) dispatcher) {
	var p dispatcher

	Init(func() { p = wrap(pool.New("ann", "bob")) })
	Action("submit", func(job pool.Job) { p.Submit(job) })
	Action("claim", func(worker string) (pool.Job, bool) { return p.Claim(worker) }, Chooses("job"))
	Action("finish", func(worker string) { p.Finish(worker) })
	States(func() pool.Status { return p.Status() })

	GeneratedTraces(20)
}

var _ = DescribeModel("pool", Spec("testdata/pool.qnt"), func() {
	drive(func(p dispatcher) dispatcher { return p })
})

func TestPool(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Pool")
}
