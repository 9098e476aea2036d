package seats_test

import (
	"log/slog"
	"os"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/seats"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

var _ = Describe("an evening", Ordered, Label("generated", "recorded"), func() {
	It("ends with a seat for a late guest", func() {
		office := seats.Open(3, logTo("testdata/evening.jsonl"))
		rush(office)
		_, ok := office.Book("ada")
		Expect(ok).To(BeTrue())
	})

	DescribeModel("seats", Spec("testdata/seats.qnt"), func() {
		RecordedRuns("testdata/evening.jsonl")
	})
})

func logTo(name string) *slog.Logger {
	file, err := os.Create(name)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(file.Close)
	return slog.New(slog.NewJSONHandler(file, nil))
}

type office interface {
	Book(guest string) (seat int, ok bool)
	Cancel(guest string, seat int)
}

// rush has four guests book and cancel at once. Then one tries to cancel another's seat.
func rush(o office) {
	var guests sync.WaitGroup
	for _, guest := range []string{"ada", "ben", "cy", "dee"} {
		guests.Go(func() {
			for range 25 {
				if seat, ok := o.Book(guest); ok {
					o.Cancel(guest, seat)
				}
			}
		})
	}
	guests.Wait()
	seat, _ := o.Book("ben")
	o.Cancel("cy", seat)
}

func TestSeats(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Seats")
}
