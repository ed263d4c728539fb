// Package stake says which files an access puts at stake. The rules that stop a
// loss and the copies that are kept against one must agree on that.
package stake

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// Files returns the files that an access reaches, as a tree.
func Files(a *effect.Access) paths.Tree {
	if a.Tree != nil {
		return *a.Tree
	}
	return paths.Tree{Root: a.Path}
}

// DiscardedFiles returns the files that an access of a discard reaches, changed or not.
func DiscardedFiles(a *effect.Access) paths.Tree {
	tree := Files(a)
	switch {
	case a.Tree == nil:
		tree.Index = a.View.Tracked(a.Path) // the index may have work for a file that is gone
	case tree.Index && a.Lister == nil:
		tree.Confirm = nil // it only looks for changes, which a file's class tells faster
	}
	return tree
}

// LeastUnsaved returns the lowest class of file that the access would lose.
func LeastUnsaved(a *effect.Access) paths.Class {
	if a.Unstage {
		return paths.Staged
	}
	return paths.Edited
}

// RestoresFromGit reports whether the access gives a file the content that git has for it.
func RestoresFromGit(a *effect.Access) bool {
	return a.Op == effect.Write && (a.Discard || a.Command != nil && a.Command.Is(effect.Discards|effect.Restages))
}

// rebuildableTrees holds the deletes that reach nothing worth a copy.
type rebuildableTrees map[*effect.Access]bool

// NoteLoss remembers, for the rest of the call, if a delete reaches only
// rebuildable files. That spares a second walk of what may be a very large tree.
func NoteLoss(disk *paths.Disk, a *effect.Access, l paths.Loss) {
	if !l.Rebuildable || a.Tree == nil || disk == nil {
		return
	}
	known := paths.Memo[rebuildableTrees](disk)
	if *known == nil {
		*known = rebuildableTrees{}
	}
	(*known)[a] = true
}

// IsRebuildable reports whether [NoteLoss] has found that a delete reaches only rebuildable files.
func IsRebuildable(disk *paths.Disk, a *effect.Access) bool {
	return a.Tree != nil && (*paths.Memo[rebuildableTrees](disk))[a]
}
