package paths

import (
	"errors"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/sys"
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
// Nearly always there is one part, which is complete.
func (d *Disk) readInParts(dir string, ahead *earlyRead, use func(part listing, complete bool) bool) {
	if !d.reaches(dir) {
		return
	}
	if listed, ok := d.seen().listings.get(dir); ok {
		use(listed, true)
		return
	}
	useAndCache := func(part listing, complete bool) bool {
		if complete {
			d.seen().listings.add(dir, part)
		}
		return use(part, complete)
	}
	if listed, ok := ahead.result(); ok {
		useAndCache(listed, true)
	} else if err := readDir(dir, useAndCache); errors.Is(err, unix.ENAMETOOLONG) {
		d.fail(errTooDeep)
	}
}

// readDir is readInParts with no cache. It is safe for concurrent use.
func readDir(dir string, use func(part listing, complete bool) bool) error {
	b := listingBuilders.Get().(*listingBuilder)
	complete, more := true, true
	err := sys.ReadDir(dir, func(name []byte, typ uint32) bool {
		kind := kindOfType(typ)
		if typ == 0 {
			kind = lstat(pathname.Join(dir, string(name)))
		}
		b.add(name, kind)
		if len(b.starts) == partSize {
			complete, more = false, use(b.take(), false)
		}
		return more
	})
	last := b.take()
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
func (b *listingBuilder) take() listing {
	l := listing{text: string(b.text), starts: slices.Clone(b.starts)}
	b.text, b.starts = b.text[:0], b.starts[:0]
	return l
}

// A listingCache keeps the listings that a call reads first, since it often walks a tree again.
type listingCache struct {
	listings map[string]listing
	bytes    int
}

// maxCachedBytes holds some 200,000 entries.
const maxCachedBytes = 4 << 20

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
