package program

import (
	"path"
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A transfer is one source, and the path that it is given.
type transfer struct{ from, to Word }

// place records the write of one file, and gives it the source's content.
func (c *Call) place(t transfer, followFrom, followTo bool) {
	text, isStream := c.stream(t.from.Text)
	if isStream || hasHole(c.Path(t.from.Text)) {
		if !isStream {
			text = c.product()
		}
		c.Write(t.to, text)
		return
	}
	sources := c.Resolve(t.from.Text, followFrom)
	c.mirror(sources, c.Record(effect.Access{Op: effect.Write, Word: t.to}, followTo))
}

// mirror puts what is at any of the sources at any of the targets.
func (c *Call) mirror(sources, targets []paths.Target) {
	sources = slices.DeleteFunc(sources, func(t paths.Target) bool { return t.Kind == paths.Missing })
	c.Change(sources, func(v paths.View, from string) paths.View {
		c.View = v
		c.Change(targets, func(v paths.View, to string) paths.View { return v.Copy(from, to) })
		return c.View
	})
}

// copyTree records that what the tree reaches is read, and written below the destination.
// The tree's filters must not depend on where its root is.
func (c *Call) copyTree(t transfer, tree paths.Tree, keepExisting bool) {
	c.sweep(effect.Read, t.from, tree)
	c.placeTree(t, tree, keepExisting)
}

// placeTree records the writes of [Call.copyTree], and puts the copies on the disk.
func (c *Call) placeTree(t transfer, tree paths.Tree, keepExisting bool) {
	if hasHole(c.Path(t.from.Text)) || hasHole(c.Path(t.to.Text)) {
		c.touch(t.to)
		return
	}
	before := c.View
	source, dest := c.Resolve(t.from.Text, true)[0], c.Resolve(t.to.Text, true)[0]
	if source.Path == dest.Path {
		return
	}
	if !c.Is(effect.DryRun | effect.Remote) {
		c.mirror([]paths.Target{source}, []paths.Target{dest})
		if tree.Pick != nil {
			c.dropUnpicked(before, source.Path, dest.Path, tree)
		}
	}
	// Under a new name, a dependency tree still holds only other people's files.
	if dest.Kind == paths.Missing && paths.IsDependency(path.Base(source.Path)) {
		c.touch(t.to)
		return
	}
	copied := func(e *paths.Entry) bool {
		return before.Resolve(path.Join(source.Path, e.Rel()), false)[0].Kind != paths.Missing
	}
	written := tree
	written.Links = false
	// A destination that was there before also holds files that are not copies.
	if dest.Kind != paths.Missing {
		written.Enter = both(tree.Enter, copied)
		written.Pick = both(tree.Pick, func(e *paths.Entry) bool {
			return copied(e) && (!isDir(e) && !keepExisting || before.Kind(e.Path())&paths.Missing != 0)
		})
	}
	c.Record(effect.Access{Op: effect.Write, Word: t.to, Tree: &written}, true)
}

// dropUnpicked takes what the filters left out of a copy off the disk again. In
// a large tree it gives up, which leaves later commands seeing too much.
func (c *Call) dropUnpicked(before paths.View, source, dest string, tree paths.Tree) {
	seen := 0
	before.Walk(&paths.Tree{Root: source, IgnoreFiles: tree.IgnoreFiles, Enter: tree.Enter}, paths.Search{
		Skip: func(e *paths.Entry) bool { return paths.IsDependency(e.Name) },
		Found: func(e *paths.Entry) bool {
			if !tree.Pick(e) {
				if copied := path.Join(dest, e.Rel()); before.Kind(copied) == paths.Missing {
					c.View = c.View.Remove(copied)
				}
			}
			seen++
			return seen < MaxValues
		},
	})
}

func (c *Call) move(t transfer) {
	source, dest := c.Resolve(t.from.Text, false)[0].Path, c.Resolve(t.to.Text, false)[0].Path
	if paths.Within(dest, source) && !hasHole(dest) {
		return // nothing moves onto or into itself
	}
	sources := c.recordMove(t.from)
	if c.linkKind(t.from.Text)&paths.Dir != 0 {
		c.placeTree(t, paths.Tree{}, false)
	} else {
		c.place(t, false, false)
	}
	c.Change(sources, paths.View.Remove)
}

// moveAway records a move to somewhere that later commands do not look.
func (c *Call) moveAway(w Word) { c.Change(c.recordMove(w), paths.View.Remove) }

func (c *Call) recordMove(w Word) []paths.Target {
	a := effect.Access{Op: effect.Delete, Word: w, Moved: true}
	if c.linkKind(w.Text)&paths.Dir != 0 {
		a.Tree = &paths.Tree{}
	}
	return c.Record(a, false)
}

func (c *Call) symlink(target string, link Word) {
	c.Change(c.Record(effect.Access{Op: effect.Write, Word: link}, false), func(v paths.View, path string) paths.View {
		return v.Symlink(target, path)
	})
}

// hardlink counts as a read, since nothing on the disk will tell that the new name is the old file.
func (c *Call) hardlink(t transfer) {
	sources := c.Record(effect.Access{Op: effect.Read, Word: t.from}, c.Has("-L"))
	targets := c.Record(effect.Access{Op: effect.Write, Word: t.to}, false)
	if len(sources) > 0 && path.IsAbs(sources[0].Path) {
		c.Change(targets, func(v paths.View, path string) paths.View { return v.Hardlink(sources[0].Path, path) })
	}
}
