package core_test

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

func TestCauseLeavesAdviceAndNamesAlone(t *testing.T) {
	for text, cause := range map[string]string{
		`cannot compare: x["a"] is a []uint8; tag it, as in quint:"x"`: `cannot compare: x[_] is a []uint8`,
		`job-12 lacks the tag quint:"id"`:                              `job_ lacks the tag quint:"id"`,
	} {
		NewWithT(t).Expect(core.Result{Err: errors.New(text)}.Cause()).To(Equal(cause))
	}
}
