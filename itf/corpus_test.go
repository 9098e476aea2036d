package itf_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// corpus holds traces from other projects. It lies beside the repository, if anywhere.
const corpus = "../../shared/corpus"

// corpusRows returns the cells of expected.tsv: file, states, keys and actions.
func corpusRows(t testing.TB) (rows [][]string) {
	text, err := os.ReadFile(filepath.Join(corpus, "expected.tsv"))
	if err != nil {
		t.Skip("there is no corpus beside the repository")
	}
	for line := range strings.Lines(string(text)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if !strings.Contains(row[0], "prototype_loop_null") {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestCorpus(t *testing.T) {
	for _, row := range corpusRows(t) {
		t.Run(row[0], func(t *testing.T) {
			g := NewWithT(t)
			trace, err := itf.ReadFile(filepath.Join(corpus, row[0]))
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(strconv.Itoa(len(trace.States))).To(Equal(row[1]))

			// The table has the labels among the keys, and does not count the old ones as actions.
			old := strings.Contains(row[2], "action_taken")
			var keys, actions []string
			for name := range trace.States[0].Vars.Fields() {
				keys = append(keys, name)
			}
			if labelled := trace.States[0].Action.Kind() == itf.Str; labelled && old {
				keys = append(keys, "action_taken", "nondet_picks")
			} else if labelled {
				keys = append(keys, "mbt::actionTaken", "mbt::nondetPicks")
			}
			slices.Sort(keys)
			g.Expect(strings.Join(keys, ",")).To(Equal(row[2]))
			for _, state := range trace.States {
				actions = append(actions, state.Action.Str())
			}
			if old {
				g.Expect(actions).NotTo(ContainElement(""))
			} else {
				g.Expect(strings.Join(actions, ",")).To(Equal(row[3]))
			}
		})
	}
}

func TestCorpusDialectsAgree(t *testing.T) {
	corpusRows(t)
	g := NewWithT(t)
	rust, err := itf.ReadFile(corpus + "/clj/bigint_rust_0.itf.json")
	g.Expect(err).NotTo(HaveOccurred())
	typescript, err := itf.ReadFile(corpus + "/clj/bigint_typescript_0.itf.json")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(rust.States[1].Vars.String()).To(Equal(typescript.States[1].Vars.String()))
	g.Expect(rust.States[1].Vars.Field("unsafe").String()).To(Equal("9007199254740993"))
	g.Expect(rust.Hash()).To(Equal(typescript.Hash()))

	_, err = itf.ReadFile(corpus + "/irregular/prototype_loop_null.itf.json")
	g.Expect(err).To(MatchError(ContainSubstring("prototype_loop_null.itf.json:")))
}
