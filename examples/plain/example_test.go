package plain_test

import (
	"context"
	"fmt"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/matchers"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// Quint makes traces, and a core.Driver replays each against the application.
func Example_generated() {
	ctx := context.Background()
	var quint quintexec.Runner
	spec := quintexec.Spec{File: "testdata/sessions.qnt"}
	batch, err := quint.Simulate(ctx, quintexec.Simulation{Spec: spec, Seed: 1, Traces: 3})
	if err != nil {
		panic(err)
	}
	for i := range batch.Len() {
		data, err := batch.Read(ctx, i)
		if err != nil {
			panic(err)
		}
		trace, err := itf.Parse(data)
		if err != nil {
			panic(err)
		}
		conforms, err := matchers.ConformTo(trace).Match(driver(healthy))
		fmt.Println(len(trace.States), "states, conforms:", conforms, err)
	}
	// Output:
	// 21 states, conforms: true <nil>
	// 21 states, conforms: true <nil>
	// 21 states, conforms: true <nil>
}

// A committed trace needs no Quint. Here the application's Logout does nothing.
func Example_divergence() {
	trace, err := itf.ReadFile("testdata/traces/untimed.itf.json")
	if err != nil {
		panic(err)
	}
	buggy := driver(func(limit time.Duration) sessions { return staysLoggedIn{healthy(limit)} })
	conform := matchers.ConformTo(trace)
	if ok, err := conform.Match(buggy); err != nil {
		panic(err)
	} else if !ok {
		fmt.Println(conform.FailureMessage(buggy))
	}
	// Output:
	// the application diverged from sessions.qnt at step 4 of 8
	//
	//   users   spec lacks "ben"   app has it
	//
	//     0  init
	//     1  login(user: "ada")
	//     2  visit(user: "ben")
	//     3  login(user: "ben")
	//   > 4  logout(user: "ben")
}
