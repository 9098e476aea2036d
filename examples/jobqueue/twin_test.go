package jobqueue_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/internal/twin"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/jobqueue"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

func swallowsErrors(file string, work func(jobqueue.Job) error) (http.Handler, func() error, error) {
	return launch(file, func(job jobqueue.Job) error {
		_ = work(job)
		return nil
	})
}

func startsEmpty(file string, work func(jobqueue.Job) error) (http.Handler, func() error, error) {
	if err := os.RemoveAll(file); err != nil {
		return nil, nil, err
	}
	return launch(file, work)
}

func ignoresCancel(file string, work func(jobqueue.Job) error) (http.Handler, func() error, error) {
	next, closeQueue, err := launch(file, work)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/cancel") {
			_, _ = fmt.Fprintln(w, "null")
			return
		}
		next.ServeHTTP(w, r)
	}), closeQueue, err
}

// mergesTasks takes a second job with the same task for a repeat of the first request.
func mergesTasks(file string, work func(jobqueue.Job) error) (http.Handler, func() error, error) {
	next, closeQueue, err := launch(file, work)
	var answers sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		task := r.FormValue("task")
		if task == "" {
			next.ServeHTTP(w, r)
			return
		}
		answer, seen := answers.LoadOrStore(task, httptest.NewRecorder())
		recorder := answer.(*httptest.ResponseRecorder)
		if !seen {
			next.ServeHTTP(recorder, r)
		}
		_, _ = w.Write(recorder.Body.Bytes())
	}), closeQueue, err
}

// A twin that never settles takes the whole timeout to fail, so theirs is shorter.
var _ = twin.Describe([]twin.Planted[launcher]{
	{
		Name: "the worker swallows errors", Twin: swallowsErrors,
		At: "submit|retry|resume", Shows: `jobs\["\w"\]\.status +spec Failed +app Done`, Quick: true,
	},
	{
		Name: "a restart loses everything", Twin: startsEmpty,
		At: "restart", Shows: `(jobs\["\w"\]|paused)\s+spec `,
	},
	{
		Name: "a cancellation is only acknowledged", Twin: ignoresCancel,
		At:    "cancel|cancelTooLate",
		Shows: `(jobs\["\w"\]\.status +spec Cancelled +app Queued|.*Expected an error, got nil)`,
	},
	{
		Name: "equal tasks share an id", Twin: mergesTasks,
		At: "submit", Shows: `.*gave "\w" the id that "\w" already has`,
	},
}, drive, Spec("testdata/jobqueue.qnt"), Settle(2*time.Second, time.Millisecond))
