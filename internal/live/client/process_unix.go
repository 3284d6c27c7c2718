//go:build unix

package client

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// launch starts the server in a process group of its own, so that stop reaches what it starts, as npx does.
// Until release is called, a guard ends that group if this process dies.
func launch(cmd *exec.Cmd, guardCommand []string) (release func(), _ error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	toGuard, release := startGuard(guardCommand)
	if err := cmd.Start(); err != nil {
		release()
		return nil, err
	}
	fmt.Fprintln(toGuard, cmd.Process.Pid)
	return release, nil
}

// startGuard does without one where it cannot be started, since the check itself needs none.
func startGuard(command []string) (toGuard io.Writer, release func()) {
	if len(command) > 0 {
		guard := exec.Command(command[0], command[1:]...)
		guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // A signal to our group must not end it first.
		if pipe, err := guard.StdinPipe(); err == nil && guard.Start() == nil {
			return pipe, func() {
				_ = guard.Process.Kill()
				_ = guard.Wait()
			}
		}
	}
	return io.Discard, func() {}
}

// Guard is what [Server.Guard] must run. It reads a server's process group from standard input, and kills
// the group when that input ends, which the system sees to when the writer dies.
func Guard() {
	var group int
	if _, err := fmt.Scanln(&group); err == nil && group > 1 {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

func stop(cmd *exec.Cmd, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-cmd.Process.Pid, signal) // It may be gone already.
}
