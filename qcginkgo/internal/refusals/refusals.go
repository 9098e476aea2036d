// Package refusals has Quint add forbidden calls to a batch, for suites and for the command.
package refusals

import (
	"context"
	"fmt"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/search"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// layout changes whenever the same batch would get other calls.
const layout = 2

// Add returns a steered batch with forbidden calls of some actions, or as it is if there are none.
func Add(ctx context.Context, batch *quintexec.Batch, actions []search.Refusable) (*quintexec.Batch, error) {
	if len(actions) == 0 {
		return batch, nil
	}
	add := func(ctx context.Context, st *quintexec.Steerer, traces []*itf.Trace) error {
		return search.AddRefusals(ctx, st, traces, actions, st.Numbers())
	}
	return batch.Revised(ctx, quintexec.Revision{Name: fmt.Sprintf("refusals %d %#v", layout, actions), Revise: add})
}
