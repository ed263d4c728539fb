package paths

import (
	"sync"
	"time"

	"github.com/bulkhead/bulkhead/internal/sys"
)

// seen is what has been read of the real disk. It holds no change of any call's,
// so calls that were made at the same moment can take it over from each other.
type seen struct {
	made     time.Time
	nodes    map[string]node
	listings listingCache
	texts    map[string]string // of the first few small files, such as git's HEAD and settings
}

var released sync.Pool // of *seen

// seen returns what the disk has read so far, which may start as that of an earlier call.
func (d *Disk) seen() *seen {
	if d.read == nil && !d.Made.IsZero() {
		if earlier, ok := released.Get().(*seen); ok && earlier.made.Equal(d.Made) {
			d.read = earlier
		}
	}
	if d.read == nil {
		d.read = &seen{made: d.Made}
	}
	return d.read
}

// start returns up to limit bytes of a regular file.
func (s *seen) start(path string, limit int) ([]byte, error) {
	const mostFiles, mostBytes = 64, 8 << 10
	if text, ok := s.texts[path]; ok {
		return []byte(text[:min(len(text), limit)]), nil
	}
	text, err := sys.ReadStart(path, limit)
	if err == nil && len(text) < min(limit, mostBytes) && len(s.texts) < mostFiles {
		put(&s.texts, path, string(text))
	}
	return text, err
}

// Release hands what the disk has read to the next one with the same [Disk.Made].
// The disk can still be used, and then reads afresh.
func (d *Disk) Release() {
	if d.read != nil && !d.Made.IsZero() {
		if d.notableInLargeWalk() != nil { // the next call may have other rules, and so other notable names
			d.read.listings = listingCache{}
		}
		released.Put(new(*d.read))
		*d.read = seen{}
	}
}
