// Package parallel spreads independent work over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// BetweenItems is called by each worker when it holds nothing of an item. A program may set it before any work starts.
var BetweenItems = func() {}

// Map returns do(item) for each item, in order. A panic in do is raised again in the caller.
func Map[In, Out any](items []In, do func(In) Out) []Out {
	if len(items) == 1 {
		return []Out{do(items[0])}
	}
	results := make([]Out, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	var failOnce sync.Once
	var fail func()
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failOnce.Do(func() { fail = func() { panic(cause) } })
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = do(items[i])
				BetweenItems()
			}
		})
	}
	if workers.Wait(); fail != nil {
		fail()
	}
	return results
}
