package itf

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Trace is one execution of a spec.
type Trace struct {
	States []State
	// Params names the constants that Apalache records. They stand among the
	// variables of every state.
	Params []string
	// Loop is the index of the state where a lasso starts, or -1.
	Loop int
	// Source and Status are the spec's file and the run's outcome, if recorded.
	Source, Status string
	// HasCalls is set for a trace of format 2, whose states say which calls led to them.
	HasCalls bool
}

// Hash returns a number that traces with the same states, actions, picks, arguments and refusals share.
func (t *Trace) Hash() uint64 {
	var h uint64
	for _, s := range t.States {
		h = mix(mix(h, s.Vars.Hash()), mix(s.Action.Hash(), s.Picks.fields.Hash()))
		for c := range AllCalls(s.Calls) {
			h = mixArgs(h, c.Args)
		}
		for _, c := range s.Refused {
			h = mixArgs(mix(h, NewStr(c.Name).Hash()), c.Args)
		}
	}
	return h
}

func mixArgs(h uint64, args []Named) uint64 {
	for _, arg := range args {
		h = mix(h, arg.Value.Hash())
	}
	return h
}

// State is the spec's variables at one point of a trace, and how it got there.
type State struct {
	// Vars is a Record of the variables, under their full names.
	Vars Value
	// Action is the Str that --mbt recorded, or Absent.
	Action Value
	// Picks are the nondet choices that --mbt recorded.
	Picks Picks
	// Codec, if not nil, is what Decode uses. A handler's step has its driver's.
	Codec *Codec

	// Calls are the outermost ones that led to the state, if the trace [Trace.HasCalls].
	Calls []Call
	// Route is the decisions of the step that starts with this state's calls.
	Route []Choice
	// Refused are calls that the spec forbids in this state.
	Refused []Call
}

// Errors in looking up a name or a path.
var (
	// ErrPath marks a path that is malformed or finds nothing.
	ErrPath = errors.New("bad path")
	// ErrAmbiguous marks a name that fits more than one variable.
	ErrAmbiguous = errors.New("name collision")
)

// Resolve returns the full name of the one variable that is called name, or
// whose qualified name ends in it.
func (s State) Resolve(name string) (string, error) {
	if s.Vars.Field(name).n != nil {
		return name, nil
	}
	var fits []string
	for full := range s.Vars.Fields() {
		if NameFits(name, full) {
			fits = append(fits, full)
		}
	}
	switch len(fits) {
	case 1:
		return fits[0], nil
	case 0:
		var names []string
		for full := range s.Vars.Fields() {
			names = append(names, s.ShortName(full))
		}
		return "", fmt.Errorf("%w: there is no variable %s; the trace has %s",
			ErrPath, quoteName(name), listNames(names))
	}
	return "", fmt.Errorf("%w: %s fits %s; use a longer suffix, such as %s",
		ErrAmbiguous, quoteName(name), listNames(fits), s.ShortName(fits[0]))
}

// ShortName returns the shortest suffix of a variable's name that fits no other.
func (s State) ShortName(full string) string {
	for end := len(full); ; {
		end = strings.LastIndex(full[:end], "::")
		if end < 0 {
			return full
		}
		fits := 0
		for name := range s.Vars.Fields() {
			if NameFits(full[end+2:], name) {
				fits++
			}
		}
		if fits == 1 {
			return full[end+2:]
		}
	}
}

// Lookup returns the value at a path that starts with a variable's name. The
// error for a path that finds nothing shows what is there.
func (s State) Lookup(path Path) (Value, error) {
	if len(path) == 0 {
		return s.Vars, nil
	}
	full, err := s.Resolve(path[0].Name)
	if err != nil {
		return Value{}, err
	}
	v := s.Vars.Field(full)
	for i, segment := range path[1:] {
		child := v.Child(segment)
		if child.n == nil {
			return Value{}, fmt.Errorf("%w: %s finds nothing, because %s is %s",
				ErrPath, path, path[:i+1], v.Describe())
		}
		v = child
	}
	return v, nil
}

// Decode unmarshals the value at a path, such as `nodes["n1"].log`, into target.
func (s State) Decode(path string, target any, variants ...any) error {
	p, err := ParsePath(path)
	if err != nil {
		return err
	}
	v, err := s.Lookup(p)
	if err != nil {
		return err
	}
	return Under(s.CodecWith(variants...).Unmarshal(v, target), p...)
}

// CodecWith returns a copy of the state's codec, or a new one, with more variants.
func (s State) CodecWith(variants ...any) *Codec {
	var c Codec
	if s.Codec != nil {
		c = *s.Codec
	}
	c.Variants = slices.Concat(variants, c.Variants)
	return &c
}
