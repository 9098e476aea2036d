// Package bench measures how many planted bugs each way of searching a spec catches.
// The models are in packages tuning and heldout, and cmd/catch prints the table.
package bench

import (
	"path/filepath"
	"runtime"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// Model is a spec, an application, and the bugs that can be planted in it.
type Model struct {
	Name string
	// Spec is the path of the spec, whose module is named as the file is.
	Spec string
	// Driver connects the spec to a new application with the named bug, or with none for "".
	Driver func(bug string) *core.Driver
	// Bugs show on calls that the spec allows.
	Bugs []Bug
	// Refusing names the actions whose handlers return an error, and change
	// nothing, whenever the spec forbids the call.
	Refusing []string
	// GuardBugs show only on a call that the spec forbids, with which their witnesses end.
	GuardBugs []Bug
	// Machine, if not nil, tests the same application with rapid.
	Machine Machine
}

// Bug is a fault that can be planted in a model's application.
type Bug struct {
	Name string
	// Witness is a shortest list of calls that shows the bug, in Quint's syntax. If
	// the spec's init makes picks, it does so from at least one initial state.
	Witness []string
}

// Planted returns the bug with that name and witness.
func Planted(name string, witness ...string) Bug { return Bug{Name: name, Witness: witness} }

// Fewest returns the fewest steps that show the bug, not counting init. A comment
// at each bug argues that no fewer do, and [Search.Measure] fails if it sees fewer.
func (b Bug) Fewest() int { return len(b.Witness) }

// Beside resolves a path against the folder of the source file that calls it. It needs a build without -trimpath.
func Beside(path string) string {
	_, caller, _, _ := runtime.Caller(1)
	return filepath.Join(filepath.Dir(caller), path)
}
