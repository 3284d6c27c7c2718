package client

import (
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// stop ends the whole tree while its root still runs, since Windows has no gentler signal for a console program.
func stop(cmd *exec.Cmd, force bool) {
	if force {
		_ = cmd.Process.Kill() // It may be gone already.
	} else {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
