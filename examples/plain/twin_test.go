package plain_test

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

type staysLoggedIn struct{ sessions }

func (staysLoggedIn) Logout(string) {}

type admitsAnyone struct{ sessions }

func (s admitsAnyone) Visit(user string) bool { s.sessions.Visit(user); return true }

func TestGeneratedTracesCatchPlantedBugs(t *testing.T) {
	traces := generate(t, "timedStep", timedTraces)
	for _, bug := range []struct {
		name, action, path string
		start              func(limit time.Duration) sessions
	}{
		{"Logout does nothing", "logout", "users",
			func(limit time.Duration) sessions { return staysLoggedIn{healthy(limit)} }},
		{"Visit admits anyone", "visit", "admitted",
			func(limit time.Duration) sessions { return admitsAnyone{healthy(limit)} }},
		{"sessions end a minute late", "wait", "users",
			func(limit time.Duration) sessions { return healthy(limit + time.Minute) }},
		{"sessions end a minute early", "wait", "users",
			func(limit time.Duration) sessions { return healthy(limit - time.Minute) }},
	} {
		t.Run(bug.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := NewWithT(t)
				for _, trace := range traces {
					result, err := core.Replay(t.Context(), timed(driver(bug.start)), trace)
					g.Expect(err).NotTo(HaveOccurred())
					d := result.Divergence
					if d != nil {
						g.Expect(result.Steps[d.Step].Action).To(Equal(bug.action), "seed %d", seed)
						g.Expect(d.Differences[0].Path.String()).To(Equal(bug.path), "seed %d", seed)
						return
					}
				}
				t.Errorf("no trace of seed %d caught the bug", seed)
			})
		})
	}
}
