// Package paths resolves paths, matches path patterns, and gives a bounded,
// read-only view of the disk, git's index and ignore files included.
package paths

import (
	"io/fs"
	"time"
)

// A Disk reads the real file system for one tool call. It remembers what it has
// seen, so make a new one for each call. It is not safe for concurrent use.
type Disk struct {
	// Refuse reports whether a file, given by each of its names, must not be opened.
	Refuse func(path string) bool
	// Deadline, if set, ends any walk that passes it.
	Deadline time.Time
	// Real lists directories known to exist and to have no link in their path.
	Real []string
	// Home locates git's global ignore file.
	Home string
}

// View returns the disk as it is now.
func (d *Disk) View() View { panic("todo") }

// Err returns the first limit that was passed: ErrTooManyEntries or ErrDeadline.
func (d *Disk) Err() error { panic("todo") }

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

// A Target is where a path leads.
type Target struct {
	Path    string   // absolute and clean
	Kind    Kind     // what is there
	Aliases []string // its other names on the way, before each link was followed
}

// A View is the disk with the changes that a call would have made so far. It is
// a small value: a change returns a new view and leaves the old one as it was.
type View struct{ disk *Disk }

// Resolve returns each place that the absolute, uncleaned path may lead to, and
// at least one. A link in the last place is followed if follow is set or a slash follows it.
func (v View) Resolve(path string, follow bool) []Target { panic("todo") }

// Kind returns what may be at path, links followed.
func (v View) Kind(path string) Kind { panic("todo") }

// Readlink returns the text of the link at path.
func (v View) Readlink(path string) (string, bool) { panic("todo") }

// ReadDir returns what may be in the directory, sorted by name.
func (v View) ReadDir(path string) []Entry { panic("todo") }

// ReadFile returns each text that the regular file may hold, newest first.
// The error matches fs.ErrNotExist, ErrRefused or ErrTooLarge where they apply.
func (v View) ReadFile(path string, limit int) ([]string, error) { panic("todo") }

// Head returns up to n bytes from the start of the file's newest text.
func (v View) Head(path string, n int) (string, error) { panic("todo") }

// Changed reports whether the call may have written the file at path.
func (v View) Changed(path string) bool { panic("todo") }

// Write returns the view after the file at the resolved path was given text.
func (v View) Write(path, text string) View { panic("todo") }

// Append returns the view after text was added to the file at the resolved path.
func (v View) Append(path, text string) View { panic("todo") }

// Mkdir returns the view after the directory and its missing parents were made.
func (v View) Mkdir(path string) View { panic("todo") }

// Symlink returns the view after a link holding target was put at the resolved path.
func (v View) Symlink(target, path string) View { panic("todo") }

// Hardlink returns the view after path became another name of the file from.
func (v View) Hardlink(from, path string) View { panic("todo") }

// Copy returns the view after the file, link or tree at from was copied to path.
func (v View) Copy(from, path string) View { panic("todo") }

// Remove returns the view after the file, link or tree at the resolved path was removed.
func (v View) Remove(path string) View { panic("todo") }

// Join returns the view after either v or w: what only one did may have happened.
func (v View) Join(w View) View { panic("todo") }

// Tracked reports whether git tracks the file at path, or any file below it.
func (v View) Tracked(path string) bool { panic("todo") }

// Modified reports whether the tracked file at path, or any below it, differs from git's index.
func (v View) Modified(path string) bool { panic("todo") }

// Repository returns the root of the git working tree that holds dir.
func (v View) Repository(dir string) (root string, ok bool) { panic("todo") }

// A Tree selects what a recursive operation reaches. The root is an entry too,
// at depth 0, and may be a file.
type Tree struct {
	Root string // absolute, links resolved
	Name string // the root as the program spells it; "" prints paths relative to it

	Links bool // follow the links below the root
	Index bool // walk the files in git's index, not those on the disk

	// IgnoreFiles names the per-directory files behind [Entry.Ignored], weakest
	// first. ".gitignore" brings in git's other ignore files, and counts only in a repository.
	IgnoreFiles []string

	Enter   func(*Entry) bool // whether to descend into a directory; nil for all
	Pick    func(*Entry) bool // whether an entry is reached; nil for all
	Confirm func(*Entry) bool // a costly further test, made only for entries that matter

	// Then, if set, is walked from each picked entry in place of yielding it, as in find | xargs rm -r.
	Then *Tree
}

// An Entry is one file or directory of a walk. It is valid only during the call that it is passed to.
type Entry struct {
	Dir   string // the real directory that holds it
	Name  string
	Kind  Kind
	Depth int
}

// Path returns the entry's absolute path.
func (e *Entry) Path() string { panic("todo") }

// Rel returns its path below the root of the tree, "" for the root.
func (e *Entry) Rel() string { panic("todo") }

// Printed returns its path as the program would print it: Tree.Name, then Rel.
func (e *Entry) Printed() string { panic("todo") }

// Ignored reports whether the tree's ignore files exclude it or a directory above it.
func (e *Entry) Ignored() bool { panic("todo") }

// Tracked reports whether git tracks it, or a file below it.
func (e *Entry) Tracked() bool { panic("todo") }

// Info returns its size, mode and time, if it is on the real disk.
func (e *Entry) Info() (fs.FileInfo, bool) { panic("todo") }

// A Search is what the one who walks a tree is after.
type Search struct {
	Skip  func(*Entry) bool // whether to stay out of a directory; nil for none
	Want  func(*Entry) bool // a cheap test made before the tree's Pick and Confirm; nil for all
	Found func(*Entry) bool // receives each entry that passes; false ends the walk
}

// Walk visits the tree, parents first.
func (v View) Walk(t *Tree, s Search) { panic("todo") }

// A Wildcard says how to read a shell pattern. The zero value is fnmatch with no flags.
type Wildcard uint8

// The ways to read a pattern.
const (
	FoldCase Wildcard = 1 << iota // ignore letter case
	Extended                      // ?(a|b), *(…), +(…), @(…) and !(…)
	Period                        // only a literal dot matches a leading dot
	Pathname                      // only a literal slash matches a slash
)

// Match reports whether the pattern matches all of name.
func (w Wildcard) Match(pattern, name string) bool { panic("todo") }

// MatchIgnore reports whether a pattern in .gitignore's syntax, with braces as
// ripgrep allows them, matches the relative path itself.
func MatchIgnore(pattern, rel string, isDir bool) bool { panic("todo") }

