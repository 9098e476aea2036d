package core

import (
	"errors"
	"fmt"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// The ways in which a driver and a trace can fail to fit, for [errors.Is].
var (
	ErrNoInit          = errors.New("no Init")
	ErrDuplicate       = errors.New("duplicate")
	ErrTrace           = errors.New("unusable trace")
	ErrNoActions       = errors.New("no action names")
	ErrAnonymousAction = errors.New("anonymous action")
	ErrUnknownAction   = errors.New("unknown action")
	ErrPick            = errors.New("bad pick")
	ErrMissingState    = errors.New("missing state")
	ErrRead            = errors.New("failed read")
	ErrIncomparable    = errors.New("cannot compare")
	ErrStopped         = errors.New("stopped")
	ErrPath            = itf.ErrPath
	ErrCollision       = itf.ErrAmbiguous
)

// StepError is a broken set-up that showed at one step.
type StepError struct {
	Step int
	// Reader is the At of the reader that is at fault, if one is.
	Reader string
	Err    error
}

func (e *StepError) Error() string { return fmt.Sprintf("step %d: %v", e.Step, e.Err) }

func (e *StepError) Unwrap() error { return e.Err }

func lastSegment(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

func list(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// declaredAt ends a message about two declarations with their places, if known.
func declaredAt(first, second string) string {
	if first == "" || second == "" {
		return ""
	}
	return fmt.Sprintf(", at %s and %s", first, second)
}
