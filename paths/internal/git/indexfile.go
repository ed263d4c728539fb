package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// An indexFile reads git's index, versions 2 to 4, as gitformat-index(5)
// describes it. Like git, it does not verify the checksum: it checks each entry
// that it passes, and that the extensions end where the file does.
type indexFile struct {
	file     io.ReaderAt
	size     int64
	version  uint32
	count    int
	hashSize int
	sparse   bool
	tree     string // the id at the root of its cache tree, if that is valid
	link     []byte // the extension that names the other half of a split index
	damaged  bool
	marks    []cursor // places in a version 4 file from which it can be read on

	window   []byte // the part of the file that was read last
	windowAt int64
	buf      []byte

	entry Entry           // the one decoded last
	texts strings.Builder // holds the strings of many entries
}

// The layout of the file, and of an entry.
const (
	headerSize = 12

	ctimeAt = 0
	mtimeAt = 8
	modeAt  = 24
	sizeAt  = 36
	hashAt  = 40

	flagExtended     = 0x4000
	flagStage        = 0x3000
	flagNameLength   = 0x0fff
	flagSkipWorktree = 0x4000 // among the extended flags

	entryAlign = 8
	maxEntry   = 128 + pathname.Max
)

// openIndex reports false for an index that is damaged.
func openIndex(file io.ReaderAt, size int64) (*indexFile, bool) {
	f := &indexFile{file: file, size: size}
	header := f.at(0, headerSize)
	if len(header) < headerSize || string(header[:4]) != "DIRC" {
		return nil, false
	}
	f.version, f.count = binary.BigEndian.Uint32(header[4:]), int(binary.BigEndian.Uint32(header[8:]))
	if f.version < 2 || f.version > 4 || f.count > maxEntries {
		return nil, false
	}
	// The file does not name its hash, but it adds up with only one of them.
	for _, f.hashSize = range [...]int{sha1.Size, sha256.Size} {
		if first := (cursor{next: headerSize}); f.count > 0 && !f.advance(&first) {
			continue
		}
		const pastAll = "\xff\xff"
		f.damaged, f.marks = false, nil
		f.scan(pastAll, func(*Entry) bool { return true })
		if !f.damaged {
			return f, true
		}
	}
	return nil, false
}

// at returns the file from offset on: at least n bytes, unless it ends before.
func (f *indexFile) at(offset int64, n int) []byte {
	end := f.windowAt + int64(len(f.window))
	if offset < f.windowAt || offset > end || min(offset+int64(n), f.size) > end {
		length := 2 * maxEntry
		if offset > f.windowAt && offset <= end {
			length = min(max(2*len(f.window), length), 64<<10) // it is being read through
		}
		length = int(max(min(int64(length), f.size-offset), 0))
		if cap(f.buf) < length {
			f.buf = make([]byte, length)
		}
		got, _ := f.file.ReadAt(f.buf[:length], offset) // a short read shows as damage
		f.window, f.windowAt = f.buf[:got], offset
	}
	return f.window[offset-f.windowAt:]
}

// A cursor is at one entry.
type cursor struct {
	fixed []byte // the fields before the path; valid until the file is read again
	path  []byte
	next  int64
}

// advance moves c to the next entry, and reports false if what follows is none.
func (f *indexFile) advance(c *cursor) bool {
	b := f.at(c.next, maxEntry)
	pathAt := hashAt + f.hashSize + 2
	if len(b) < pathAt+2 || typeOfEntry(b) == 0 {
		return false
	}
	flags := binary.BigEndian.Uint16(b[pathAt-2:])
	if flags&flagExtended != 0 {
		pathAt += 2
	}
	start, kept := pathAt, 0
	if f.version == 4 { // the path is given as a change to the one before
		dropped, n := offsetVarint(b[pathAt:])
		start, kept = pathAt+n, len(c.path)-dropped
	}
	length := bytes.IndexByte(b[start:], 0)
	if kept < 0 || length < 0 || min(kept+length, flagNameLength) != int(flags&flagNameLength) {
		return false
	}
	size := start + length + 1
	if f.version < 4 {
		size = (size + entryAlign - 1) / entryAlign * entryAlign
	}
	c.fixed, c.path, c.next = b[:pathAt], append(c.path[:kept], b[start:start+length]...), c.next+int64(size)
	return true
}

// typeOfEntry returns what an entry's mode stands for, or 0 if git writes no such mode.
func typeOfEntry(entry []byte) uint32 {
	switch binary.BigEndian.Uint32(entry[modeAt:]) {
	case 0o100644, 0o100755:
		return unix.S_IFREG
	case 0o120000:
		return unix.S_IFLNK
	case 0o160000, 0o040000:
		return unix.S_IFDIR
	}
	return 0
}

// offsetVarint decodes git's own variable-length number, up to the two bytes that a path's length needs.
func offsetVarint(b []byte) (value, n int) {
	switch {
	case len(b) > 0 && b[0] < 0x80:
		return int(b[0]), 1
	case len(b) > 1 && b[1] < 0x80:
		return int(b[0]&0x7f+1)<<7 | int(b[1]), 2
	}
	return maxEntry, 0
}

