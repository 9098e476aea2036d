package core

import (
	"context"
	"maps"
	"testing"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func TestPlanTellsWhichPathsFitted(t *testing.T) {
	node := itf.NewRecord(map[string]itf.Value{"view": itf.NewInt(0)})
	step := &Step{After: itf.State{Vars: itf.NewRecord(map[string]itf.Value{
		"nodes": itf.NewMap([2]itf.Value{itf.NewStr("n1"), node}),
		"log":   itf.NewList(),
	})}}
	reader := func(path string, got any) Reader {
		return Reader{Path: path, Read: func(context.Context) (any, error) { return got, nil }}
	}
	d := &Driver{
		Ignore:  []string{"nodes"},
		Readers: []Reader{reader(`nodes["n1"].view`, 0), reader(`nodes["nod1"].view`, 0), reader("log[*].term", nil)},
	}
	p, err := newPlan(d, step)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.compare(t.Context(), &d.Codec, step); err != nil {
		t.Fatal(err)
	}
	want := map[string]bool{`nodes["n1"].view`: true, `nodes["nod1"].view`: false}
	if got := p.fitted(); !maps.Equal(got, want) {
		t.Errorf("fitted() = %v, want %v", got, want)
	}
}
