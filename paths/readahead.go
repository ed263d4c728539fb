package paths

import (
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/sys"
)

// A readAhead reads the directories that a walk will come to next, on the other
// cores, as most of a walk's time goes to the system. It cannot run the walk's
// tests, so it may read some that are not entered. It changes no answer, and the
// work that is counted is the same without it.
type readAhead struct {
	notable    func(name string) bool
	maxReaders int

	mu       sync.Mutex
	finished sync.Cond    // tells that a read has finished
	queue    []*earlyRead // in the order of the walk, backwards
	readers  int          // how many goroutines are at work
	deepest  int          // nothing is queued below the greatest depth that the walk has entered
}

// An earlyRead is a directory that is read by whichever core comes to it first.
type earlyRead struct {
	dir   string
	depth int

	started, done bool
	listed        listing
	complete      bool // false if the directory is too large to hold, or cannot be read
}

// How far ahead of the walk the other cores may get.
const (
	maxDirsAhead    = 128
	maxEntriesAhead = partSize
)

// largeWalkSteps is about where waking a second thread starts to pay.
const largeWalkSteps = 32 * directorySteps

// readEarly returns the whole listing of f, if the walk has grown large enough to read ahead.
func (w *walk) readEarly(f *folder) (listing, bool) {
	if w.steps <= largeWalkSteps {
		return listing{}, false
	}
	if w.ahead == nil {
		w.ahead = &readAhead{notable: w.disk.Notable, maxReaders: sys.Threads() - 1}
		w.ahead.finished.L = &w.ahead.mu
	}
	return w.ahead.take(f)
}

// take returns the whole listing of f, if that can be had in one part.
func (a *readAhead) take(f *folder) (listing, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.deepest = max(a.deepest, f.depth)
	for len(a.queue) > 0 && isWalkedBefore(a.next().dir, f.realDir) {
		a.pop()
	}
	// A directory is queued when its parent is read here. If that was not so, its siblings are missing too.
	if above := f.above; !a.isNext(f.realDir) && !above.queued && pathname.Parent(f.realDir) == above.realDir {
		above.queued = true
		_, name := pathname.Split(f.realDir)
		a.insert(len(a.queue), subdirectories(above.realDir, above.listing, name, f.depth))
	}
	if !a.isNext(f.realDir) {
		return listing{}, false
	}
	r := a.next()
	for !r.done {
		if !a.readOne() {
			a.finished.Wait()
		}
	}
	a.pop()
	a.startReaders()
	return r.listed, r.complete
}

// stop keeps the other cores from starting any further read.
func (a *readAhead) stop() {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.queue = nil
}

// The methods below are called with the lock held.

func (a *readAhead) next() *earlyRead { return a.queue[len(a.queue)-1] }

func (a *readAhead) isNext(dir string) bool { return len(a.queue) > 0 && a.next().dir == dir }

func (a *readAhead) pop() { a.queue = slices.Delete(a.queue, len(a.queue)-1, len(a.queue)) }

func (a *readAhead) insert(at int, reads []*earlyRead) {
	a.queue = slices.Insert(a.queue, at, reads...)
	a.startReaders()
}

func (a *readAhead) startReaders() {
	if a.readers == a.maxReaders || a.firstUnread() == nil {
		return
	}
	a.readers++
	go func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.startReaders()
		for more := true; more; {
			more = a.readOne()
		}
		a.readers--
	}()
}

// firstUnread returns the nearest directory that no core has started on, or nil if that is too far ahead.
func (a *readAhead) firstUnread() *earlyRead {
	entries := 0
	for _, r := range slices.Backward(a.queue[max(len(a.queue)-maxDirsAhead, 0):]) {
		if entries >= maxEntriesAhead {
			break
		}
		if !r.started {
			return r
		}
		entries += r.listed.size()
	}
	return nil
}

// readOne reads the nearest unread directory, and queues its subdirectories. It
// lets go of the lock meanwhile, and reports false if there is nothing to read.
func (a *readAhead) readOne() bool {
	r := a.firstUnread()
	if r == nil {
		return false
	}
	r.started = true
	descends := r.depth < a.deepest

	a.mu.Unlock()
	listed, complete := readWhole(r.dir, a.notable)
	var below []*earlyRead
	if descends {
		below = subdirectories(r.dir, listed, "", r.depth+1)
	}
	a.mu.Lock()

	r.listed, r.complete, r.done = listed, complete, true
	a.finished.Broadcast()
	for i := len(a.queue) - 1; i >= 0 && below != nil; i-- {
		if a.queue[i] == r { // or else the walk has passed it
			a.insert(i, below)
			break
		}
	}
	return true
}

// subdirectories returns a read for each directory in a listing of dir whose name does not sort before from, the last first.
func subdirectories(dir string, listed listing, from string, depth int) (reads []*earlyRead) {
	for e := range listed.all() {
		if e.kind == Dir && e.name >= from {
			reads = append(reads, &earlyRead{dir: pathname.Join(dir, e.name), depth: depth})
		}
	}
	slices.SortFunc(reads, func(a, b *earlyRead) int { return strings.Compare(b.dir, a.dir) })
	return reads
}

// isWalkedBefore compares paths name by name, by which a/b comes before a-b.
func isWalkedBefore(a, b string) bool {
	if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
		return len(a) < len(b)
	}
	i := 0
	for a[i] == b[i] {
		i++
	}
	return a[i] == '/' || b[i] != '/' && a[i] < b[i]
}
