package check

import (
	"cmp"
	"fmt"
	"strconv"
)

// maxTraces is well above what Ginkgo runs in a day.
const maxTraces = 1_000_000

// numbered is what the sources of trace0, trace1 and so on have in common.
type numbered struct {
	table *Table
	n     int
}

func (s numbered) check() error {
	if s.n < 1 || s.n > maxTraces {
		return fmt.Errorf("The number of traces is %d, and must be from 1 to a million.", s.n)
	}
	return nil
}

func (s numbered) Names() []string {
	names := make([]string, cmp.Or(s.table.environment.Traces, s.n))
	for i := range names {
		names[i] = "trace" + strconv.Itoa(i)
	}
	return names
}
