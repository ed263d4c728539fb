package paths

import (
	"sync"
	"sync/atomic"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/sys"
)

// A readAhead reads the next subdirectories of a folder on the other cores, as
// most of a walk's time goes to the system. It cannot run the walk's tests, so
// it may read a directory that is not entered, but nothing below that. It
// changes no answer, and the work that is counted is the same without it.
type readAhead struct {
	walk    *walk
	dir     string
	entries listing

	queue   *readQueue
	reached int // how many of the queue's directories the walk has come to
}

const (
	// stepsBeforeReadAhead is about where waking a second thread starts to pay.
	stepsBeforeReadAhead = 32 * directorySteps
	// maxReadAhead bounds the listings that wait at each level of a walk.
	maxReadAhead = 64
)

// next returns the early read of the subdirectory at place i of the listing, or
// nil. It must be called for each subdirectory in turn.
func (a *readAhead) next(i int) *earlyRead {
	if a.queue == nil || a.reached == len(a.queue.reads) {
		if a.walk.steps <= stepsBeforeReadAhead || a.walk.repository != nil {
			return nil
		}
		a.start(i)
	}
	a.reached++
	return &a.queue.reads[a.reached-1]
}

func (a *readAhead) start(from int) {
	var dirs []string
	for i := from; i < a.entries.size() && len(dirs) < maxReadAhead; i++ {
		if e := a.entries.at(i); e.kind == Dir {
			dirs = append(dirs, pathname.Join(a.dir, e.name))
		}
	}
	q := &readQueue{reads: make([]earlyRead, len(dirs))}
	for i, dir := range dirs {
		q.reads[i].dir, q.reads[i].queue = dir, q
	}
	a.queue, a.reached = q, 0
	if _, cached := a.walk.disk.seen().listings.get(dirs[len(dirs)-1]); cached {
		return
	}
	for range min(sys.Threads(), len(dirs)) - 1 {
		go func() {
			for more := true; more; {
				more = q.readNext()
			}
		}()
	}
}

// stop keeps the other cores from starting any further read.
func (a *readAhead) stop() {
	if q := a.queue; q != nil {
		q.taken.Store(int64(len(q.reads)))
	}
}

// A readQueue is directories that all cores take in order.
type readQueue struct {
	reads []earlyRead
	taken atomic.Int64
}

// readNext reads one more directory, and reports false if none is left.
func (q *readQueue) readNext() bool {
	i := int(q.taken.Add(1)) - 1
	if i < len(q.reads) && !q.reads[i].started.Swap(true) {
		q.reads[i].read()
	}
	return i < len(q.reads)
}

// An earlyRead is a directory that is read by whichever core comes to it first.
type earlyRead struct {
	dir   string
	queue *readQueue

	started, done atomic.Bool
	once          sync.Once
	listed        listing
	complete      bool
}

// read returns once the directory has been read, by this core or another.
func (r *earlyRead) read() {
	r.once.Do(func() {
		_ = readDir(r.dir, func(part listing, complete bool) bool { // the walk meets the same error
			if complete {
				r.listed, r.complete = part, true
			}
			return false
		})
		r.done.Store(true)
	})
}

// result returns the listing, unless the directory is too large to hold or cannot be read.
func (r *earlyRead) result() (listing, bool) {
	if r == nil {
		return listing{}, false
	}
	// While another core is at it, the walk reads on rather than wait.
	for busy := r.started.Swap(true); busy && !r.done.Load(); {
		busy = r.queue.readNext()
	}
	r.read()
	return r.listed, r.complete
}
