package itf

import (
	"fmt"
	"reflect"
)

// Marshaler is a Go type that gives its own spec value.
type Marshaler interface {
	MarshalITF() (Value, error)
}

// Unmarshaler is a Go type that sets itself from a spec value.
type Unmarshaler interface {
	UnmarshalITF(v Value) error
}

// Codec holds what [Marshal] and [Unmarshal] cannot learn from Go types alone.
// The zero Codec is ready to use.
type Codec struct {
	// Variants are the Go values that tags decode to: a value of each type that
	// is named as a tag, and each constant whose String method returns one.
	Variants []any
	// Translations replace the usual treatment of some Go types.
	Translations []Translation

	names *catalog // from NameFields and NameTags
}

// Translation converts between a Go type and what the spec has in its place.
type Translation struct {
	// Type is a named type.
	Type reflect.Type
	// ToSpec is given a value of Type, and returns the Go value to marshal instead.
	ToSpec func(x any) (any, error)
	// FromSpec returns the value of Type that v stands for.
	FromSpec func(v Value) (any, error)
}

func (c *Codec) translation(t reflect.Type) *Translation {
	for i := range c.Translations {
		if c.Translations[i].Type == t {
			return &c.Translations[i]
		}
	}
	return nil
}

// ValueError says where and why a Go value cannot stand for a spec value.
type ValueError struct {
	Path Path
	Err  error
	// Maskable is set if the Go value has no counterpart for the part at Path,
	// so that leaving that part out of a comparison would avoid the error.
	Maskable bool
}

func (e *ValueError) Error() string {
	if len(e.Path) == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

func (e *ValueError) Unwrap() error { return e.Err }

// Under returns err as a [ValueError] whose path starts with prefix. It returns
// nil for nil.
func Under(err error, prefix ...Segment) error {
	if err == nil {
		return nil
	}
	if e, ok := err.(*ValueError); ok { //nolint:errorlint // a wrapped one keeps its own path
		return &ValueError{Path: Path(prefix).With(e.Path...), Err: e.Err, Maskable: e.Maskable}
	}
	return &ValueError{Path: Path(prefix).With(), Err: err}
}

func maskable(err error) error { return &ValueError{Err: err, Maskable: true} }

// fits says which Go types can stand for each kind of value.
var fits = map[Kind]string{
	Bool:    "a bool",
	Int:     "an integer type or big.Int",
	Str:     "a string, []byte, or a type with MarshalText and UnmarshalText",
	List:    "a slice or an array",
	Tuple:   "a slice, an array or a struct with as many fields",
	Set:     "a slice, map[T]struct{}, map[T]bool or iter.Seq",
	Map:     "a map or iter.Seq2",
	Record:  "a struct or a map with string keys",
	Variant: "a string, a fmt.Stringer, a type named as the tag or a {Tag, Value} struct",
}

func mismatch(t reflect.Type, v Value) error {
	if v.Kind() == Unserializable {
		return maskable(fmt.Errorf("the trace holds %s, which its writer could not spell out", v.Brief(60)))
	}
	advice := fits[v.Kind()]
	if v.isOption() {
		advice = "a pointer"
	}
	return fmt.Errorf("the spec has %s, which Go's %s cannot stand for; use %s", v.Describe(), t, advice)
}

// guard runs a user's method, and turns its panic into an error.
func guard(t reflect.Type, call func() error) (err error) {
	defer func() {
		r := recover()
		if r != nil {
			err = fmt.Errorf("a method of %s panicked: %v", t, r)
		}
	}()
	return call()
}
