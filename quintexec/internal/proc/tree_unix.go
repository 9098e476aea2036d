//go:build unix

package proc

import (
	"os/exec"
	"runtime"
	"syscall"
)

// runTree runs cmd as the leader of a process group, and kills the group.
func runTree(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	runtime.LockOSThread() // the parent, to Linux, is the thread
	defer runtime.UnlockOSThread()
	kill := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return err
	}
	defer kill() //nolint:errcheck // the group is usually empty by now
	return cmd.Wait()
}
