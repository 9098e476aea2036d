package derive

import (
	"fmt"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// Resumable returns a spec whose scripts may also start from a given state, and the ways through it.
func (s *Spec) Resumable() (*Spec, *ir.Ways, error) {
	ways, err := s.ways()
	if err != nil {
		return nil, nil, err
	}
	fork := &choice{
		text: "resumed", place: len(s.places), slot: s.slots, thorough: true, spans: true,
		branches: []action{s.starts[0].root, restoration(s.variables)}, names: make([]*signature, 2),
	}
	resumable := *s
	resumable.slots++
	resumable.places = append(slices.Clip(s.places), place{branches: 2, choice: fork})
	start := &tree{root: fork, wide: s.starts[0].wide}
	start.routes = func() ([]*walker, error) { return enumerate(fork) }
	resumable.starts = []*tree{start}

	for i := range ways.Starts {
		way := &ways.Starts[i]
		way.Branches = append(way.Branches, itf.Choice{Place: fork.place, Value: itf.NewInt(0)})
	}
	ways.Resume = []itf.Choice{{Place: fork.place, Value: itf.NewInt(1)}}
	return &resumable, ways, nil
}

// restoration gives each variable the value that the row wishes for.
type restoration []*variable

func (restoration) walk(*walker) {}

func (r restoration) print(p *printer) string {
	parts := []string{"true"}
	for _, v := range r {
		value := v.text // no script resumes, but the branch must assign as init does
		if p.tables[v.place] != nil {
			value = fmt.Sprintf("t%d[row.get(%[1]d)[1]]", v.place)
		}
		parts = append(parts, v.text+"' = "+value)
	}
	return all(parts...)
}

func (s *Spec) ways() (*ir.Ways, error) {
	starts, err := s.starts[0].routes()
	if err != nil {
		return nil, err
	}
	steps, err := s.step.routes()
	if err != nil {
		return nil, err
	}
	ways := &ir.Ways{}
	for _, v := range s.variables {
		ways.Variables = append(ways.Variables, ir.Field{Name: v.name, Type: v.typ})
	}
	for _, w := range starts {
		path := []*frame{w.legs[0].top}
		if len(path[0].calls) > 0 {
			path = append(path, path[0].calls[0])
		}
		ways.Starts = append(ways.Starts, s.way(w, path))
	}
	for _, w := range steps {
		made := map[string]int{}
		for _, path := range callPaths([]*frame{w.legs[0].top}) {
			way := s.way(w, path)
			way.Lane += fmt.Sprint(way.Call, " ", made[way.Call]) // two calls on one route do not exclude each other
			made[way.Call]++
			ways.Steps = append(ways.Steps, way)
		}
	}
	return ways, nil
}

// callPaths returns the frames down to each call at or below the end of a path.
func callPaths(path []*frame) (paths [][]*frame) {
	f := path[len(path)-1]
	if f.isCall() {
		paths = append(paths, path)
	}
	for _, inner := range f.calls {
		paths = append(paths, callPaths(append(slices.Clip(path), inner))...)
	}
	return paths
}

// way describes the call at the end of a path.
func (s *Spec) way(w *walker, path []*frame) ir.Way {
	called := path[len(path)-1]
	way := ir.Way{Call: called.name, Branches: w.branchPins(true), Spans: len(w.legs) > 1, Redecides: w.redecides}
	// Routes that take the same branch of each any can part only at a conditional.
	for _, branch := range w.branchPins(false) {
		way.Lane += branch.Value.String() + " "
	}
	for _, k := range w.used {
		way.Picks = append(way.Picks, s.input(k.name, k.place))
	}
	add := func(name string, passed *variable) {
		place := w.placeOf(name, path)
		isUsed := slices.ContainsFunc(w.used, func(k *pick) bool { return k.place == place })
		switch {
		case slices.ContainsFunc(way.Inputs, func(other ir.Input) bool { return other.Name == name }):
		case passed != nil && !isUsed:
			field := ir.Field{Name: name, Type: passed.typ}
			way.Inputs = append(way.Inputs, ir.Input{Field: field, Variable: passed.name})
		case place != 0:
			way.Inputs = append(way.Inputs, s.input(name, place))
		}
	}
	for _, arg := range called.args {
		add(arg.name, arg.variable)
	}
	for _, d := range w.route {
		if d.pick != nil {
			add(d.Pick, nil)
		}
	}
	return way
}

func (s *Spec) input(name string, place int) ir.Input {
	at := s.places[place]
	in := ir.Input{Name: name, Type: at.typ, Place: place, IsPick: at.pick != nil}
	in.Wide = in.IsPick && at.pick.extent.wide
	return in
}
