package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 64 MiB before the collector runs at
// its usual pace. Most runs end sooner, and would only pay for collecting.
func delayFirstCollection() {
	const percentFor64MiB = 1600 // The runtime scales its first goal of 4 MiB by this.
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(percentFor64MiB)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
