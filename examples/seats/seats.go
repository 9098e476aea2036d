// Package seats is the box office of a small hall.
package seats

import (
	"log/slog"
	"sync"
)

// Office books seats, which are numbered from 1. It is safe for concurrent use, and
// logs under its lock, so that the log has the order in which things happened.
type Office struct {
	log   *slog.Logger
	seats int

	lock    sync.Mutex
	holders map[int]string
}

// Open returns the office of an empty hall.
func Open(seats int, log *slog.Logger) *Office {
	log.Info("doors open", "seats", seats)
	return &Office{log: log, seats: seats, holders: map[int]string{}}
}

// Book gives a guest a free seat, if there is one.
func (o *Office) Book(guest string) (seat int, ok bool) {
	o.lock.Lock()
	defer o.lock.Unlock()
	for seat := 1; seat <= o.seats; seat++ {
		if _, taken := o.holders[seat]; !taken {
			o.holders[seat] = guest
			o.record("book", "guest", guest, "seat", seat)
			return seat, true
		}
	}
	o.record("turnAway", "guest", guest)
	return 0, false
}

// Cancel frees a seat, if it is the guest's.
func (o *Office) Cancel(guest string, seat int) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.holders[seat] != guest {
		o.log.Warn("not this guest's seat", "guest", guest, "seat", seat)
		return
	}
	delete(o.holders, seat)
	o.record("cancel", "guest", guest, "seat", seat)
}

func (o *Office) record(action string, args ...any) {
	o.log.Info("step", "action", action, slog.Group("args", args...), slog.Group("state", "holders", o.holders))
}
