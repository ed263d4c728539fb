package paths

import (
	"slices"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/git"
)

// A Class says where else a file's bytes are, and so what its loss would cost.
// From Edited on, a file is unsaved. For a command that resets git's index, it is from Staged on.
type Class uint8

// The classes of a file, from the safest on.
const (
	Rebuildable Class = iota // missing, made by the call, temporary, installed or built
	Committed                // git's HEAD holds it
	Staged                   // only git's index holds it
	Edited                   // tracked but changed since, or git cannot say
	Untracked                // in no index, inside a repository or not
	Ignored                  // untracked, and ignored by git
)

// Class returns the class of the file or link at the resolved path. A file that
// the call has moved keeps its class. If it may be one of several, the worst counts.
func (v View) Class(file string) Class {
	c := classifier{View: v.attached(), least: Staged}
	return c.class(file)
}

// arrivals returns the copies and hard links that may have brought the file to its
// path, newest first, and whether it may still be the one that the real disk has there.
func (v View) arrivals(file string) (moves []*change, onDisk bool) {
	if !v.HasChanges() {
		return nil, true
	}
	moves = v.replacements(file)
	onDisk = len(moves) == 0 || !v.erases(moves[len(moves)-1], file)
	return slices.DeleteFunc(moves, func(c *change) bool { return c.op != opCopy && c.op != opHardlink }), onDisk
}

// A classifier works out classes only as exactly as its user needs.
type classifier struct {
	View
	// least is the lowest class that matters. If that is Committed, tracked files
	// are not compared. If it is above Staged, HEAD is not asked.
	least Class
}

func (c *classifier) class(file string) Class { return c.classAt(source{c.View, file}) }

// classAt returns the class of the file that was at s, as the call has left it by then.
func (c *classifier) classAt(s source) (class Class) {
	if !c.disk.Spend(1) || len(s.path) >= pathname.Max {
		return Untracked
	}
	moves, onDisk := s.arrivals(s.path)
	for _, move := range moves {
		if from := move.source(s.path); !c.stillHas(from) {
			class = max(class, s.afterGit(c.classAt(from), move.time))
		}
	}
	if onDisk {
		class = max(class, s.afterGit(c.classOnDisk(s), 0))
	}
	if class == Committed && s.HasChanges() && s.isWritten() {
		return Rebuildable // what git has is safe, and the rest is the call's own work
	}
	return class
}

// stillHas reports whether the source of a copy is there yet, as it was.
func (c *classifier) stillHas(s source) bool {
	isLater := func(later *change) bool { return later.time > s.time }
	h := c.history(s.path)
	return !slices.ContainsFunc(c.replacements(s.path), isLater) && (h == nil || len(c.between(h.writes, s.time)) == 0)
}

func (s source) isWritten() bool {
	h := s.history(s.path)
	return h != nil && len(upTo(h.writes, s.time)) > 0
}

// afterGit applies to a class what git was surely given, and perhaps let go of, after the given time.
func (s source) afterGit(class Class, since int) Class {
	before := class
	for _, c := range s.between(s.disk.gitLog, since) {
		switch {
		case before < Staged:
		case c.op == opUnstage && class <= Staged && c.before.selects(c.tree, s.path):
			class = max(before, Edited)
		case c.op == opStage && class > Staged && s.surely(c) && c.before.selects(c.tree, s.path):
			class = Staged
		case c.op == opCommit && class == Staged && s.surely(c) && c.before.selects(c.tree, s.path):
			class = Committed
		}
	}
	return class
}

// classOnDisk returns the class of the file that the real disk has at s.
func (c *classifier) classOnDisk(s source) Class {
	if !c.disk.reaches(s.path) {
		return Rebuildable
	}
	dir, name := pathname.Split(s.path)
	dc := c.disk.contextOf(dir)
	if c.least <= Committed && dc.isPlainlyWork(name) && c.disk.node(s.path).kind&(File|Link) != 0 {
		return Committed // or worse, which git's files need not be read to tell
	}
	if r := dc.repository; r != nil && !dc.inGitDir {
		if class, tracked := c.classInIndex(r, s.path); tracked {
			if s.HasChanges() && s.replacements(r.Dir) != nil { // the call has removed .git
				return Untracked
			}
			return class
		}
	}
	if c.disk.node(s.path).kind&(File|Link) == 0 {
		return Rebuildable
	}
	return dc.classOfUntracked(name)
}

func (c *classifier) classInIndex(r *git.Repository, file string) (class Class, tracked bool) {
	rel := pathname.Below(file, r.Root)
	readable := r.Index.Each(rel, func(e *git.Entry) bool {
		tracked = len(e.Path) == len(rel) && kindOfType(e.Type) != Dir
		if tracked {
			class = c.classOfEntry(r, e)
		}
		return false
	})
	if !readable && c.disk.node(file).kind&(File|Link) != 0 {
		return Edited, true
	}
	return class, tracked
}

// mindsStaged reports whether Staged has to be told from Committed.
func (c *classifier) mindsStaged() bool {
	return c.least == Staged || slices.ContainsFunc(c.disk.gitLog, func(c *change) bool { return c.op == opUnstage })
}

func (c *classifier) classOfEntry(r *git.Repository, e *git.Entry) Class {
	if c.least <= Committed {
		return Committed
	}
	state := r.Index.Compare(e)
	if state == git.Changed {
		return Edited
	}
	if c.mindsStaged() {
		if unsaved, _ := r.Staged(e.Path); unsaved {
			return Staged
		}
	}
	if state == git.Deleted {
		return Rebuildable
	}
	return Committed
}
