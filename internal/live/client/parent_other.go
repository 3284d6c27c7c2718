//go:build unix && !linux

package client

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}
