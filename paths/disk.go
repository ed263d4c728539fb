// Package paths resolves paths, matches path patterns, and gives a bounded,
// read-only view of the disk, git's index and ignore files included.
//
// A [Disk] reads the real file system for one tool call. A [View] lays over it
// the changes that the call would have made so far, and answers with every
// state that is possible: after "test -e x && rm link", the link both is and is
// not there. Nothing here writes, starts a program, or opens anything but a
// directory or a regular file.
package paths

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// MaxEntries is how many directory entries one walk looks at, those of earlier listings included.
const MaxEntries = 500_000

// maxPath is the length from which the system refuses a path.
const maxPath = 4096

// The limits that [Disk.Err] reports.
var (
	ErrTooManyEntries = errors.New("more than 500,000 directory entries")
	ErrTooDeep        = errors.New("directories nested past the longest path that the system allows")
	ErrTooManyStates  = errors.New("a file that is changed in too many ways to follow")
	ErrDeadline       = errors.New("out of time while reading the disk")
)

// A Disk reads the real file system for one tool call. It remembers what it has
// seen, so make a new one for each call. It is not safe for concurrent use.
// A nil *Disk is an empty disk.
type Disk struct {
	// Refuse reports whether a file, given by each of its names, must not be opened.
	Refuse func(d *Disk, path string) bool
	// Deadline, if set, ends any walk that passes it.
	Deadline time.Time
	// Real lists directories known to exist and to have no link in their path.
	Real []string
	// Home locates git's global settings and ignore file.
	Home string
	// Made, if set, is when the call was made. What was seen for another call of
	// the same moment is recent enough for this one.
	Made time.Time

	empty   bool
	entries int // looked at so far
	err     error

	nodes        map[string]node
	shelf        *shelf
	scout        *scout                 // of the walk that is going on
	repositories map[string]*repository // by each directory asked about; nil outside any
	linked       []*linkedTerms
	stamps       []stamp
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
// alternative to it. That has none of d's changes, but need not read again what d has read.
func (d *Disk) Again() *Disk {
	again := *d
	again.overlay, again.entries, again.err = overlay{}, 0, nil
	again.linked, again.stamps = slices.Clip(d.linked), slices.Clip(d.stamps)
	return &again
}

// Err returns the first limit that was passed. Answers given since then may be incomplete.
func (d *Disk) Err() error {
	if d == nil {
		return nil
	}
	return d.err
}

func (d *Disk) refuses(path string) bool { return d.Refuse != nil && d.Refuse(d, path) }

func (d *Disk) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// spend counts n entries as looked at, and reports whether the work may go on.
func (d *Disk) spend(n int) bool {
	if d.entries += n; d.entries > MaxEntries {
		d.fail(ErrTooManyEntries)
		return false
	}
	return d.inTime()
}

func (d *Disk) inTime() bool {
	if !d.Deadline.IsZero() && time.Until(d.Deadline) < 0 {
		d.fail(ErrDeadline)
		return false
	}
	return true
}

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
	dir, name := split(path)
	listed, _ := d.shelf.get(dir)
	switch n.kind = listed.kindOf(name); {
	case n.kind == Link:
	case n.kind != 0:
		return n
	case d.isMissing(dir):
		return node{kind: Missing}
	default:
		n.kind = lstat(path)
	}
	if n.kind == Link {
		n.link = readlink(path)
	}
	put(&d.nodes, path, n)
	return n
}

// isMissing reports whether dir, or a directory above it, has been seen to be missing.
func (d *Disk) isMissing(dir string) bool {
	for dir := range upward(dir) {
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
	return path == "/" || slices.ContainsFunc(d.Real, func(dir string) bool { return Within(dir, path) })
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
	if dir, name := split(path); name == "root" && parent(dir) == "/proc" {
		return node{Link, "/"}, true
	}
	return node{kind: Special}, Within(path, "/dev/fd") || Within(path, "/proc/self") || Within(path, "/proc/thread-self")
}

// list returns the entries of a real directory.
func (d *Disk) list(dir string) listing {
	listed, ok := d.shelf.get(dir)
	if ok || !d.reaches(dir) || !d.spend(0) {
		return listed
	}
	if d.shelf == nil {
		d.shelf = new(shelf)
	}
	if d.scout != nil {
		d.scout.follow(d.shelf, dir)
	}
	listed, _, err := d.shelf.read(dir, d.spend)
	if isTooLong(err) {
		d.fail(ErrTooDeep)
	}
	return listed
}

// put sets a key in a map that is made on first use, as most calls need none.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = make(map[K]V)
	}
	(*m)[key] = value
}
