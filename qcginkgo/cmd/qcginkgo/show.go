package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/core/report"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	"github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/internal/page"
)

type showOptions struct {
	view core.View
	html string
	full bool
}

func showCommand() *cobra.Command {
	var o showOptions
	cmd := &cobra.Command{
		Use:   "show TRACE",
		Short: "Print a trace, a step at a time",
		Long: `Show prints an ITF trace in Quint's syntax: the first state, and then each step
with what it changed. It needs no Quint.`,
		Example: `  go tool qcginkgo show testdata/failures/wallet-seed7-trace3.itf.json
  go tool qcginkgo show trace.itf.json --state-path s --action-path extensions.actionTaken
  go tool qcginkgo show trace.itf.json --html trace.html`,
		Args: oneFile("trace"),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd, args[0]) },
	}
	viewFlags(cmd.Flags(), &o.view)
	cmd.Flags().Var((*pathFlag)(&o.view.NondetPath), "nondet-path", "where the state has the picks, as NondetPath")
	cmd.Flags().StringVar(&o.html, "html", "", "write a web page to this `file`, or to standard output for -")
	cmd.Flags().BoolVar(&o.full, "full", false, "print every variable at every step")
	return cmd
}

func (o *showOptions) run(cmd *cobra.Command, file string) error {
	// The shell turns --html *.json into a command that would overwrite a trace.
	isForPage := o.html == "-" || strings.EqualFold(filepath.Ext(o.html), ".html")
	if cmd.Flags().Changed("html") && !isForPage {
		return usagef("--html is %q; it must end in .html, or be -", o.html)
	}
	trace, err := itf.ReadFile(file)
	if err != nil {
		return err
	}
	steps, err := o.view.Steps(trace)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if o.html == "" {
		return o.print(cmd.Context(), cmd.OutOrStdout(), steps, trace.Loop)
	}
	return o.writePage(cmd.OutOrStdout(), page.Page{Title: filepath.Base(file), Steps: steps, View: o.view})
}

func (o *showOptions) writePage(stdout io.Writer, p page.Page) error {
	var html bytes.Buffer
	if err := page.Write(&html, p); err != nil {
		return err
	}
	if o.html == "-" {
		_, err := html.WriteTo(stdout)
		return err
	}
	old, err := os.ReadFile(o.html)
	if err == nil && !page.IsOurs(old) {
		return fmt.Errorf("%s exists and is no page of a trace, so it is left as it is; name another file", o.html)
	}
	return os.WriteFile(o.html, html.Bytes(), 0o666)
}

func (o *showOptions) print(ctx context.Context, to io.Writer, steps []core.Step, loop int) error {
	w := bufio.NewWriter(to)
	width := len(strconv.Itoa(len(steps) - 1))
	indent := strings.Repeat(" ", width+4)
	for i, step := range steps {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		say(w, "%*d  %s", width, i, report.Step(step))
		if i == 0 || o.full {
			for name, value := range step.After.Vars.Fields() {
				say(w, "%s%s = %s", indent, itf.Path{{Name: step.After.ShortName(name)}}, value)
			}
			continue
		}
		for _, d := range report.Changes(step) {
			say(w, "%s%s %s", indent, d.Path, change(d))
		}
	}
	if loop >= 0 {
		say(w, "and again from step %d", loop)
	}
	return w.Flush()
}

// change words a difference between the state before a step and the one after.
func change(d core.Difference) string {
	before, after := d.Spec, d.App
	switch {
	case d.Element && before.Kind() == itf.Absent:
		return "gains " + after.String()
	case d.Element:
		return "loses " + before.String()
	case before.Kind() == itf.Absent:
		return "= " + after.String() + "   (new)"
	case after.Kind() == itf.Absent:
		return "is gone   (was " + before.String() + ")"
	default:
		return "= " + after.String() + "   (was " + before.String() + ")"
	}
}
