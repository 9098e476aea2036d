package annotated

import "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/testdata/annotated/parts"

// Generic counts in any integer type.
type Generic[N ~int | ~uint8, Unused any] struct {
	n N `quint:"n"`
}

//quint:action add
func (g *Generic[N, _]) Add(by N) { g.n += by }

// Embedding takes its action from another package, and its state from there too.
type Embedding struct {
	*parts.Counter
	parent *Embedding
	spare  parts.Counter `quint:"-"`
}

// Doubling overrides an annotated method.
type Doubling struct{ parts.Counter }

//quint:action add
func (d *Doubling) Add(by int) { d.Counter.Add(2 * by) }

// Snapshot is scanned as a value, and supplies its variables at once.
type Snapshot struct{ N *int }

//quint:action add
func (s Snapshot) Add(by int) { *s.N += by }

//quint:state *
func (s Snapshot) All() (map[string]int, error) { return map[string]int{"n": *s.N}, nil }

// Tagged has no methods, and a tag that names a record's field.
type Tagged struct {
	Inner *struct {
		Point struct {
			Across int `quint:"x"`
		} `quint:"point"`
	}
}

var total int

//quint:init
func Reset() { total = 0 }

//quint:action add
func Add[N ~int](by N) { total += int(by) }

//quint:state n
func Total() int { return total }
