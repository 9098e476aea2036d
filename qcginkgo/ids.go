package qcginkgo

import (
	"github.com/onsi/ginkgo/v2"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/model"
)

// IDs pairs the spec's names for things, of type S, with the ids of type R that
// the application chooses for them. It is safe for concurrent use.
type IDs[S, R comparable] struct{ pairs *model.IDs[S, R] }

// GeneratedIDs declares a one-to-one mapping that is empty at the start of each
// trace, and that handlers fill with [IDs.Bind].
//
// If R is a named type, such as jobs.ID, it is translated wherever it stands: a
// parameter of that type receives the real id for its pick, and in a state or a
// result it is compared as the spec's name. An id that was never bound differs
// from every name. For a plain string or int, call [IDs.Real] and [IDs.Spec].
func GeneratedIDs[S, R comparable]() *IDs[S, R] {
	c := called("GeneratedIDs")
	pairs, err := model.DeclareIDs[S, R](c.container().scope, c.Call)
	c.check(err)
	return &IDs[S, R]{pairs}
}

// Bind records that the application calls name id. It fails the step if either
// is already paired with another.
func (ids *IDs[S, R]) Bind(name S, id R) { failStepOn(ids.pairs.Bind(name, id)) }

// Forget ends the pairing of name, so that it and its id can be used again.
func (ids *IDs[S, R]) Forget(name S) { ids.pairs.Forget(name) }

// Real returns the application's id for name. It fails the step if there is none.
func (ids *IDs[S, R]) Real(name S) R {
	id, err := ids.pairs.Real(name)
	failStepOn(err)
	return id
}

// Spec returns the spec's name for id. It fails the step if there is none.
func (ids *IDs[S, R]) Spec(id R) S {
	name, err := ids.pairs.Spec(id)
	failStepOn(err)
	return name
}

// failStepOn fails like an assertion, at the line that called the method that calls it.
func failStepOn(err error) {
	if err != nil {
		ginkgo.Fail(err.Error(), 2)
	}
}
