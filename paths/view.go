package paths

import "github.com/bulkhead/bulkhead/internal/pathname"

// A View is the disk with the changes that a call would have made so far. It is
// a small, comparable value: a change returns a new view and leaves the old one
// as it was. The zero View shows an empty disk.
//
// Every change that was recorded up to the view's time may have happened, in
// whichever branch. Only those that surely did hide what was there before.
type View struct {
	disk *Disk
	time int     // how many changes of the disk's log it knows
	sure *change // the last change that surely happened, as did all its ancestors
}

// A change is one entry in a disk's log. Changes form a tree: the parent of each
// is the last that had surely happened when it was made.
type change struct {
	op     op
	path   string
	arg    string // the text written, the link's target, or the source
	tree   *Tree  // the files that git was given, or that were backed up
	before View   // what it was made from; before.sure is its parent
	time   int

	depth int
	jump  *change // an ancestor, spaced so that any other is a logarithmic number of steps away
}

type op uint8

const (
	// These fill a path that is missing, and leave a link or a device as it is.
	opWrite op = iota
	opAppend
	opMkdir
	// These replace what is at a path, and below it.
	opRemove
	opSymlink
	opHardlink
	opCopy
	// These change only what git holds.
	opStage
	opCommit
	opUnstage

	opMark   // changes nothing
	opBackUp // changes nothing, and says that the files of a tree have a copy
)

// Write returns the view after the file at the resolved path was given text.
func (v View) Write(path, text string) View { return v.record(opWrite, path, text) }

// Append returns the view after text was added to the file at the resolved path.
func (v View) Append(path, text string) View { return v.record(opAppend, path, text) }

// Mkdir returns the view after the directory and its missing parents were made.
func (v View) Mkdir(path string) View { return v.record(opMkdir, path, "") }

// Symlink returns the view after a link holding target was put at the resolved path.
func (v View) Symlink(target, path string) View { return v.record(opSymlink, path, target) }

// Hardlink returns the view after path became another name of the file from.
func (v View) Hardlink(from, path string) View { return v.record(opHardlink, path, from) }

// Copy returns the view after the file, link or tree at from was copied to path.
// A tree is merged into a directory that is there.
func (v View) Copy(from, path string) View { return v.record(opCopy, path, from) }

// Remove returns the view after the file, link or tree at the resolved path was removed.
func (v View) Remove(path string) View { return v.record(opRemove, path, "") }

// HasChanges reports whether the view's files may differ from the real disk's.
func (v View) HasChanges() bool { return v.time > 0 && v.time > len(upTo(v.disk.gitLog, v.time)) }

// Mark returns the view after something happened that does not show on the disk.
func (v View) Mark() View { return v.recordInGit(opMark, &Tree{Root: "/"}) }

// Follows reports whether the last thing to happen in mark surely happened on the way to v.
func (v View) Follows(mark View) bool { return mark.sure == nil || v.surely(mark.sure) }

// Join returns the view after either v or w: what only one did may have happened.
func (v View) Join(w View) View {
	if v.time < w.time {
		v, w = w, v
	}
	v.sure = commonAncestor(v.sure, w.sure)
	return v
}

// attached gives the zero View its empty disk.
func (v View) attached() View {
	if v.disk == nil {
		return v.disk.View()
	}
	return v
}

func (v View) record(op op, path, arg string) View {
	if path == "" || len(path) >= pathname.Max || path == "/dev/null" {
		return v
	}
	v = v.attached()
	c := &change{op: op, path: path, arg: arg, before: v, time: len(v.disk.log) + 1, depth: 1}
	if p := v.sure; p != nil {
		c.depth, c.jump = p.depth+1, p
		if j := p.jump; j != nil && p.depth-j.depth == j.depth-j.jump.level() {
			c.jump = j.jump
		}
	}
	v.disk.log = append(v.disk.log, c)
	return View{v.disk, c.time, c}
}

// surely reports whether c has happened on every way to the view.
func (v View) surely(c *change) bool { return v.sure.ancestorAt(c.depth) == c }

// level is the depth in the tree of changes, whose root is nil.
func (c *change) level() int {
	if c == nil {
		return 0
	}
	return c.depth
}

// ancestorAt returns the first of c and its ancestors that is no deeper than depth.
func (c *change) ancestorAt(depth int) *change {
	for c.level() > depth {
		if c.jump.level() >= depth {
			c = c.jump
		} else {
			c = c.before.sure
		}
	}
	return c
}

func commonAncestor(a, b *change) *change {
	a, b = a.ancestorAt(b.level()), b.ancestorAt(a.level())
	for a != b {
		if a.jump != b.jump {
			a, b = a.jump, b.jump
		} else {
			a, b = a.before.sure, b.before.sure
		}
	}
	return a
}
