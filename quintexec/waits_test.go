package quintexec

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/onsi/gomega"
)

func TestOneWaitIsReportedAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lines := make(chan string, 1000)
		r := &Runner{Progress: func(text string) { lines <- text }}
		for i := range 200 {
			done := r.waiting(fmt.Sprint("model ", i))
			time.AfterFunc(time.Duration(i)*300*time.Millisecond, done)
		}
		time.Sleep(time.Hour)
		close(lines)
		var told []string
		for line := range lines {
			told = append(told, line)
		}
		gomega.NewWithT(t).Expect(told).To(gomega.Equal([]string{
			"waiting for model 14 (4s so far), and for 185 more",
			"waiting for model 114 (34s so far), and for 85 more",
		}))
	})
}
