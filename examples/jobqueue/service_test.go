package jobqueue_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/jobqueue"
)

// service runs a queue on the loopback interface, and is its client.
type service struct {
	file   string
	launch launcher
	server *httptest.Server
	close  func() error

	lock sync.Mutex
	ran  []jobqueue.ID
}

// launcher opens a queue, and returns its handler and the function that closes it.
type launcher func(file string, work func(jobqueue.Job) error) (http.Handler, func() error, error)

func launch(file string, work func(jobqueue.Job) error) (http.Handler, func() error, error) {
	q, err := jobqueue.Open(file, work)
	if err != nil {
		return nil, nil, err
	}
	return q.Handler(), q.Close, nil
}

func (s *service) start() error {
	handler, closeQueue, err := s.launch(s.file, s.work)
	if err == nil {
		s.server, s.close = httptest.NewServer(handler), closeQueue
	}
	return err
}

func (s *service) stop() error {
	s.server.Close()
	return s.close()
}

func (s *service) work(job jobqueue.Job) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.ran = append(s.ran, job.ID)
	if job.Task == "divide by zero" {
		return errors.New("division by zero")
	}
	return nil
}

// history returns the jobs that the worker has started, in order.
func (s *service) history() []jobqueue.ID {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.ran)
}

// call makes a request and decodes its result. Any status but 200 is an error.
func (s *service) call(ctx context.Context, method, path string, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, s.server.URL+path, nil)
	if err != nil {
		return err
	}
	response, err := s.server.Client().Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.NewDecoder(response.Body).Decode(result)
}

func (s *service) post(ctx context.Context, path string) error {
	return s.call(ctx, http.MethodPost, path, new(any))
}