// scan passes visit the entries in order, from the first that does not sort
// before from, until it returns false.
func (f *indexFile) scan(from string, visit func(*Entry) bool) {
	const markEvery = 32 << 10
	c := f.seek(from)
	for f.advance(&c) {
		if f.version == 4 && c.next > int64(len(f.marks)+1)*markEvery {
			f.marks = append(f.marks, cursor{path: bytes.Clone(c.path), next: c.next})
		}
		if string(c.path) >= from && !visit(f.decode(&c)) {
			return
		}
	}
	f.damaged = f.damaged || !f.readExtensions(c.next)
}

// load returns the entries at and below rel.
func (f *indexFile) load(rel string) (entries []Entry) {
	// To grow a long list would take longer than to read it, so its share of the file is measured first.
	span := f.size
	if rel != "" {
		span = max(f.seek(rel+afterSlash).next-f.seek(rel).next, 0) * 9 / 8
	}
	entries = make([]Entry, 0, min(int64(f.count)*span/f.size, f.size/hashAt))
	scanBelow(f.scan, rel, func(e *Entry) bool {
		entries = append(entries, *e)
		return len(entries) <= f.count
	})
	f.damaged = f.damaged || rel == "" && len(entries) != f.count
	return entries
}

// decode returns an entry that is valid until the next.
func (f *indexFile) decode(c *cursor) *Entry {
	field := func(at int) uint32 { return binary.BigEndian.Uint32(c.fixed[at:]) }
	time := func(at int) int64 { return int64(field(at))*1e9 + int64(field(at+4)) }
	flags := c.fixed[hashAt+f.hashSize:]
	f.entry = Entry{
		Path:       f.text(c.path),
		hash:       f.text(c.fixed[hashAt : hashAt+f.hashSize]),
		mtime:      time(mtimeAt),
		ctime:      time(ctimeAt),
		size:       field(sizeAt),
		Type:       typeOfEntry(c.fixed),
		Conflicted: binary.BigEndian.Uint16(flags)&flagStage != 0,
		skipped:    len(flags) > 2 && binary.BigEndian.Uint16(flags[2:])&flagSkipWorktree != 0,
	}
	return &f.entry
}

// text is string(b), without an allocation for each.
func (f *indexFile) text(b []byte) string {
	start := f.texts.Len()
	if room := f.texts.Cap(); start+len(b) > room {
		f.texts.Reset()
		f.texts.Grow(min(2*room, 64<<10) + len(b))
		start = 0
	}
	f.texts.Write(b)
	return f.texts.String()[start:]
}

// seek returns a cursor shortly before the place of path, found by bisection.
// In version 4 each path builds on the last, so only what was read once can be skipped.
func (f *indexFile) seek(path string) cursor {
	for _, mark := range slices.Backward(f.marks) {
		if string(mark.path) < path {
			return cursor{path: bytes.Clone(mark.path), next: mark.next}
		}
	}
	low, high := int64(headerSize), f.size
	for f.version < 4 && path != "" && high-low > maxEntry {
		middle := low + (high-low)/2/entryAlign*entryAlign
		if at, found, ok := f.entryNear(middle); ok && at < high && found < path {
			low = at
		} else {
			high = middle
		}
	}
	return cursor{next: low}
}

// entryNear finds the first entry that starts soon after offset. Entries carry no
// mark, but are aligned, and two in a row with a mode and a true length are no accident.
func (f *indexFile) entryNear(offset int64) (at int64, path string, ok bool) {
	for at = offset; at < min(offset+maxEntry, f.size); at += entryAlign {
		if c := (cursor{next: at}); f.advance(&c) {
			path = string(c.path)
			if path != "" && f.advance(&c) {
				return at, path, true
			}
		}
	}
	return 0, "", false
}

// readExtensions notes those that matter. It reports whether all are understood
// or optional, and fill the file from offset up to its checksum.
func (f *indexFile) readExtensions(offset int64) bool {
	const extensionHeader, maxExtensions = 8, 32
	end := f.size - int64(f.hashSize)
	for n := 0; offset < end && n < maxExtensions; n++ {
		b := f.at(offset, maxEntry)
		if len(b) < extensionHeader {
			return false
		}
		start, size := offset+extensionHeader, int64(binary.BigEndian.Uint32(b[4:]))
		offset = start + size
		if offset > end {
			return false
		}
		switch string(b[:4]) {
		case "sdir":
			f.sparse = true
		case "link":
			f.link = make([]byte, size)
			_, _ = f.file.ReadAt(f.link, start) // it lies within the file
		case "TREE": // the root comes first: "\x00entries subtrees\nid", with -1 entries if it is out of date
			counts, id, _ := bytes.Cut(b[extensionHeader:], []byte("\n"))
			if !bytes.Contains(counts, []byte("-")) && len(id) >= f.hashSize {
				f.tree = string(id[:f.hashSize])
			}
		default:
			if b[0] < 'A' || b[0] > 'Z' { // one that must be understood
				return false
			}
		}
	}
	return offset == end
}
