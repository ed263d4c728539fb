// Package paths resolves paths, walks trees, and gives a bounded, read-only view
// of the disk, with what git holds and what a file's loss would cost.
//
// A [Disk] reads the real file system for one tool call. A [View] lays over it
// the changes that the call would have made so far, and answers with every
// state that is possible: after "test -e x && rm link", the link both is and is
// not there. Nothing here writes, or opens anything but a directory or a
// regular file. The only program that it starts is git, to ask about history.
package paths

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/sys"
)

// A Disk reads the real file system for one tool call. It remembers what it has
// seen, so make a new one for each call. It is not safe for concurrent use.
// A nil *Disk is an empty disk.
type Disk struct {
	// Refuse reports whether a file, given by each of its names, must not be opened.
	Refuse func(d *Disk, path string) bool
	// Notable, if set, reports whether a search with [Search.OnlyNotable] could
	// want an entry of that name. It must be safe for concurrent use.
	Notable func(name string) bool
	// Deadline, if set, ends work that is still going on then. It is a last
	// resort: what bounds the work is [Disk.Spend].
	Deadline time.Time
	// Real lists directories known to exist and to have no link in their path.
	Real []string
	// Home and Project are the user's home and the project's root, links resolved.
	Home, Project string
	// Env is the caller's environment, as KEY=value. It locates git's settings and the temp directory.
	Env []string
	// Made, if set, is when the call was made. What was seen for another call of
	// the same moment is recent enough for this one.
	Made time.Time

	empty bool
	err   error
	work  *work

	shared   *moment
	nodes    map[string]node
	listings listingCache
	ordinary map[string]bool // the outermost real directories that walks have found to be so
	gitState *gitState
	temp     *places.Temp
	contexts map[string]*dirContext
	memos    []any
	overlay
}

// View returns the disk as it is now.
func (d *Disk) View() View {
	if d == nil {
		d = &Disk{empty: true}
	}
	return View{disk: d}
}

// Again returns a disk for a further command of the same call, such as an
// alternative to it. That has none of d's changes, but it need not read again
// what d has read, and it draws on the same budget of work.
func (d *Disk) Again() *Disk {
	d.budget()
	again := *d
	again.overlay, again.err = overlay{}, nil
	return &again
}

// Memo returns the one T that goes with the disk, which starts as zero. It lets
// another package remember what it has worked out for as long as the call lasts.
func Memo[T any](d *Disk) *T {
	for _, memo := range d.memos {
		if t, ok := memo.(*T); ok {
			return t
		}
	}
	t := new(T)
	d.memos = append(slices.Clip(d.memos), t)
	return t
}

func (d *Disk) getenv(name string) string { return environ.Get(d.Env, name) }

func (d *Disk) refuses(path string) bool { return d.Refuse != nil && d.Refuse(d, path) }

// Kind is a set of the things that may be at a path.
type Kind uint8

// The kinds of thing at a path.
const (
	Missing Kind = 1 << iota
	File
	Dir
	Link
	Special
)

// A node is one thing that may be at a path. With a link, a Link is a symbolic
// link that holds that text, and a File is another name of the file there.
type node struct {
	kind Kind
	link string
}

// node returns what the real disk has at a path whose directory is resolved.
func (d *Disk) node(path string) node {
	if d.isReal(path) {
		return node{kind: Dir}
	}
	if n, ok := processNode(path); ok {
		return n
	}
	if !d.reaches(path) {
		return node{kind: Missing}
	}
	n, ok := d.nodes[path]
	if ok {
		return n
	}
	dir, name := pathname.Split(path)
	const worthScanning = 256
	if listed, _ := d.listings.get(dir); listed.size() <= worthScanning {
		n.kind = listed.kindOf(name)
	}
	switch {
	case n.kind == Link:
		n.link = sys.Readlink(path)
	case n.kind != 0:
		return n
	case d.isMissing(dir):
		return node{kind: Missing}
	default:
		d.Spend(lookupSteps)
		n = d.moment().node(path)
	}
	remember(&d.nodes, path, n)
	return n
}

// isMissing reports whether dir, or a directory above it, has been seen to be missing.
func (d *Disk) isMissing(dir string) bool {
	for dir := range pathname.Upward(dir) {
		if n, ok := d.nodes[dir]; ok {
			return n.kind == Missing
		}
	}
	return false
}

// reaches reports whether path may be handed to the system. One that is not
// absolute would be looked for in the guard's own directory.
func (d *Disk) reaches(path string) bool { return !d.empty && strings.HasPrefix(path, "/") }

func (d *Disk) isReal(path string) bool {
	return path == "/" || slices.ContainsFunc(d.Real, func(dir string) bool { return pathname.Within(dir, path) })
}

// processNode answers for the paths that mean something else to each process.
// The disk would lead to the guard's own files, not to the command's.
func processNode(path string) (node, bool) {
	switch path {
	case "/dev", "/dev/fd", "/proc/self", "/proc/thread-self":
		return node{kind: Dir}, true
	case "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr":
		return node{kind: Special}, true
	}
	if dir, name := pathname.Split(path); name == "root" && pathname.Parent(dir) == "/proc" {
		return node{Link, "/"}, true
	}
	return node{kind: Special}, pathname.Within(path, "/dev/fd") || pathname.Within(path, "/proc/self") || pathname.Within(path, "/proc/thread-self")
}

func lstat(path string) Kind {
	st, err := sys.Lstat(path)
	if err != nil && err != unix.EACCES { //nolint:errorlint // never wrapped, and errors.Is is slow on first use
		return Missing
	}
	return kindOfType(sys.Type(st.Mode))
}

func kindOfType(typ uint32) Kind {
	switch typ {
	case 0: // the guard may not look, but the command may have more rights
		return Missing | File | Dir
	case unix.S_IFREG:
		return File
	case unix.S_IFDIR:
		return Dir
	case unix.S_IFLNK:
		return Link
	}
	return Special
}

// put sets a key in a map that is made on first use, as most calls need none.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = make(map[K]V)
	}
	(*m)[key] = value
}

// remember is put for a cache, which starts afresh when it is full: a walk asks
// about each of its directories once, and memory must not grow with the tree.
func remember[K comparable, V any](m *map[K]V, key K, value V) {
	const most = 4096
	if len(*m) >= most {
		clear(*m)
	}
	put(m, key, value)
}
