package quintexec

import (
	"slices"
	"testing"
)

func TestParts(t *testing.T) {
	for _, c := range []struct {
		traces, steps, made, size int
		want                      []int
	}{
		{100, 20, 0, 0, []int{100}},
		{101, 50, 0, 0, []int{51, 50}},
		{1, 9000, 0, 0, []int{1}},
		{100, 200, 0, 0, []int{22}},
		{100, 200, 22, 2 << 20, []int{78}},
		{100, 200, 28, 28 << 20, []int{18, 18, 18, 18}},
		{200, 200, 0, 0, []int{14, 14}},
		{200, 200, 28, 2 << 20, []int{86, 86}},
		{5, 5000, 2, 200 << 20, []int{1, 1, 1}},
	} {
		sim := Simulation{Traces: c.traces, MaxSteps: c.steps}
		got := sim.nextCounts(progress{traces: c.made, size: c.size})
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
