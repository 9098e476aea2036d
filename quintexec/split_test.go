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
		{100, 200, 0, 0, []int{14, 14}},
		{100, 200, 28, 2 << 20, []int{36, 36}},
		{100, 200, 28, 28 << 20, []int{18, 18, 18, 18}},
		{5, 5000, 2, 200 << 20, []int{1, 1, 1}},
	} {
		if got := (Simulation{Traces: c.traces, MaxSteps: c.steps}).nextParts(c.made, c.size); !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
