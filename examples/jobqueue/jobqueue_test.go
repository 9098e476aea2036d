package jobqueue_test

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/jobqueue"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// view is the queue in the spec's terms. Each jobqueue.ID in it is compared as the spec's name.
type view struct {
	jobs         map[jobqueue.ID]jobqueue.Job
	waiting, ran []jobqueue.ID
	paused       bool
}

// drive declares the driver and its generated traces.
func drive(launch launcher) {
	var s *service
	ids := GeneratedIDs[string, jobqueue.ID]()

	Init(func() error {
		s = &service{file: filepath.Join(GinkgoT().TempDir(), "jobs.db"), launch: launch}
		return s.start()
	})
	Halt(func() error { return s.stop() })

	Action("submit", func(ctx context.Context, job, task string) {
		var id jobqueue.ID
		Expect(s.call(ctx, http.MethodPost, "/jobs?task="+url.QueryEscape(task), &id)).To(Succeed())
		ids.Bind(job, id)
	})
	Action("cancel", func(ctx context.Context, job jobqueue.ID) error {
		return s.post(ctx, "/jobs/"+string(job)+"/cancel")
	})
	Action("cancelTooLate", func(ctx context.Context, job jobqueue.ID) {
		Expect(s.post(ctx, "/jobs/"+string(job)+"/cancel")).To(MatchError("409 Conflict"))
	})
	Action("retry", func(ctx context.Context, job jobqueue.ID) error {
		return s.post(ctx, "/jobs/"+string(job)+"/retry")
	})
	Action("pause", func(ctx context.Context) error { return s.post(ctx, "/pause") })
	Action("resume", func(ctx context.Context) error { return s.post(ctx, "/resume") })
	Action("restart", func() error {
		Expect(s.stop()).To(Succeed())
		return s.start()
	})

	States(func(ctx context.Context) (view, error) {
		var o jobqueue.Overview
		err := s.call(ctx, http.MethodGet, "/jobs", &o)
		v := view{jobs: map[jobqueue.ID]jobqueue.Job{}, ran: s.history(), paused: o.Paused}
		for _, job := range o.Jobs {
			v.jobs[job.ID] = job
			if job.Status == "Queued" {
				v.waiting = append(v.waiting, job.ID)
			}
		}
		return v, err
	})

	GeneratedTraces(30)
}

var _ = DescribeModel("jobqueue", Spec("testdata/jobqueue.qnt"), Settle(10*time.Second, time.Millisecond), func() {
	drive(launch)
	CommittedTraces("testdata/traces/*.itf.json")
})

func TestJobQueue(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "JobQueue")
}
