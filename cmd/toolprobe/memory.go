package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/spf13/cobra"
)

// trafficMemory is where the collector starts at the latest while calls are checked. The limits on one record
// keep what is in use below it, but the collector would otherwise let that double.
const trafficMemory = 800 << 20

// diffMemory is what a diff may fill between collections, as long as it keeps little of that.
const diffMemory = 184 << 20

// paceCollector puts off the first collection, since most runs end sooner.
func paceCollector(cmd *cobra.Command, _ []string) {
	const percentFor128MiB = 3200 // The runtime scales its first goal of 4 MiB by this.
	isLimited := os.Getenv("GOMEMLIMIT") != ""
	if !isLimited && (cmd.Name() == "replay" || cmd.Name() == "mock" || cmd.Flags().Changed("calls")) {
		debug.SetMemoryLimit(trafficMemory)
	}
	switch {
	case os.Getenv("GOGC") != "":
	case cmd.Name() == "diff" && !isLimited:
		debug.SetGCPercent(-1)
		watchDiff(debug.SetMemoryLimit(diffMemory))
	default:
		debug.SetGCPercent(percentFor128MiB)
		afterCollection(func() { debug.SetGCPercent(100) })
	}
}

// watchDiff puts back the earlier limit once a diff has outgrown its own. It holds two large files to its end,
// so it then collects eagerly.
func watchDiff(earlierLimit int64) {
	afterCollection(func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		if metrics.Read(live); live[0].Value.Uint64() < diffMemory*3/5 {
			watchDiff(earlierLimit)
			return
		}
		debug.SetGCPercent(50)
		debug.SetMemoryLimit(earlierLimit)
	})
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([32]byte), func(struct{}) { do() }, struct{}{})
}
