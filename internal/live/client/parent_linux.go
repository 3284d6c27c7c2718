package client

import "syscall"

// dieWithParent ends the server itself even when the guard is killed with us.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
