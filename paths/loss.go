package paths

import (
	"iter"
	"slices"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/git"
)

// Files yields the files and links that the tree reaches whose class is least or
// worse. Least must be above Rebuildable. With Committed, no file is compared.
func (v View) Files(t *Tree, least Class) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := survey{classifier: classifier{v.attached(), least}}
		s.run(t, func(file string, class Class) bool { return class < least || yield(file) })
	}
}

// A Loss sums up the unsaved files of a tree.
type Loss struct {
	Count [Ignored + 1]int // by [Class], from Staged on

	Names []string // the paths of the first few; none if nothing would be lost
	More  bool     // counting stopped early, so there may be more

	// Committed says that the tree has files, all as the HEAD of one repository
	// around it holds them, so that git rm -r would take exactly those.
	Committed bool

	// Rebuildable says that all files of the tree are, if it has any, and were before the call too.
	Rebuildable bool
}

const (
	maxLossNames = 5
	// Once something would be lost, the verdict is known. Counting goes on for
	// this many files, which is all of most projects.
	filesAfterLoss = 10_000
)

// Loss sums up the files of the tree whose class is least or worse: Edited, or
// Staged for a command that resets the index. A .git directory counts as one
// untracked file, unless all that it holds has been pushed. A file that the call
// has backed up does not count.
func (v View) Loss(t *Tree, least Class) Loss {
	s := survey{classifier: classifier{v.attached(), least}, wholeGitDirs: true}
	loss := Loss{Rebuildable: !v.HasChanges()}
	files, allCommitted := 0, true
	s.run(t, func(file string, class Class) bool {
		files++
		loss.Rebuildable = loss.Rebuildable && class == Rebuildable
		allCommitted = allCommitted && class == Committed
		if class >= max(least, Staged) && !s.isBackedUp(file, t) {
			loss.Count[class]++
			if len(loss.Names) < maxLossNames {
				loss.Names = append(loss.Names, file)
			}
		}
		if len(loss.Names) > 0 && s.stopAt == 0 {
			s.stopAt = s.seen + filesAfterLoss - 1
		}
		return true
	})
	loss.More = s.stopped
	loss.Committed = allCommitted && files > 0 && !s.passedOver && !t.Index && s.isAtHead(t.Root)
	return loss
}

// isAtHead reports whether the call has left root alone, and nothing below it is staged.
func (v View) isAtHead(root string) bool {
	r := v.disk.owner(root)
	concerns := func(c *change) bool {
		return c.op != opMark && (pathname.Within(root, c.path) || pathname.Within(c.path, root))
	}
	if r == nil || r.Root == root || v.hasChangesBelow(root) || slices.ContainsFunc(upTo(v.disk.gitLog, v.time), concerns) {
		return false
	}
	differs := false
	readable := r.Index.Each(pathname.Below(root, r.Root), func(e *git.Entry) bool {
		_, differs = r.Staged(e.Path)
		return !differs
	})
	return readable && !differs
}

// hasChangesBelow reports whether the call may have changed root or anything in it by now.
func (v View) hasChangesBelow(root string) bool {
	if !v.HasChanges() {
		return false
	}
	for _, h := range v.histories(root) {
		if len(upTo(h.writes, v.time))+len(upTo(h.mkdirs, v.time))+len(upTo(h.replaces, v.time)) > 0 {
			return true
		}
	}
	return v.replacements(root) != nil
}
