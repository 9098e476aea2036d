// Package pool hands waiting jobs to workers, in no particular order.
package pool

import (
	"maps"
	"slices"
)

// Job numbers a job, from 1.
type Job int

// Pool knows which jobs wait, and which run.
type Pool struct {
	waiting map[Job]bool
	running map[string]Job
}

// New returns a pool whose workers are idle.
func New(workers ...string) *Pool {
	p := &Pool{waiting: map[Job]bool{}, running: map[string]Job{}}
	for _, worker := range workers {
		p.running[worker] = 0
	}
	return p
}

// Submit adds a job.
func (p *Pool) Submit(job Job) { p.waiting[job] = true }

// Claim gives a worker any waiting job, if there is one.
func (p *Pool) Claim(worker string) (Job, bool) {
	for job := range p.waiting { // Go orders a map at random
		delete(p.waiting, job)
		p.running[worker] = job
		return job, true
	}
	return 0, false
}

// Finish ends the job of a worker.
func (p *Pool) Finish(worker string) { p.running[worker] = 0 }

// Status is what a pool holds. An idle worker runs job 0.
type Status struct {
	Waiting []Job
	Running map[string]Job
}

// Status returns a copy of what the pool holds.
func (p *Pool) Status() Status {
	return Status{slices.Sorted(maps.Keys(p.waiting)), maps.Clone(p.running)}
}
