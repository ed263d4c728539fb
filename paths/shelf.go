package paths

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// A shelf keeps the listings of real directories, as far as the limit on entries
// goes, since a call often walks a tree again. It is safe for concurrent use.
type shelf struct {
	mu       sync.Mutex
	listings map[string]listing
	entries  int
}

// get finds nothing on a nil shelf.
func (s *shelf) get(dir string) (listing, bool) {
	if s == nil {
		return listing{}, false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	listed, ok := s.listings[dir]
	return listed, ok
}

// read lists a directory, and reports whether it is now on the shelf.
func (s *shelf) read(dir string, spend func(entries int) bool) (listed listing, kept bool, err error) {
	listed, whole, err := readDir(dir, spend)
	s.mu.Lock()
	defer s.mu.Unlock()
	if kept = whole && s.entries+listed.size() <= MaxEntries; kept {
		s.entries += listed.size()
		put(&s.listings, dir, listed)
	}
	return listed, kept, err
}

// A scout fills the shelf for a long walk, on a second core, since most of a
// walk's time goes to the system. It starts from the far end, so that the two
// seldom meet. It cannot run the tree's filters, and so only guesses where the
// walk will go; a wrong guess changes no answer.
type scout struct {
	root    string
	reads   int          // directories that the walk had to read itself
	deepest atomic.Int64 // the most levels that it has gone down, and so the scout may
	over    atomic.Bool
}

// readsBeforeScout is about where waking a second thread starts to pay.
const readsBeforeScout = 48

// follow is told of each directory that the walk reads.
func (c *scout) follow(s *shelf, dir string) {
	if !Within(dir, c.root) {
		return
	}
	if depth := int64(strings.Count(dir[len(c.root):], "/")); depth > c.deepest.Load() {
		c.deepest.Store(depth)
	}
	if c.reads++; c.reads == readsBeforeScout && runtime.GOMAXPROCS(0) > 1 {
		go c.explore(s, c.root, 0)
	}
}

func (c *scout) explore(s *shelf, dir string, depth int64) {
	listed, ok := s.get(dir)
	if !ok {
		listed, ok, _ = s.read(dir, func(int) bool { return !c.over.Load() }) // the walk meets the same error
	}
	for i := listed.size() - 1; i >= 0; i-- {
		if !ok || depth >= c.deepest.Load() || c.over.Load() {
			return
		}
		if e := listed.at(i); e.kind == Dir && e.name[0] != '.' && !IsDependency(e.name) && !IsBuildOutput(e.name) {
			c.explore(s, join(dir, e.name), depth+1)
		}
	}
}
