package qcginkgo

import (
	"cmp"
	"errors"
	"regexp"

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

// address is what Gomega prints of a pointer, and would differ from run to run.
var address = regexp.MustCompile(` \| 0x[0-9a-f]+>`)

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
		switch ok, err := m.Match(got); {
		case err != nil:
			return "the matcher refuses it: " + address.ReplaceAllString(err.Error(), ">"), nil
		case !ok:
			return cmp.Or(address.ReplaceAllString(m.FailureMessage(got), ">"), "the matcher fails"), nil
		}
		return "", nil
	}
}
