package plain_test

import (
	"context"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/plain"
)

// sessions is what the driver uses of plain.Sessions, which its twins have too.
type sessions interface {
	Login(user string)
	Visit(user string) bool
	Logout(user string)
	Users() []string
	Close()
}

func healthy(limit time.Duration) sessions { return plain.New(limit) }

// driver connects testdata/sessions.qnt to the sessions that start returns.
func driver(start func(limit time.Duration) sessions) *core.Driver {
	var s sessions
	return &core.Driver{
		Init: do(func() { s = start(3 * time.Minute) }),
		Halt: do(func() { s.Close() }),
		Actions: []core.Handler{
			{Name: "login", Do: withUser(func(user string) any { s.Login(user); return nil })},
			{Name: "logout", Do: withUser(func(user string) any { s.Logout(user); return nil })},
			{Name: "visit", Do: withUser(func(user string) any { return s.Visit(user) }), Returns: "admitted"},
		},
		Readers: []core.Reader{
			{Path: "users", Read: func(context.Context) (any, error) { return s.Users(), nil }},
		},
		Ignore: []string{"idle"},
	}
}

func do(fn func()) core.Handler {
	return core.Handler{Do: func(context.Context, core.Step) (any, error) {
		fn()
		return nil, nil
	}}
}

func withUser(fn func(user string) any) func(context.Context, core.Step) (any, error) {
	return func(_ context.Context, step core.Step) (any, error) {
		var user string
		if err := step.Pick("user", &user); err != nil {
			return nil, err
		}
		return fn(user), nil
	}
}
