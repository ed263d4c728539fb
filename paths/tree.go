package paths

import (
	"io/fs"
	"iter"
	"os"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// A Tree selects what a recursive operation reaches. The root is an entry too,
// at depth 0, and may be a file.
type Tree struct {
	Root string // absolute, links resolved
	Name string // the root as the program spells it; "" prints paths relative to it

	Links       bool // follow the links below the root
	EntersLinks bool // go through the links to directories, but yield a link only as itself, as a glob does
	Deref       bool // a picked link also stands for what it points to, which is not entered
	Index       bool // walk the files in git's index, or those on the disk if it cannot be read

	// Paths, if set, yields absolute paths that are each taken as the root in turn,
	// and yielded even if they are missing. Root is then only a directory near them.
	Paths iter.Seq[string]

	// IgnoreFiles names the per-directory files behind [Entry.Ignored], weakest
	// first. ".gitignore" brings in git's other ignore files, and counts only in a repository.
	IgnoreFiles []string

	Enter   func(*Entry) bool // whether to descend into a directory; nil for all
	Pick    func(*Entry) bool // whether an entry is reached; nil for all
	Confirm func(*Entry) bool // a costly further test, made only for entries that matter

	// Then, if set, is walked from each picked entry in place of yielding it, as
	// in find | xargs rm -r. Its own Root and Name are not used.
	Then *Tree
}

// An Entry is one file or directory of a walk. A pointer to it is valid only
// during the call that it is passed to, but a copy may be kept.
type Entry struct {
	Dir   string // the real directory that holds it
	Name  string
	Kind  Kind // for a link that the tree follows, what it leads to
	Depth int

	// Followed marks the second time that a followed link is yielded, with the
	// Dir and Name of what it leads to. Rel and Printed are still the link's.
	Followed bool

	in     *folder
	listed string // its name in the folder; "" for the root
}

// A folder is a directory that a walk is in, or one above its root.
type folder struct {
	walk     *walk
	above    *folder // nil until it is asked for, from the root's folder upward
	dir      string
	realDir  string // the real directory that its entries are read from, if there is just one
	rel      string
	depth    int // of the directory itself; negative above the root
	listing  listing
	complete bool // the listing is all that the disk has there
	queued   bool // the listing's directories have been given to the read-ahead

	onlyNotable   bool     // the search wants only links and notable names, here and below
	unproved      int      // how many of the subdirectories so far have not proved ordinary
	ordinaryBelow []string // the first of those that have

	ignores *ignores
}

func (f *folder) entry(e dirent) Entry {
	return Entry{Dir: f.dir, Name: e.name, Kind: e.kind, Depth: f.depth + 1, in: f, listed: e.name}
}

// Path returns the entry's absolute path.
func (e *Entry) Path() string { return pathname.Join(e.Dir, e.Name) }

// Rel returns its path below the root of the tree, "" for the root.
func (e *Entry) Rel() string {
	if e.in == nil {
		return e.Name
	}
	return pathname.Join(e.in.rel, e.listed)
}

// Printed returns its path as the program would print it: Tree.Name, then Rel.
func (e *Entry) Printed() string {
	if e.in == nil {
		return e.Name
	}
	root := e.in.walk.Name
	if strings.HasSuffix(root, "/") {
		return root + e.Rel()
	}
	return pathname.Join(root, e.Rel())
}

// Ignored reports whether the tree's ignore files exclude it, or a directory
// between it and the root. The root never is: a search tool looks where it is told to.
func (e *Entry) Ignored() bool {
	return e.in != nil && e.Depth > 0 && (e.in.ignoring().excludedInTree || e.in.ignoring().match(e.Name, e.Kind == Dir))
}

// GitIgnored is [Entry.Ignored] as git sees it, for which the root and the directories above it count too.
func (e *Entry) GitIgnored() bool {
	return e.in != nil && (e.in.ignoring().excluded || e.in.ignoring().match(e.Name, e.Kind == Dir))
}

// Tracked reports whether git tracks it, or a file below it.
func (e *Entry) Tracked() bool {
	v, path, dir := e.view(), e.Path(), e.Dir
	if e.Kind&Dir != 0 {
		dir = path
	}
	tracked, _ := tracks(v.disk.repositoryOf(dir), path)
	return tracked
}

// IsRepository reports whether it is the root of a git working tree.
func (e *Entry) IsRepository() bool {
	return e.Kind&Dir != 0 && e.view().kindAt(pathname.Join(e.Path(), ".git")) != Missing
}

// Info returns its size, mode and time, if it is on the real disk and the call has not changed it.
func (e *Entry) Info() (fs.FileInfo, bool) {
	v, path := e.view(), e.Path()
	if !v.disk.reaches(path) || v.HasChanges() && v.rewritten(path) {
		return nil, false
	}
	stat := os.Stat
	if e.Kind == Link {
		stat = os.Lstat
	}
	info, err := stat(path)
	return info, err == nil
}

func (e *Entry) view() View {
	if e.in == nil {
		return View{}.attached()
	}
	return e.in.walk.View
}
