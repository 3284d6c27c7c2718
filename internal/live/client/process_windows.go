package client

import (
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// joinJob puts this process in a job whose members are killed when its last handle closes, which is when we end.
// A child is in the job from its first instruction, and so are its own children. Where it fails, stop still works.
var joinJob = sync.OnceFunc(func() {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	var pin runtime.Pinner // The call takes the address as a plain number.
	pin.Pin(&limits)
	defer pin.Unpin()
	address, size := uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, address, size); err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
})

func launch(cmd *exec.Cmd, _ []string) (release func(), _ error) {
	joinJob()
	return func() {}, cmd.Start()
}

// Guard is never run on Windows, where the job does its work.
func Guard() {}

// stop ends the whole tree while its root still runs, since Windows has no gentler signal for a console program.
func stop(cmd *exec.Cmd, force bool) {
	if force {
		_ = cmd.Process.Kill() // It may be gone already.
	} else {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
