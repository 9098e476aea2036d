package quintexec

import (
	"context"
	"errors"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
)

// ErrUnsteerable is the kind of [Error] for a spec that Quint can run only as it is written.
var ErrUnsteerable = errors.New("cannot steer")

func (s *session) unsteerable(reason error) *Error {
	why := strings.TrimPrefix(reason.Error(), derive.ErrUnsupported.Error()+": ")
	return errorf(ErrUnsteerable, "%s: %s", s.File, why)
}

// derivedFailure explains a failed run of a derived spec in terms of the user's.
func (s *session) derivedFailure(ctx context.Context, o *outcome, module *derive.Module) error {
	switch {
	case o.raw != nil && o.exit.Code == 0:
		e := errorf(ErrUnsteerable,
			"Quint cannot write a state of %s; keep Int and Nat out of its variables and arguments", s.File)
		e.Output = o.exit.Output
		return e
	case o.raw != nil && o.Status != "error" && len(o.Errors) > 0:
		return errorf(ErrUnsteerable, "Quint rejects the spec that was derived from %s: %s",
			s.File, excerpt(o.Errors[0].Explanation))
	}
	places, err := s.places(ctx)
	if err != nil {
		return err
	}
	for i, c := range o.Errors {
		o.Errors[i].Explanation, o.Errors[i].Locs = module.Reword(c.Explanation), nil
		if len(c.Locs) == 0 {
			continue
		}
		at, found := places[module.Origin(c.Locs[0].Start.Line, c.Locs[0].Start.Col)]
		if found {
			c.Locs[0].Source, c.Locs[0].Start.Line, c.Locs[0].Start.Col = at.file, at.Line, at.Col
			o.Errors[i].Locs = c.Locs[:1]
		}
	}
	err = s.failure(o)
	if e, ok := errors.AsType[*Error](err); ok {
		e.Command = "" // its file is gone
	}
	return err
}
