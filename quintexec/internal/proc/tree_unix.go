//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// runTree runs cmd in a process group of its own, and kills the group.
func runTree(cmd *exec.Cmd) error {
	group, dismiss := guard()
	defer dismiss()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	kill := func() error {
		if group == 0 {
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
		return syscall.Kill(-group, syscall.SIGKILL)
	}
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return err
	}
	defer kill() //nolint:errcheck // usually only the guard is left
	return cmd.Wait()
}

// guard starts a process group whose leader kills it when its input closes,
// as it does even if this process is killed. The group is 0 if there is no shell.
func guard() (group int, dismiss func()) {
	leader := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	leader.Dir, leader.Env = "/", []string{}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := leader.StdinPipe()
	if err == nil {
		err = leader.Start()
	}
	if err != nil {
		return 0, func() {}
	}
	return leader.Process.Pid, func() {
		_ = input.Close()
		_ = leader.Wait()
	}
}
