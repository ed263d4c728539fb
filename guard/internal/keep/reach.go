package keep

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/stake"
	"github.com/bulkhead/bulkhead/internal/undo"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

// Limits on the files that one call keeps.
const (
	// maxInGit is how many files of its trees are kept whether or not git has them.
	maxInGit = 1000

	// Files that it only might reach are kept up to maxInReach. Ignored ones get a
	// part of that, so that a directory of data cannot crowd out the source code.
	maxInReach        = 20_000
	maxIgnoredInReach = 5000

	// maxHandedOver is the size of the largest file that is kept only because unseen code is given it.
	maxHandedOver = 16 << 20

	// maxSources is more than fit in the store's limit, however small they are.
	maxSources = undo.MaxCall / 4096
)

// addAll adds the files that an access reaches, but for rebuildable ones.
func (c *Copies) addAll(a *effect.Access) {
	switch {
	case stake.IsRebuildable(c.disk, a):
	case !effect.IsKnown(a.Path):
		c.addInReach(a, c.reachOf(a))
	case a.Kind&paths.Dir == 0 || a.Tree == nil && !a.Moved:
		// Given a directory, a program that takes no tree writes into it or fails.
		c.addTree(a, &paths.Tree{Root: a.Path, Enter: func(*paths.Entry) bool { return false }}, paths.Committed)
	case a.Bounded:
		c.addInReach(a, a.Tree)
	case a.Discard && a.Op == effect.Write: // git leaves the other files as they are
		c.addTree(a, new(stake.DiscardedFiles(a)), stake.LeastUnsaved(a))
	default:
		c.addWholeTree(a)
	}
}

// addHandedOver adds a file that unseen code is given, if it is unsaved. A large
// one is most likely data that is only read, and would slow every such call.
// A secret is not worth a second copy for so small a risk.
func (c *Copies) addHandedOver(a *effect.Access) {
	if !effect.IsKnown(a.Path) || c.rules.Secret(c.disk, a.Path) {
		return
	}
	isSmall := func(e *paths.Entry) bool {
		info, ok := e.Info()
		return !ok || info.Size() <= maxHandedOver
	}
	c.addTree(a, &paths.Tree{Root: a.Path, Enter: func(*paths.Entry) bool { return false }, Pick: isSmall}, paths.Edited)
}

// viewOf returns the disk as it is just before the access.
func viewOf(a *effect.Access) paths.View { return cmp.Or(a.Before, a.View) }

func (c *Copies) addTree(a *effect.Access, tree *paths.Tree, least paths.Class) {
	for file := range viewOf(a).Originals(tree, least) {
		c.add(a, file)
		if c.overflowed {
			return
		}
	}
}

// addWholeTree adds every file of a small tree, and the unsaved ones of a large one.
func (c *Copies) addWholeTree(a *effect.Access) {
	tree := new(stake.Files(a))
	for file := range viewOf(a).Originals(tree, paths.Committed) {
		c.inTrees++
		if c.inTrees > maxInGit {
			c.addTree(a, tree, stake.LeastUnsaved(a))
			return
		}
		c.add(a, file)
	}
}

// addInReach adds the unsaved files of a tree of which the access changes only some.
func (c *Copies) addInReach(a *effect.Access, bound *paths.Tree) {
	if bound == nil {
		return
	}
	tree, store := *bound, c.stored.CopiesDir()
	tree.Enter = func(e *paths.Entry) bool {
		isInstalled := e.Depth > 0 && places.IsDependency(e.Name) && !e.Tracked() // or .git
		return !isInstalled && e.Path() != store && (bound.Enter == nil || bound.Enter(e))
	}
	for file, class := range viewOf(a).Originals(&tree, stake.LeastUnsaved(a)) {
		if class == paths.Ignored {
			c.ignored++
		}
		if len(c.sources) >= maxInReach {
			return
		}
		if class != paths.Ignored || c.ignored <= maxIgnoredInReach {
			c.add(a, file)
		}
	}
}

// reachOf returns the files that a path with unknown parts could name, or nil if they are dealt with.
// An unknown part stands for a name, or at the start for anything in the project.
func (c *Copies) reachOf(a *effect.Access) *paths.Tree {
	project, known := c.disk.Project, effect.KnownPrefix(a.Path)
	var pattern strings.Builder
	for _, r := range a.Path {
		if effect.IsKnown(string(r)) {
			pattern.WriteString(wildcard.Escape(string(r)))
		} else {
			pattern.WriteByte('*')
		}
	}
	below := pattern.String() + "/*"
	if a.Tree == nil && c.sought[below] {
		return nil
	}
	c.sought[below] = true
	matches := func(e *paths.Entry) bool {
		return wildcard.Plain.Match(pattern.String(), e.Path()) || a.Tree != nil && wildcard.Plain.Match(below, e.Path())
	}
	tree := &paths.Tree{Root: project, Pick: matches}
	depth := 1 // outside a project
	switch {
	case known != "":
		tree.Root = path.Dir(known + "x")
		depth = strings.Count(a.Path[len(known):], "/") + 1
	case project != c.disk.Home && project != "/":
		return tree
	}
	if c.isTemporary(tree.Root + "/x") {
		return nil
	}
	tree.Enter = func(e *paths.Entry) bool { return e.Depth < depth || a.Tree != nil && matches(e) }
	return tree
}

// add adds a file, and the directories that a delete of a tree takes with it, for their modes.
func (c *Copies) add(a *effect.Access, file paths.Original) {
	c.addSource(file.Path, reached{a, file.Now})
	for dir := path.Dir(file.Path); a.Whole && pathname.Within(dir, a.Path); dir = path.Dir(dir) {
		if _, has := c.index[dir]; has {
			break
		}
		c.addSource(dir, reached{by: a})
	}
}

func (c *Copies) addSource(file string, r reached) {
	switch _, has := c.index[file]; {
	case has:
	case len(c.sources) == maxSources:
		c.overflowed = true
	default:
		c.index[file] = len(c.sources)
		c.sources, c.reached = append(c.sources, undo.Source{Path: file}), append(c.reached, r)
	}
}
