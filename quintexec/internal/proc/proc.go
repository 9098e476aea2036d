// Package proc runs a program so that nothing it starts outlives it.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// Exit is how a program ended.
type Exit struct {
	// Code is -1 if a signal ended it.
	Code int
	// Status reads like "exit status 1" or "signal: killed".
	Status string
	// Output is the start and the end of what it wrote to stdout and stderr.
	Output string
}

// Run runs a program in dir, with no input and no variables but env, and then
// ends what is left of its process tree. The error is for a program that could
// not start, or a context that ended.
func Run(ctx context.Context, dir string, env []string, program string, args ...string) (Exit, error) {
	var output clip
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.Env = append(slices.Clip(env), "PWD="+dir)
	cmd.WaitDelay = 200 * time.Millisecond // for a descendant that holds the output open
	err := runTree(cmd)
	var exited *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return Exit{}, context.Cause(ctx)
	case err != nil && !errors.As(err, &exited) && !errors.Is(err, exec.ErrWaitDelay):
		return Exit{}, err
	}
	return Exit{cmd.ProcessState.ExitCode(), cmd.ProcessState.String(), output.String()}, nil
}

const clipSize = 32 << 10

// clip keeps the first and the last clipSize bytes written to it.
type clip struct {
	head, tail []byte
	dropped    int
}

func (c *clip) Write(p []byte) (int, error) {
	n := min(len(p), clipSize-len(c.head))
	c.head, c.tail = append(c.head, p[:n]...), append(c.tail, p[n:]...)
	extra := len(c.tail) - clipSize
	if extra > 0 {
		c.tail = slices.Delete(c.tail, 0, extra)
		c.dropped += extra
	}
	return len(p), nil
}

func (c *clip) String() string {
	if c.dropped > 0 {
		return fmt.Sprintf("%s\n... %d bytes left out ...\n%s", c.head, c.dropped, c.tail)
	}
	return string(c.head) + string(c.tail)
}
