package quintexec

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/internal/cache"
)

// Quint downloads its Rust evaluator straight into its home, with no lock, and
// then trusts whatever file is there. Killed or raced, that breaks the user's own
// Quint for good. So the evaluator is tried, and downloaded, in a scratch home,
// and the real one gets it by a rename once it has worked.

const (
	evaluatorWorks = "works"
	// A missing evaluator is looked for again after this long.
	evaluatorRetry = time.Hour
)

// home is the folder in which Quint keeps what it downloads.
func (q *Quint) home() string {
	return q.env.abs(cmp.Or(q.env.get("QUINT_HOME"), filepath.Join(q.env.home(), ".quint")))
}

// evaluatorsIn returns the evaluators, of any version, relative to a home.
func evaluatorsIn(home string) []string {
	unix, _ := fs.Glob(os.DirFS(home), "rust-evaluator-*/quint_evaluator")
	windows, _ := fs.Glob(os.DirFS(home), "rust-evaluator-*/quint_evaluator.exe")
	return append(unix, windows...)
}

// evaluatorNote names the note of the verdict, which so holds only while the files stay.
func (q *Quint) evaluatorNote() string {
	name := "evaluator " + q.identity + " " + q.home()
	for _, file := range evaluatorsIn(q.home()) {
		info, err := os.Stat(filepath.Join(q.home(), file))
		if err == nil {
			name += fmt.Sprint(" ", file, " ", info.Size(), " ", info.ModTime().UnixNano())
		}
	}
	return name
}

// knownVerdict returns evaluatorWorks, or why it does not, or "" if it has to be
// tried. One that is needed is tried again at once.
func (q *Quint) knownVerdict(store cache.Cache, needed bool) string {
	verdict, age := store.Note(q.evaluatorNote())
	if verdict != evaluatorWorks && (needed || age > evaluatorRetry) {
		return ""
	}
	return verdict
}

// evaluator returns evaluatorWorks, or why it does not. One process at a time
// finds out, and the answer is kept.
func (r *Runner) evaluator(ctx context.Context, q *Quint, needed bool) (string, error) {
	store, err := q.env.store()
	if err != nil {
		return "", err
	}
	verdict := q.knownVerdict(store, needed)
	if verdict != "" {
		return verdict, nil
	}
	defer r.waiting("Quint to fetch its Rust evaluator")()
	unlock, err := store.Lock(ctx, "evaluator")
	if err != nil {
		return "", err
	}
	defer unlock()
	verdict = q.knownVerdict(store, needed)
	if verdict != "" {
		return verdict, nil
	}
	verdict, err = q.fetchEvaluator(ctx)
	if err != nil {
		return "", err
	}
	return verdict, store.SetNote(q.evaluatorNote(), verdict)
}

// fetchEvaluator has Quint use, or else download, its evaluator, and returns the verdict.
func (q *Quint) fetchEvaluator(ctx context.Context) (verdict string, err error) {
	home := q.home()
	scratch, err := newScratchHome(home)
	if err != nil { // Quint cannot write there either, so it can only use what it has
		err = q.env.inScratch(func(dir string) (err error) {
			verdict, err = q.probe(ctx, dir, home)
			return err
		})
		return verdict, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // the next scratch home removes it

	// Only Quint knows which version it needs, so it is offered all that there are.
	for _, file := range evaluatorsIn(home) {
		copyProgram(filepath.Join(home, file), filepath.Join(scratch, file))
	}
	verdict, err = q.probe(ctx, scratch, ".") // Quint hands its home to a shell, unquoted
	if verdict != evaluatorWorks {
		return verdict, err
	}
	for _, file := range evaluatorsIn(scratch) {
		if err := moveIfAbsent(filepath.Join(scratch, file), filepath.Join(home, file)); err != nil {
			return err.Error(), nil
		}
	}
	return evaluatorWorks, nil
}

// newScratchHome makes a folder in home, from which a rename cannot fail half
// way, and removes those that killed processes left long ago.
func newScratchHome(home string) (string, error) {
	const prefix = "qcginkgo-"
	if err := os.MkdirAll(home, 0o777); err != nil {
		return "", err
	}
	old, _ := fs.Glob(os.DirFS(home), prefix+"[0-9]*")
	for _, name := range old {
		info, err := os.Stat(filepath.Join(home, name))
		if err == nil && time.Since(info.ModTime()) > evaluatorRetry {
			_ = os.RemoveAll(filepath.Join(home, name))
		}
	}
	return os.MkdirTemp(home, prefix)
}

// copyProgram does its best: a copy that is missing or broken shows in the verdict.
func copyProgram(from, to string) {
	program, err := os.ReadFile(from)
	if err == nil {
		_ = os.MkdirAll(filepath.Dir(to), 0o777)
		_ = os.WriteFile(to, program, 0o777)
	}
}

func moveIfAbsent(from, to string) error {
	_, err := os.Stat(to)
	if err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// thrownLine finds the reason in Node's account of a crash.
var thrownLine = regexp.MustCompile(`(?m)^\w*Error: .*`)

// probe runs the smallest spec on the Rust backend, in dir and with the given home.
func (q *Quint) probe(ctx context.Context, dir, home string) (verdict string, err error) {
	const spec = "module probe { var x: int  action init = x' = 0  action step = x' = x }"
	if err := os.WriteFile(filepath.Join(dir, "probe.qnt"), []byte(spec), 0o666); err != nil {
		return "", err
	}
	s := &session{quint: q, dir: dir}
	args := flags{"run", "probe.qnt", "--backend", rust, "--seed", "1", "--max-steps", "1"}
	o, err := s.call(ctx, dir, dir, []string{"QUINT_HOME=" + home}, args, tracePattern)
	if err != nil {
		return "", err
	}
	if o.exit.Code == 0 {
		return evaluatorWorks, nil
	}
	words := cmp.Or(thrownLine.FindString(o.exit.Output), strings.TrimSpace(o.exit.Output))
	if len(o.Errors) > 0 {
		words = o.Errors[0].Explanation
	}
	verdict, _, _ = strings.Cut(cmp.Or(excerpt(words), o.exit.Status), "\n")
	return verdict, nil
}
