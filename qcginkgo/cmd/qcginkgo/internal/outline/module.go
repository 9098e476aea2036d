package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"
)

// mainModule returns the module to run.
func mainModule(p *ir.Program, o Options) (*ir.Module, error) {
	var runnable, complete []string
	for _, m := range p.Modules {
		if p.Lookup(m, o.Init) == nil || p.Lookup(m, o.Step) == nil {
			continue
		}
		runnable = append(runnable, m.Name)
		if !hasConstants(p, m) {
			complete = append(complete, m.Name)
		}
	}
	candidates := complete
	if candidates == nil {
		candidates = runnable
	}
	list := strings.Join(candidates, ", ")
	switch {
	case slices.Contains(runnable, o.Main):
		return p.Module(o.Main), nil
	case candidates == nil:
		return nil, fmt.Errorf("no module has the actions %s and %s; name others with --init and --step%s",
			o.Init, o.Step, listActions(p))
	case o.Main != "":
		return nil, fmt.Errorf("there is no module %s with the actions %s and %s; the candidates for --main are %s",
			o.Main, o.Init, o.Step, list)
	case len(candidates) == 1:
		return p.Module(candidates[0]), nil
	case slices.Contains(candidates, o.Preferred):
		return p.Module(o.Preferred), nil
	}
	return nil, fmt.Errorf("several modules can run; choose one with --main: %s", list)
}

// listActions lists the actions that could serve as init or step.
func listActions(p *ir.Program) (text string) {
	for _, m := range p.Modules {
		var names []string
		for _, def := range ownDefinitions(m, "action") {
			names = append(names, def.Name)
		}
		if names != nil {
			text += "\n  " + m.Name + " has " + strings.Join(names, ", ")
		}
	}
	return text
}

// ownDefinitions returns a module's definitions of one sort that take no arguments, by name.
func ownDefinitions(m *ir.Module, qualifier string) (defs []*ir.Node) {
	for _, d := range m.Declarations {
		if d.Qualifier == qualifier && d.Expr.Kind != "lambda" {
			defs = append(defs, d)
		}
	}
	slices.SortFunc(defs, func(a, b *ir.Node) int { return strings.Compare(a.Name, b.Name) })
	return defs
}

// hasConstants reports whether a module has constants without values.
func hasConstants(p *ir.Program, m *ir.Module) bool {
	return slices.ContainsFunc(m.Declarations, func(d *ir.Node) bool {
		importsAll := d.Kind == "import" && d.DefName == "*"
		return d.Kind == "const" || importsAll && hasConstants(p, p.Module(d.ProtoName))
	})
}
