package check

import (
	"errors"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

// withCalls tells a request for traces with calls from the same request for plain ones.
type withCalls struct{ request any }

// fallBack answers an error in getting calls. If the spec cannot be steered, it
// returns the trace with Quint's own labels, and has the summary say why.
func fallBack(refusal error, labelled func() (*Trace, error)) (*Trace, error) {
	if !errors.Is(refusal, quintexec.ErrUnsteerable) {
		return nil, refusal
	}
	trace, err := labelled()
	if err != nil {
		return nil, err
	}
	text := "steps go by Quint's own labels and picks; " + headline(refusal.Error())
	trace.Summary = append(trace.Summary, report.Row{Label: "no calls", Text: text})
	return trace, nil
}
