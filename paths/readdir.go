package paths

import (
	"errors"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/sys"
)

// partSize is how many entries of a directory are held at once by a walk.
const partSize = 16 << 10

// list returns all entries of a real directory, sorted.
func (d *Disk) list(dir string) listing {
	var entries []dirent
	var p progress
	d.readInParts(dir, nil, func(part listing, _ bool) bool {
		entries = slices.AppendSeq(entries, part.all())
		return d.spendOnWalk(&p, part.size(), stepsToRead(part))
	})
	sortByName(entries)
	return pack(entries)
}

// readInParts passes use the entries of a real directory, until it returns false.
// Nearly always there is one part, which is complete. It reports whether all could be read.
// If the directory is not in the cache, readEarly may have it; that can be nil.
func (d *Disk) readInParts(dir string, readEarly func() (listing, bool), use func(part listing, complete bool) bool) bool {
	if !d.reaches(dir) {
		return false
	}
	if listed, ok := d.listings.get(dir); ok {
		return use(listed, true)
	}
	cacheAndUse := func(part listing, complete bool) bool {
		if complete {
			d.listings.add(dir, part)
			d.moment().addListing(dir, part)
		}
		return use(part, complete)
	}
	if listed, ok := d.moment().listing(dir); ok {
		return cacheAndUse(listed, true)
	}
	if readEarly != nil {
		if listed, ok := readEarly(); ok {
			return cacheAndUse(listed, true)
		}
	}
	err := readDir(dir, d.notableInLargeWalk(), cacheAndUse)
	if errors.Is(err, unix.ENAMETOOLONG) {
		d.fail(errTooDeep)
	}
	return err == nil
}

// readWhole returns the listing of dir, unless that has several parts or cannot be read.
func readWhole(dir string, notable func(name string) bool) (whole listing, ok bool) {
	_ = readDir(dir, notable, func(part listing, complete bool) bool { // the walk meets the same error
		if complete {
			whole, ok = part, true
		}
		return false
	})
	return whole, ok
}

// readDir is readInParts with no cache. It is safe for concurrent use.
func readDir(dir string, notable func(name string) bool, use func(part listing, complete bool) bool) error {
	b := listingBuilders.Get().(*listingBuilder)
	complete, more := true, true
	err := sys.ReadDir(dir, func(name []byte, typ uint32) bool {
		b.add(name, kindOfType(typ))
		if len(b.starts) == partSize {
			complete, more = false, use(b.take(notable), false)
		}
		return more
	})
	last := b.take(notable)
	listingBuilders.Put(b)
	if more {
		use(last, complete && err == nil)
	}
	return err
}

// A listingBuilder gathers entries with no allocation for each.
type listingBuilder struct {
	text   []byte
	starts []uint32
}

var listingBuilders = sync.Pool{New: func() any { return new(listingBuilder) }}

func (b *listingBuilder) add(name []byte, kind Kind) {
	b.starts = append(b.starts, uint32(len(b.text)))
	b.text = append(append(b.text, byte(kind)), name...)
}

// take returns the entries gathered so far, and starts afresh.
func (b *listingBuilder) take(notable func(name string) bool) listing {
	l := listing{text: string(b.text), starts: slices.Clone(b.starts)}
	l.ordinary = l.isOrdinary(notable)
	b.text, b.starts = b.text[:0], b.starts[:0]
	return l
}

// A listingCache keeps the listings that a call reads first, since it often walks a tree again.
type listingCache struct {
	listings map[string]listing
	bytes    int
}

// maxCachedBytes holds some 100,000 entries.
const maxCachedBytes = 2 << 20

func (c *listingCache) get(dir string) (listed listing, ok bool) {
	listed, ok = c.listings[dir]
	return listed, ok
}

func (c *listingCache) add(dir string, listed listing) {
	const slotBytes = 100
	if size := slotBytes + len(dir) + len(listed.text) + 4*len(listed.starts); c.bytes+size <= maxCachedBytes {
		c.bytes += size
		put(&c.listings, dir, listed)
	}
}
