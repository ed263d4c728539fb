package paths

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/bulkhead/bulkhead/internal/sys"
)

// A moment holds the system's answers for the calls with one [Disk.Made], as they
// mostly ask about the same few paths. It spares only the system calls. Each call
// still counts its own work, so that no verdict depends on another call.
type moment struct {
	made time.Time

	mu       sync.Mutex
	nodes    map[string]node
	listings listingCache
	texts    map[string]string // of the first few small files, such as git's HEAD and settings
}

var latestMoment atomic.Pointer[moment]

// moment returns the disk's moment, which is its own unless [Disk.Made] is set.
func (d *Disk) moment() *moment {
	if d.shared != nil {
		return d.shared
	}
	d.shared = latestMoment.Load()
	if d.shared == nil || !d.shared.made.Equal(d.Made) {
		d.shared = &moment{made: d.Made}
		if !d.Made.IsZero() {
			latestMoment.Store(d.shared)
		}
	}
	return d.shared
}

// node returns what the real disk has at path.
func (m *moment) node(path string) node {
	m.mu.Lock()
	n, ok := m.nodes[path]
	m.mu.Unlock()
	if ok {
		return n
	}
	n.kind = lstat(path)
	if n.kind == Link {
		n.link = sys.Readlink(path)
	}
	if !m.made.IsZero() { // the disk remembers its own
		m.mu.Lock()
		defer m.mu.Unlock()
		remember(&m.nodes, path, n)
	}
	return n
}

func (m *moment) listing(dir string) (listing, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.listings.get(dir)
}

func (m *moment) addListing(dir string, listed listing) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, has := m.listings.get(dir); !has && !m.made.IsZero() {
		listed.ordinary = false // the next call may have other rules, and so other notable names
		m.listings.add(dir, listed)
	}
}

// readStart returns up to limit bytes of a regular file.
func (m *moment) readStart(path string, limit int) ([]byte, error) {
	const mostFiles, mostBytes = 64, 8 << 10
	m.mu.Lock()
	known, ok := m.texts[path]
	m.mu.Unlock()
	if ok {
		return []byte(known[:min(len(known), limit)]), nil
	}
	text, err := sys.ReadStart(path, limit)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err == nil && len(text) < min(limit, mostBytes) && len(m.texts) < mostFiles {
		put(&m.texts, path, string(text))
	}
	return text, err
}
