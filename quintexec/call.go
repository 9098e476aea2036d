package quintexec

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// flags is a command line under construction.
type flags []string

// with adds a flag, unless its value is empty. A value cannot become a flag.
func (f flags) with(name, value string) flags {
	switch {
	case value == "":
		return f
	case strings.HasPrefix(value, "-"):
		return append(slices.Clip(f), name+"="+value)
	}
	return append(slices.Clip(f), name, value)
}

func (f flags) String() string { return "quint " + shellescape.QuoteCommand(f) }

// command starts a command line for the spec, as run in its folder.
func (s *session) command(verb string) flags {
	name := filepath.Base(s.File)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return flags{verb, name}.with("--main", s.Main)
}

// call runs Quint in the folder in. The traces go to the folder out, under a
// pattern, unless that is empty.
func (s *session) call(
	ctx context.Context, in, out string, env []string, args flags, pattern string,
) (*outcome, error) {
	o, file := &outcome{args: args}, filepath.Join(out, "result.json")
	if pattern != "" {
		args = args.with("--verbosity", "0").with("--out-itf", filepath.Join(out, pattern))
	}
	var err error
	o.exit, err = s.quint.start(ctx, in, env, args.with("--out", file)...)
	if err != nil {
		return nil, err
	}
	raw, err := readResult(file)
	if err == nil {
		err = json.Unmarshal(raw, o)
	}
	if err == nil {
		o.raw = raw
	}
	_ = os.Remove(file) // it holds all of the spec's syntax tree, which is large
	return o, nil
}

// retell runs a call again without --out, for the words that Quint only prints.
func (s *session) retell(ctx context.Context, in string, args flags, verbosity string) string {
	exit, _ := s.quint.start(ctx, in, nil, args.with("--verbosity", verbosity)...) // the first call's verdict stands
	return exit.Output
}

// Typecheck returns the JSON that quint typecheck --out writes for a spec.
func (r *Runner) Typecheck(ctx context.Context, file string) (result []byte, err error) {
	s, err := r.open(ctx, Spec{File: file})
	if err != nil {
		return nil, err
	}
	if err := s.checkImports(ctx); err != nil {
		return nil, err
	}
	defer r.waiting("quint typecheck " + file)()
	err = s.env.inScratch(func(dir string) error {
		o, err := s.call(ctx, s.dir, dir, nil, s.command("typecheck"), "")
		if err != nil {
			return err
		}
		if err := s.failure(o); err != nil {
			return err
		}
		result = o.raw
		return nil
	})
	return result, err
}
