package recording_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/recording"
)

func TestCoverKeepsEveryMoveAndNoSpareTrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		traces := rapid.SliceOf(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", ""}), 0, 5)).Draw(t, "traces")
		var moves []map[recording.Move]bool
		var all []int
		for i, trace := range traces {
			moves, all = append(moves, recording.Moves(trace)), append(all, i)
		}
		taken := func(indexes []int) map[string]bool {
			seen := map[string]bool{}
			for _, i := range indexes {
				for k, action := range traces[i] {
					if seen[action] = true; k > 0 {
						seen[traces[i][k-1]+">"+action] = true
					}
				}
			}
			return seen
		}
		chosen := recording.Cover(moves)
		if !maps.Equal(taken(chosen), taken(all)) {
			t.Fatalf("%v takes %v of %v", chosen, taken(chosen), taken(all))
		}
		for k := range chosen {
			if maps.Equal(taken(slices.Concat(chosen[:k], chosen[k+1:])), taken(all)) {
				t.Fatalf("%v does as well without %d", chosen, chosen[k])
			}
		}
	})
}
