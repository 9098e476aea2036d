package core_test

import (
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

var _ = DescribeTable("the cause of a handler's error leaves out", func(want string, texts ...string) {
	for _, text := range texts {
		result := core.Result{Steps: []core.Step{{Action: "go"}}, Divergence: &core.Divergence{Err: errors.New(text)}}
		Expect(result.Cause()).To(Equal("go fails: " + want))
	}
},
	Entry("a UUID", "no job _",
		"no job 3f2b8c1e-aaaa-4d5e-9f00-0123456789ab", "no job DEADBEEF-1111-4222-8333-ABCDEFABCDEF"),
	Entry("a hash", "bad block _", "bad block 9fceb02", "bad block a1b2c3d4e5f6a7b8"),
	Entry("a random id", "lease _ is gone", "lease 01ARZ3NDEKTSV4RRFFQ69G5FAV is gone", "lease 7 is gone"),
	Entry("a duration", "late by _", "late by 1.5ms", "late by 300µs", "late by 1m30s"),
	Entry("the length of a list", "out of order: [_]", "out of order: [2 1]", `out of order: ["c", "a", "b"]`),
	Entry("no word or type", "a faded uint8 is bad", "a faded uint8 is bad"),
)
