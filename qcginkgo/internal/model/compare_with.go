package model

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Comparer is a [core.Comparer] that still needs its model's codec.
type Comparer func(codec *itf.Codec, want itf.Value, got any) (string, error)

func (c Comparer) with(codec *itf.Codec) core.Comparer {
	if c == nil {
		return nil
	}
	return func(want itf.Value, got any) (string, error) { return c(codec, want, got) }
}

// insteadOfValue is the error of a handler that otherwise returns a value.
type insteadOfValue struct{ err error }

// Comparing judges with the matcher that the user makes from the spec's value.
func Comparing[T any](matcher func(want T) types.GomegaMatcher) Comparer {
	return func(codec *itf.Codec, value itf.Value, got any) (string, error) {
		var want T
		if err := codec.Unmarshal(value, &want); err != nil {
			return "", err
		}
		m := matcher(want)
		if m == nil {
			return "", errors.New("CompareWith returned no matcher")
		}
		if instead, ok := got.(insteadOfValue); ok {
			// A matcher such as Not(BeZero()) is about the value, and must not excuse an error.
			if acceptsAnything(matcher(want)) {
				const complaint = "the error %q, which only a matcher of errors such as MatchError can expect"
				return fmt.Sprintf(complaint, instead.err.Error()), nil
			}
			got = instead.err
		}
		return complaint(m, got), nil
	}
}

// complaint returns what a matcher has against a value, or "".
func complaint(m types.GomegaMatcher, got any) string {
	matches, err := m.Match(got)
	switch {
	case err != nil:
		return "the matcher refuses it: " + err.Error()
	case !matches:
		return cmp.Or(m.FailureMessage(got), "the matcher fails")
	}
	return ""
}

// acceptsAnything tries a matcher on a value of a type that no user has.
func acceptsAnything(m types.GomegaMatcher) (accepts bool) {
	defer func() { _ = recover() }() // a panic is a refusal
	accepts, err := m.Match(struct{ unrelated bool }{true})
	return accepts && err == nil
}
