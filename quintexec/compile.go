package quintexec

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/derive"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

const programFile = "program.json"

// compile has Quint resolve some expressions in the main module. It returns the
// spec, and a node for each expression.
func (s *session) compile(ctx context.Context, expressions []string) (*ir.Program, []*ir.Node, error) {
	// Of compile's flags, --temporal takes a list, and leaves it as it is.
	list := "(" + strings.Join(expressions, "\n), (") + "\n)"
	args := append(s.command("compile"), "--target", "json", "--flatten=false", "--init", "true", "--step", "true")
	j := job{args: args.with("--temporal", list)}
	j.collect = func(_ context.Context, o *outcome, dir string, e *cache.Entry) error {
		if err := s.failure(o); err != nil {
			return err
		}
		e.Add(programFile, o.raw)
		return s.store.Fault(os.WriteFile(filepath.Join(dir, programFile), o.raw, 0o666))
	}
	defer s.runner.waiting("quint compile " + s.File)()
	entries, err := s.doAll(ctx, []job{j})
	if err != nil {
		return nil, nil, err
	}
	data, err := s.batch([]item{{job: j, entry: entries[0], file: programFile}}, entries).Read(ctx, 0)
	if err != nil {
		return nil, nil, err
	}
	program, err := ir.Read(data)
	if err != nil {
		return nil, nil, s.unsteerable(err)
	}
	listed := program.Lookup(program.Module(program.Main), "q::temporalProps")
	if listed == nil || len(listed.Expr.Args) != len(expressions) {
		return nil, nil, errorf(ErrSetting, "each of these must be one expression of %s: %q", s.File, expressions)
	}
	return program, listed.Expr.Args, nil
}

func (s *session) initAndStep() []string {
	return []string{cmp.Or(s.Init, "init"), cmp.Or(s.Step, "step")}
}

// derivedFrom derives the spec from the --out file of a plain run, which costs no
// call of Quint. It returns nil if that file does not show enough.
func (s *session) derivedFrom(o *outcome) *derive.Spec {
	program, err := ir.Read(o.raw)
	if err != nil || len(program.Modules) == 0 {
		return nil
	}
	main := program.Module(cmp.Or(s.Main, strings.TrimSuffix(filepath.Base(s.File), ".qnt")))
	if s.Main == "" && main.Name == "" { // the file has one module, which comes after its imports
		main = program.Modules[len(program.Modules)-1]
	}
	names := s.initAndStep()
	start, step := program.Lookup(main, names[0]), program.Lookup(main, names[1])
	if start == nil || step == nil {
		return nil
	}
	spec, _ := derive.New(program, derive.Roots{Starts: []*ir.Node{start}, Step: step}) // nil with an error
	return spec
}

// Facts with a space in their names cannot be taken for runs, whose verdicts are facts too.
const (
	namesFact      = "call names"
	misleadingFact = "labels mislead"
	reportFact     = "search report"
)

// noteLabels keeps what [Batch.Names] and [Batch.Misleading] tell of plain traces.
// Of a spec that is nil, nothing is known.
func noteLabels(e *cache.Entry, spec *derive.Spec) {
	if spec != nil {
		e.Facts[namesFact] = strings.Join(spec.Names(), " ")
	}
	if spec == nil || !spec.IsFaithful() {
		e.Facts[misleadingFact] = "1"
	}
}
