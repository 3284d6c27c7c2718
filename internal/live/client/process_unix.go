//go:build unix

package client

import (
	"os/exec"
	"syscall"
)

// isolate gives the server a process group, so that stop reaches what it starts, as npx does.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func stop(cmd *exec.Cmd, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-cmd.Process.Pid, signal) // It may be gone already.
}
