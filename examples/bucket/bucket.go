// Package bucket limits a rate on a clock that its owner advances, as a game or
// a simulation does.
package bucket

import (
	"errors"
	"math"
	"time"

	"golang.org/x/time/rate"
)

// The ways in which a request is refused.
var (
	ErrEmpty   = errors.New("not enough tokens")
	ErrTooMany = errors.New("more tokens than the bucket holds")
)

// Bucket is a token bucket. Call Reset before using it.
type Bucket struct {
	limiter *rate.Limiter
	ticks   int `quint:"now"`
}

// now is the time that the limiter is told, at one second a tick.
func (b *Bucket) now() time.Time { return time.Unix(int64(b.ticks), 0) }

// Reset starts over at tick 0, with a full bucket.
//
//quint:init
func (b *Bucket) Reset(refill, burst int) {
	*b = Bucket{limiter: rate.NewLimiter(rate.Limit(refill), burst)}
}

// Advance moves the clock on.
//
//quint:action advance
func (b *Bucket) Advance(ticks int) { b.ticks += ticks }

// Take removes n tokens, or none if there are fewer.
//
//quint:action take
//quint:action refuse want=error
func (b *Bucket) Take(n int) error {
	if !b.limiter.AllowN(b.now(), n) {
		return ErrEmpty
	}
	return nil
}

// Borrow removes n tokens even if that leaves a debt, and returns the number of
// ticks that pay it off.
//
//quint:action borrow returns=delay
//quint:action borrowTooMany want=error
func (b *Bucket) Borrow(n int) (ticks int, err error) {
	r := b.limiter.ReserveN(b.now(), n)
	if !r.OK() {
		return 0, ErrTooMany
	}
	return int(math.Ceil(r.DelayFrom(b.now()).Seconds())), nil
}

// SetRate changes how many tokens each tick adds from now on.
//
//quint:action setRate picks=refill
func (b *Bucket) SetRate(perTick int) { b.limiter.SetLimitAt(b.now(), rate.Limit(perTick)) }

// Rate returns how many tokens each tick adds.
//
//quint:state rate
func (b *Bucket) Rate() int { return int(b.limiter.Limit()) }

// Capacity returns how many tokens a full bucket holds.
//
//quint:state capacity
func (b *Bucket) Capacity() int { return b.limiter.Burst() }

// Tokens returns how many tokens there are. A debt is negative.
//
//quint:state tokens
func (b *Bucket) Tokens() int { return int(b.limiter.TokensAt(b.now())) }
