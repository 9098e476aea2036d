package model

import (
	"context"
	"fmt"
	"reflect"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/source"
)

// Location is a line of the user's Go source.
type Location struct {
	File string
	Line int
}

func (l Location) String() string { return source.Display(l.File, l.Line) }

// Call is a user's call of one of the DSL's functions, or an annotation.
type Call struct {
	Name string
	At   Location
}

// Mistake is an error that lies elsewhere than at the call that found it.
type Mistake struct {
	Call Call
	Err  error
}

func (m *Mistake) Error() string { return m.Err.Error() }

// HostContext is the test framework's own type of context, which a handler or a
// reader may take in place of a context.Context.
type HostContext struct {
	Type reflect.Type
	From func(context.Context) context.Context
}

// Scope is a container, and what was declared directly in it. The zero Scope is
// an outermost one.
type Scope struct {
	Parent  *Scope
	Context HostContext

	declarations []*declaration
}

// declaration is one part of a driver.
type declaration struct {
	// what is the same for two declarations if they exclude each other, and
	// empty if none is excluded.
	what      string
	action    string // the name of an action's handler
	call      Call
	annotated bool
	add       func(*Driver)
}

// IsWithin reports whether s is outer, or is nested in it.
func (s *Scope) IsWithin(outer *Scope) bool {
	return s != nil && (s == outer || s.Parent.IsWithin(outer))
}

// FirstCall returns the first declaration that was made directly in the scope.
func (s *Scope) FirstCall() (Call, bool) {
	if len(s.declarations) == 0 {
		return Call{}, false
	}
	return s.declarations[0].call, true
}

func (s *Scope) declare(d *declaration) error {
	for _, other := range s.declarations {
		if d.what == "" || other.what != d.what || other.annotated != d.annotated {
			continue
		}
		advice := "Remove one, or override it in a nested container."
		if d.annotated && d.call.At == other.call.At {
			advice = `If its type is reached twice, scan it once, or tag one of the fields that hold it "-".`
		} else if d.annotated {
			advice = "Remove one, or give it another prefix and scan that with ScanPrefix."
		}
		return fmt.Errorf("%s is declared twice, at %s and at %s. %s", d.what, other.call.At, d.call.At, advice)
	}
	s.declarations = append(s.declarations, d)
	return nil
}
