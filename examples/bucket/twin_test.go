package bucket

import (
	"golang.org/x/time/rate"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// Each twin declares one buggy closure, which wins over that action's annotation.

func chargesRefusals(b *Bucket) {
	Action("refuse", func(n int) {
		Expect(b.limiter.ReserveN(b.now(), n).DelayFrom(b.now())).To(BeNumerically(">", 0))
	})
}

func roundsDown(b *Bucket) {
	Action("borrow", func(n int) (int, error) {
		_, err := b.Borrow(n)
		return max(0, -b.Tokens()) / b.Rate(), err
	}, Returns("delay"))
}

func refills(b *Bucket) {
	Action("setRate", func(refill int) { b.limiter = rate.NewLimiter(rate.Limit(refill), b.Capacity()) })
}

var _ = twin.Describe([]twin.Planted[func(*Bucket)]{
	{
		Name: "a refusal costs tokens", Twin: chargesRefusals,
		At: "refuse", Shows: `tokens +spec -?\d+ +app -\d+`, Quick: true,
	},
	{
		Name: "a delay is rounded down", Twin: roundsDown,
		At: "borrow", Shows: `delay +spec \d+ +app \d+`,
	},
	{
		Name: "a new rate refills the bucket", Twin: refills,
		At: "setRate", Shows: `tokens +spec -?\d+ +app \d+`,
	},
}, func(plant func(*Bucket)) {
	var b Bucket
	Scan(func() *Bucket { return &b })
	plant(&b)
	GeneratedTraces(50)
}, Spec("testdata/bucket.qnt"))
