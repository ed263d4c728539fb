package sys

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxThreads is about where the kernel's own locks end the gain.
const maxThreads = 16

// Threads returns how many threads are worth setting to read the disk.
func Threads() int { return min(runtime.GOMAXPROCS(0), maxThreads) }

// InParallel calls do for each number below n, on every core, and waits for all.
func InParallel(n int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(Threads(), n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
