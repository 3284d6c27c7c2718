package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/toolprobe/toolprobe/internal/base/parallel"
	"github.com/spf13/cobra"
)

// trafficMemory is where the collector starts at the latest while calls are checked. The limits on one record
// keep what is in use below it, but the collector would otherwise let that double.
const trafficMemory = 800 << 20

// A diff that keeps little may fill diffHeap between collections. The runtime starts none itself below diffLimit.
const diffHeap, diffLimit = 160 << 20, 256 << 20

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
		paceDiff()
	default:
		debug.SetGCPercent(percentFor128MiB)
		afterCollection(func() { debug.SetGCPercent(100) })
	}
}

// paceDiff collects between tools, while all workers wait. That takes half the time of collecting beside them,
// which must start early and cannot free what they make meanwhile. A diff that keeps much is left to the runtime.
func paceDiff() {
	debug.SetGCPercent(-1)
	earlierLimit := debug.SetMemoryLimit(diffLimit)
	var turn sync.Mutex
	items, keepsMuch := 0, false
	parallel.BetweenItems = func() {
		turn.Lock()
		defer turn.Unlock()
		if items++; items%50 == 0 && !keepsMuch && bytesOf("/memory/classes/heap/objects:bytes") > diffHeap {
			runtime.GC()
		}
	}
	var review func()
	review = func() {
		turn.Lock()
		defer turn.Unlock()
		if keepsMuch = bytesOf("/gc/heap/live:bytes") > diffHeap*2/3; keepsMuch {
			debug.SetGCPercent(75) // It holds two large files to its end, so the usual doubling is much.
			debug.SetMemoryLimit(earlierLimit)
		} else {
			afterCollection(review)
		}
	}
	afterCollection(review)
}

func bytesOf(metric string) uint64 {
	samples := []metrics.Sample{{Name: metric}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([32]byte), func(struct{}) { do() }, struct{}{})
}
