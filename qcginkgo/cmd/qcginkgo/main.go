// Command qcginkgo starts a suite from a Quint spec, records traces for
// committing, shows them, and reports on the set-up. Run it as a tool:
//
//	go get -tool github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo/cmd/qcginkgo
//	go tool qcginkgo --help
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec"
)

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	started := false
	root := &cobra.Command{
		Use:           "qcginkgo",
		Short:         "Model-based testing with Quint and Ginkgo",
		SilenceErrors: true,
		SilenceUsage:  true,
		Example: `  go tool qcginkgo init testdata/wallet.qnt
  go tool qcginkgo record testdata/wallet.qnt --cover
  go tool qcginkgo doctor`,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRun:  func(*cobra.Command, []string) { started = true },
	}
	root.AddCommand(initCommand(), recordCommand(), showCommand(), doctorCommand(), cleanCommand())
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		warn("interrupted")
		return exitInterrupted
	case !started || errors.As(err, new(usageError)):
		warn(fmt.Sprintf("%s\nRun '%s --help' for usage.", strings.TrimSpace(err.Error()), cmd.CommandPath()))
		return exitUsage
	}
	warn(err.Error())
	return exitFailure
}

// usageError is a command line that makes no sense.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// oneFile accepts a command line with a single argument, which is a what.
func oneFile(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usagef("%s takes one %s, and was given %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

func warn(text string) { say(os.Stderr, "qcginkgo: %s", text) }

// say writes a line for the user, whom a failure to do so cannot reach.
func say(w io.Writer, format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) }

var runner = &quintexec.Runner{Notice: warn, Progress: warn}

// count returns a number with its noun.
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
