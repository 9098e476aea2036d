package seats_test

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/slow"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// careless is a buggy twin of Office, which lets anyone cancel any seat.
type careless struct {
	log     *slog.Logger
	lock    sync.Mutex
	holders [3]string
}

func (c *careless) Book(guest string) (seat int, ok bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	free := slices.Index(c.holders[:], "")
	if free < 0 {
		c.log.Info("step", "action", "turnAway", slog.Group("args", "guest", guest))
		return 0, false
	}
	c.holders[free] = guest
	c.log.Info("step", "action", "book", slog.Group("args", "guest", guest, "seat", free+1))
	return free + 1, true
}

func (c *careless) Cancel(guest string, seat int) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.holders[seat-1] = ""
	c.log.Info("step", "action", "cancel", slog.Group("args", "guest", guest, "seat", seat))
}

const twinLog = "testdata/twin.jsonl"

var _ = Describe("a planted bug is caught:", Label("generated"), func() {
	if twin.Bug != "" {
		DescribeModel("twin", Spec("testdata/seats.qnt"), func() { RecordedRuns(twinLog) })
		return
	}
	It("anyone may cancel any seat", func(ctx SpecContext) {
		slow.SkipUnlessThorough()
		office := &careless{log: logTo(twinLog)}
		rush(office)
		log, err := os.ReadFile(twinLog)
		Expect(err).NotTo(HaveOccurred())
		wrongCancel := strings.Count(string(log), "\n") // a rush ends with it
		office.Book("ada")

		failure := twin.Failure(ctx, "twin", CurrentSpecReport().LeafNodeText)
		GinkgoWriter.Println(failure)
		Expect(failure).To(HavePrefix(fmt.Sprintf("twin diverged from seats.qnt at %s:%d\n", twinLog, wrongCancel)))
		Expect(failure).To(ContainSubstring(`the spec does not allow cancel(guest: "cy", seat: 1) here`))
	})
})
