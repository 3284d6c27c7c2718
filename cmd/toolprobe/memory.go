package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 128 MiB before the collector starts:
// most runs end sooner. A run that goes on holds large files, so it collects eagerly.
func delayFirstCollection() {
	const (
		percentFor128MiB = 3200 // The runtime scales its first goal of 4 MiB by this.
		eagerPercent     = 75
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(percentFor128MiB)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, eagerPercent)
}
