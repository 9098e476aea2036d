package jobqueue

import (
	"encoding/json"
	"errors"
	"net/http"
)

// Handler serves the queue's methods, with results as JSON.
func (q *Queue) Handler() http.Handler {
	mux := http.NewServeMux()
	route := func(pattern string, do func(*http.Request) (any, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			result, err := do(r)
			switch {
			case errors.Is(err, ErrConflict):
				http.Error(w, err.Error(), http.StatusConflict)
			case err != nil:
				http.Error(w, err.Error(), http.StatusInternalServerError)
			default:
				w.Header().Set("Content-Type", "application/json")
				_ = json.NewEncoder(w).Encode(result) // it fails only if the client has gone
			}
		})
	}
	id := func(r *http.Request) ID { return ID(r.PathValue("id")) }

	route("GET /jobs", func(r *http.Request) (any, error) { return q.Overview(r.Context()) })
	route("POST /jobs", func(r *http.Request) (any, error) { return q.Submit(r.Context(), r.FormValue("task")) })
	route("POST /jobs/{id}/cancel", func(r *http.Request) (any, error) { return nil, q.Cancel(r.Context(), id(r)) })
	route("POST /jobs/{id}/retry", func(r *http.Request) (any, error) { return nil, q.Retry(r.Context(), id(r)) })
	route("POST /pause", func(r *http.Request) (any, error) { return nil, q.SetPaused(r.Context(), true) })
	route("POST /resume", func(r *http.Request) (any, error) { return nil, q.SetPaused(r.Context(), false) })
	return mux
}
