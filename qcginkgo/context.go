package qcginkgo

import (
	"context"
	"reflect"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// specContexts lets a handler or a reader take a SpecContext.
var specContexts = model.HostContext{
	Type: reflect.TypeFor[ginkgo.SpecContext](),
	From: func(ctx context.Context) context.Context { return asSpecContext(ctx) },
}

// asSpecContext returns a SpecContext with the lifetime of ctx, which is the
// spec's own or derives from it.
func asSpecContext(ctx context.Context) ginkgo.SpecContext {
	if own, ok := ctx.(ginkgo.SpecContext); ok {
		return own
	}
	own, _ := ctx.Value("GINKGO_SPEC_CONTEXT").(ginkgo.SpecContext)
	return specContext{own, ctx}
}

type specContext struct {
	ginkgo.SpecContext
	live context.Context
}

func (c specContext) Deadline() (time.Time, bool) { return c.live.Deadline() }
func (c specContext) Done() <-chan struct{}       { return c.live.Done() }
func (c specContext) Err() error                  { return c.live.Err() }
func (c specContext) Value(key any) any           { return c.live.Value(key) }
