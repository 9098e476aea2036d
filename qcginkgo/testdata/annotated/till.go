// Package annotated is an application with annotations, for the tests of Scan.
package annotated

import (
	"context"
	"errors"
	"sync"
)

// Till holds cash.
type Till struct {
	sync.Mutex
	cash  int `quint:"cash" audit:"total"`
	stats struct {
		opened, closed int
		sales          int `json:"sales" quint:"sales"`
	}
	refused int
	Bug     string
}

// Open empties the till but for a float.
//
//quint:init picks=float
//audit:init picks=_
func (t *Till) Open(cash int) { t.cash, t.stats.sales, t.refused = cash, 0, 0 }

// Close fails if the drawer is stuck.
//
//quint:halt
func (t *Till) Close(ctx context.Context) error {
	if t.Bug == "stuck" {
		return errors.New("the drawer is stuck")
	}
	return ctx.Err()
}

// Sell takes money, and returns the number of the sale.
//
//quint:action sell,tip
//audit:action add picks=by
func (t *Till) Sell(amount int) int {
	t.cash += amount
	if t.Bug == "short" {
		t.cash--
	}
	if t.Bug != "uncounted" {
		t.stats.sales++
	}
	return t.stats.sales
}

// Refund gives money back, and returns what is left.
//
//quint:action refund picks=amount returns=left
//quint:action decline picks=amount want=error
func (t *Till) Refund(_ context.Context, n int) (int, error) {
	if n > t.cash && t.Bug != "generous" || t.Bug == "mean" {
		t.refused++
		return 0, errors.New("not enough cash")
	}
	t.cash -= n
	if t.Bug == "boastful" {
		return 100, nil
	}
	return t.cash, nil
}

// Refused counts the refunds that were declined.
//
//quint:state refused
func (t *Till) Refused() int {
	if t.Bug == "forgetful" {
		return 0
	}
	return t.refused
}
