package core

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// Cause describes a failure in one line, without what varies from trace to
// trace, so that the failures of one bug have the same. It is "" for a pass.
func (r Result) Cause() string {
	if r.Err != nil {
		return setUpCause(r.Err)
	}
	d := r.Divergence
	if d == nil {
		return ""
	}
	if assertion, ok := errors.AsType[*Assertion](d.Err); ok {
		return "the assertion at " + assertion.At + " fails"
	}
	if errors.As(d.Err, new(*Aftermath)) {
		return firstLine(d.Err)
	}
	if d.Step >= len(r.Steps) {
		return "a failure before the first step"
	}
	action := cmp.Or(r.Steps[d.Step].Action, "a step that calls nothing")
	if d.Forbidden != nil {
		action = "a forbidden " + d.Forbidden.Action
	}
	if errors.Is(d.Err, ErrAccepted) || errors.Is(d.Err, ErrWrongError) {
		return action + " is " + firstLine(d.Err)
	}
	if errors.As(d.Err, new(*ForbiddenChoice)) {
		return action + " makes a choice that the spec forbids"
	}
	if d.Err != nil {
		return cmp.Or(d.In, action) + " fails: " + withoutParticulars(firstLine(d.Err))
	}
	var anyElement itf.Path
	for _, segment := range d.Differences[0].Path {
		anyElement = append(anyElement, itf.Segment{Name: segment.Name})
	}
	return fmt.Sprintf("%s differs after %s", anyElement, action)
}

// setUpCause is what an error says is wrong, without the advice that follows a semicolon.
func setUpCause(err error) string {
	if at, ok := errors.AsType[*StepError](err); ok {
		err = at.Err
	}
	fault, _, _ := strings.Cut(firstLine(err), "; ")
	if errors.Is(err, ErrUnknownAction) {
		return fault // the action's name tells one cause from another
	}
	return withoutParticulars(fault)
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	return line
}

// particular matches what differs between the errors of one bug. Its group matches what
// only looks so: the name of a Go type, a struct tag or a line of source.
var particular = regexp.MustCompile(strings.Join([]string{
	`(\b(?:u?int|float|complex)\d+\b|quint:"[^"]*"|\.go:\d+)`,
	`"[^"]*"`,
	`(?i:\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)`, // a UUID
	`0x[0-9a-f]+|\b[0-9a-f]{7,}\b|\b[0-9A-Z]{16,}\b`,       // an address, a hash or a random id
	`-?(?:\d+(?:\.\d+)?(?:ns|µs|ms|s|m|h))+\b`,             // a duration
	`-?\d+(?:\.\d+)?`,
}, "|"))

// blanks matches a list of particulars, whose length differs too.
var blanks = regexp.MustCompile(`\b_(?:,? _)+\b`)

func withoutParticulars(text string) string {
	text = particular.ReplaceAllStringFunc(text, func(match string) string {
		return cmp.Or(particular.FindStringSubmatch(match)[1], "_")
	})
	return blanks.ReplaceAllString(text, "_")
}
