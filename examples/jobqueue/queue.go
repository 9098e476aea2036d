// Package jobqueue keeps jobs in SQLite, runs them one at a time in the
// background, and serves them over HTTP.
package jobqueue

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"

	_ "modernc.org/sqlite" // the driver
)

// ID names a job. The queue chooses it.
type ID string

// Job is a task and how far it has come.
type Job struct {
	ID   ID     `json:"id"`
	Task string `json:"task"`
	// Status is Queued, Running, Done, Failed or Cancelled.
	Status string `json:"status"`
}

// ErrConflict is for a job that does not exist, or whose status rules out the request.
var ErrConflict = errors.New("no such job with that status")

// Queue is a database of jobs, and the worker that runs them.
type Queue struct {
	db      *sql.DB
	wake    chan struct{}
	stop    context.CancelFunc
	stopped chan error // gives the worker's error, and is then closed
}

const schema = `
	CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, task TEXT, status TEXT, place INTEGER);
	CREATE TABLE IF NOT EXISTS settings AS SELECT false AS paused;
	UPDATE jobs SET status = 'Queued' WHERE status = 'Running'`

const lastPlace = `(SELECT coalesce(max(place), 0) + 1 FROM jobs)`

// Open opens or creates the queue in a file, and starts calling work on its jobs.
func Open(file string, work func(Job) error) (*Queue, error) {
	db, err := sql.Open("sqlite", file+"?_pragma=journal_mode(wal)&_pragma=synchronous(normal)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	ctx, stop := context.WithCancel(context.Background())
	q := &Queue{db: db, wake: make(chan struct{}, 1), stop: stop, stopped: make(chan error, 1)}
	go func() {
		q.stopped <- q.run(ctx, work)
		close(q.stopped)
	}()
	return q, nil
}

// Close waits for the job that is running, if any, and closes the database.
func (q *Queue) Close() error {
	q.stop()
	return errors.Join(<-q.stopped, q.db.Close())
}

func (q *Queue) run(ctx context.Context, work func(Job) error) error {
	for ctx.Err() == nil {
		err := q.runNext(work)
		if errors.Is(err, sql.ErrNoRows) {
			select {
			case <-q.wake:
			case <-ctx.Done():
			}
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) runNext(work func(Job) error) error {
	var job Job
	err := q.db.QueryRow(`
		UPDATE jobs SET status = 'Running'
		WHERE id = (SELECT id FROM jobs, settings WHERE status = 'Queued' AND NOT paused ORDER BY place)
		RETURNING id, task, status`).Scan(&job.ID, &job.Task, &job.Status)
	if err != nil {
		return err
	}
	status := "Done"
	if work(job) != nil {
		status = "Failed"
	}
	_, err = q.db.Exec(`UPDATE jobs SET status = ? WHERE id = ?`, status, job.ID)
	return err
}

// change runs a statement that must affect a row, and wakes the worker.
func (q *Queue) change(ctx context.Context, statement string, args ...any) error {
	result, err := q.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
	rows, err := result.RowsAffected()
	if err != nil || rows > 0 {
		return err
	}
	return ErrConflict
}

// Submit puts a new job at the back of the queue.
func (q *Queue) Submit(ctx context.Context, task string) (ID, error) {
	id := ID(rand.Text())
	return id, q.change(ctx, `INSERT INTO jobs VALUES (?, ?, 'Queued', `+lastPlace+`)`, id, task)
}

// Cancel withdraws a job that is still queued.
func (q *Queue) Cancel(ctx context.Context, id ID) error {
	return q.change(ctx, `UPDATE jobs SET status = 'Cancelled' WHERE id = ? AND status = 'Queued'`, id)
}

// Retry puts a failed or cancelled job at the back of the queue.
func (q *Queue) Retry(ctx context.Context, id ID) error {
	return q.change(ctx, `
		UPDATE jobs SET status = 'Queued', place = `+lastPlace+`
		WHERE id = ? AND status IN ('Failed', 'Cancelled')`, id)
}

// SetPaused keeps the worker from starting jobs, or lets it go on.
func (q *Queue) SetPaused(ctx context.Context, paused bool) error {
	return q.change(ctx, `UPDATE settings SET paused = ?`, paused)
}

// Overview is the state of a queue.
type Overview struct {
	Paused bool `json:"paused"`
	// Jobs are in the order in which they were last queued.
	Jobs []Job `json:"jobs"`
}

// Overview returns the state of the queue.
func (q *Queue) Overview(ctx context.Context) (o Overview, err error) {
	if err := q.db.QueryRowContext(ctx, `SELECT paused FROM settings`).Scan(&o.Paused); err != nil {
		return o, err
	}
	rows, err := q.db.QueryContext(ctx, `SELECT id, task, status FROM jobs ORDER BY place`)
	if err != nil {
		return o, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var job Job
		if err := rows.Scan(&job.ID, &job.Task, &job.Status); err != nil {
			return o, err
		}
		o.Jobs = append(o.Jobs, job)
	}
	return o, rows.Err()
}
