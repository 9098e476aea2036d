package qcginkgo

import (
	"cmp"
	"errors"
	"strconv"

	gomegatypes "github.com/onsi/gomega/types"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// comparer is a core.Comparer that still needs its model's codec.
type comparer func(codec *itf.Codec, want itf.Value, got any) (string, error)

func (c comparer) with(codec *itf.Codec) core.Comparer {
	if c == nil {
		return nil
	}
	return func(want itf.Value, got any) (string, error) { return c(codec, want, got) }
}

// insteadOfValue is the error of a handler that otherwise returns a value.
type insteadOfValue struct{ err error }

func acceptsAnything(m gomegatypes.GomegaMatcher) (accepts bool) {
	defer func() { _ = recover() }() // a matcher that insists on its type does not
	accepts, err := m.Match(struct{ unrelated bool }{true})
	return accepts && err == nil
}

func comparing[T any](matcher func(want T) gomegatypes.GomegaMatcher) comparer {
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
			if got = instead.err; acceptsAnything(matcher(want)) {
				return "the error " + strconv.Quote(instead.err.Error()) + ", which only a matcher of errors such as MatchError can expect", nil
			}
		}
		switch ok, err := m.Match(got); {
		case err != nil:
			return "the matcher refuses it: " + err.Error(), nil
		case !ok:
			return cmp.Or(m.FailureMessage(got), "the matcher fails"), nil
		}
		return "", nil
	}
}
