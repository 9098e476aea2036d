package itf

import "iter"

// Picks are the named choices of one step. The zero Picks has none.
type Picks struct {
	fields   Value
	optional bool // each is wrapped in Some or is None, as --mbt writes them
}

// NewPicks returns the fields of a Record as picks.
func NewPicks(record Value) Picks { return Picks{fields: record} }

// NewOptionalPicks returns picks of the given names, of which only some were made.
func NewOptionalPicks(names []string, made map[string]Value) Picks {
	fields := make(map[string]Value, len(names))
	for _, name := range names {
		fields[name] = notPicked
	}
	for name, v := range made {
		fields[name] = NewVariant("Some", v)
	}
	return Picks{fields: NewRecord(fields), optional: true}
}

var notPicked = NewVariant("None", Value{})

// Get returns a pick, and whether there is one of that name. The value is
// Absent if the pick was not made on this step.
func (p Picks) Get(name string) (Value, bool) {
	v := p.fields.Field(name)
	return p.unwrap(v), v.n != nil
}

// All yields every pick as [Picks.Get] would, sorted by name.
func (p Picks) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for name, v := range p.fields.Fields() {
			if !yield(name, p.unwrap(v)) {
				return
			}
		}
	}
}

func (p Picks) unwrap(v Value) Value {
	switch {
	case p.optional && v.Tag() == "Some":
		return v.n.items[0]
	case !p.optional || !v.isOption():
		return v
	}
	return Value{}
}
