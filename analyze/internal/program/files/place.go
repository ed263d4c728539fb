package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
)

// A Transfer is one source, and the path that it is given.
type Transfer struct{ From, To effect.Word }

// WriteCopy records the write of one file, and gives it the source's content.
func WriteCopy(c *program.Call, t Transfer, followFrom, followTo bool) {
	text, isStream := c.Stream(t.From.Text)
	if isStream || program.HasHole(c.Path(t.From.Text)) {
		if !isStream {
			text = c.UnknownContent()
		}
		c.Write(t.To, text)
		return
	}
	before, sources := c.View, c.Resolve(t.From.Text, followFrom)
	from, isOne := sources[0].Path, len(sources) == 1
	targets := c.Record(effect.Access{Op: effect.Write, Word: t.To, From: from}, followTo)
	copyInView(c, sources, targets)
	if isOne && len(targets) == 1 {
		BackUp(c, before, paths.Tree{Root: from, Enter: pick.Never}, targets[0])
	}
}

// copyInView puts what is at any of the sources at any of the targets.
func copyInView(c *program.Call, sources, targets []paths.Target) {
	sources = slices.DeleteFunc(sources, func(t paths.Target) bool { return t.Kind == paths.Missing })
	c.Change(sources, func(v paths.View, from string) paths.View {
		c.View = v
		c.Change(targets, func(v paths.View, to string) paths.View { return v.Copy(from, to) })
		return c.View
	})
}

// CopyTree records that what the tree reaches is read, and written below the destination.
// The tree's filters must not depend on where its root is.
func CopyTree(c *program.Call, t Transfer, tree paths.Tree, keepExisting bool) {
	c.Sweep(effect.Read, t.From, tree)
	WriteTreeCopy(c, t, tree, keepExisting)
}

// WriteTreeCopy records the writes of [CopyTree], and puts the copies on the disk.
func WriteTreeCopy(c *program.Call, t Transfer, tree paths.Tree, keepExisting bool) {
	before := c.View
	source, dest := c.Resolve(t.From.Text, true)[0], c.Resolve(t.To.Text, true)[0]
	saved := tree
	saved.Root = source.Path
	if program.HasHole(c.Path(t.From.Text)) || program.HasHole(c.Path(t.To.Text)) {
		c.Alter(t.To, effect.Replace)
		BackUp(c, before, saved, dest)
		return
	}
	if source.Path == dest.Path {
		return
	}
	if !c.Is(effect.DryRun | effect.Remote) {
		copyInView(c, []paths.Target{source}, []paths.Target{dest})
		if tree.Pick != nil {
			dropUnpicked(c, before, source.Path, dest.Path, tree)
		}
		BackUp(c, before, saved, dest)
	}
	// Under a new name, a dependency tree still holds only other people's files.
	if dest.Kind == paths.Missing && places.IsDependency(path.Base(source.Path)) {
		c.Touch(t.To)
		return
	}
	copied := func(e *paths.Entry) bool {
		return before.Resolve(path.Join(source.Path, e.Rel()), false)[0].Kind != paths.Missing
	}
	written := tree
	written.Links = false
	// A destination that was there before also holds files that are not copies.
	if dest.Kind != paths.Missing {
		written.Enter = pick.Both(tree.Enter, copied)
		written.Pick = pick.Both(tree.Pick, func(e *paths.Entry) bool {
			return copied(e) && (!pick.IsDir(e) && !keepExisting || before.Kind(e.Path())&paths.Missing != 0)
		})
	}
	c.Record(effect.Access{Op: effect.Write, Word: t.To, Tree: &written, From: source.Path, Before: before}, true)
}

// dropUnpicked takes what the filters left out of a copy off the disk again. In
// a large tree it gives up, which leaves later commands seeing too much.
func dropUnpicked(c *program.Call, before paths.View, source, dest string, tree paths.Tree) {
	seen := 0
	before.Walk(&paths.Tree{Root: source, IgnoreFiles: tree.IgnoreFiles, Enter: tree.Enter}, paths.Search{
		Skip: func(e *paths.Entry) bool { return places.IsDependency(e.Name) },
		Found: func(e *paths.Entry) bool {
			if !tree.Pick(e) {
				if copied := path.Join(dest, e.Rel()); before.Kind(copied) == paths.Missing {
					c.View = c.View.Remove(copied)
				}
			}
			seen++
			return seen < program.MaxValues
		},
	})
}

// Move records that a file or a tree is moved.
func Move(c *program.Call, t Transfer) {
	source, dest := c.Resolve(t.From.Text, false)[0].Path, c.Resolve(t.To.Text, false)[0].Path
	if pathname.Within(dest, source) && !program.HasHole(dest) {
		return // nothing moves onto or into itself
	}
	sources := recordMove(c, t.From, dest)
	if c.LinkKind(t.From.Text)&paths.Dir != 0 {
		WriteTreeCopy(c, t, paths.Tree{}, false)
	} else {
		WriteCopy(c, t, false, false)
	}
	c.Change(sources, paths.View.Remove)
	if hole, ok := c.FirstList(t.From.Text); ok {
		// Too many files to follow one by one: any of them may now be at the destination, and only there.
		list, _ := c.Effects.Files(hole)
		into := c.Realpath(path.Dir(effect.KnownPrefix(t.To.Text) + "x"))
		if from := list.Files.Root; into != from {
			c.View = c.View.Join(c.View.Copy(from, into).Remove(from))
		}
	}
}

// MoveAway records a move to somewhere that later commands do not look.
func MoveAway(c *program.Call, w effect.Word) { c.Change(recordMove(c, w, ""), paths.View.Remove) }

func recordMove(c *program.Call, w effect.Word, to string) []paths.Target {
	a := effect.Access{Op: effect.Delete, Word: w, Moved: true, To: to}
	if c.LinkKind(w.Text)&paths.Dir != 0 {
		a.Tree = &paths.Tree{}
	}
	return c.Record(a, false)
}

// Symlink records that a link to the target is made.
func Symlink(c *program.Call, target string, link effect.Word) {
	c.Change(c.Record(effect.Access{Op: effect.Write, Word: link, Link: true}, false), func(v paths.View, path string) paths.View {
		return v.Symlink(target, path)
	})
}

// hardlink counts as a read, since nothing on the disk will tell that the new name is the old file.
func hardlink(c *program.Call, t Transfer) {
	sources := c.Record(effect.Access{Op: effect.Read, Word: t.From, Link: true}, c.Has("-L"))
	targets := c.Record(effect.Access{Op: effect.Write, Word: t.To, Link: true}, false)
	if len(sources) > 0 && path.IsAbs(sources[0].Path) {
		c.Change(targets, func(v paths.View, path string) paths.View { return v.Hardlink(sources[0].Path, path) })
	}
}

// MayReplaceAny records that the transfers may replace any file in the directories
// that they fill, where the disk does not tell what their sources hold. A source
// may be what a clone, a generator or a build has just made.
func MayReplaceAny(c *program.Call, transfers ...Transfer) {
	filled := make(map[string]bool)
	for _, t := range transfers {
		from, dir := t.From.Text, t.To
		if c.HoldsList(from) || !c.AfterUnseen() && !program.HasHole(c.Path(from)) {
			continue
		}
		isUnmatchedGlob := strings.ContainsAny(path.Base(from), "*?[") && c.LinkKind(from)&paths.Missing != 0
		if (isUnmatchedGlob || c.Starred[from]) && path.Base(dir.Text) == path.Base(from) {
			dir.Text = program.Dirname(dir.Text)
		}
		if !filled[dir.Text] && c.Kind(dir.Text) == paths.Dir {
			filled[dir.Text] = true
			c.Alter(dir, effect.Replace)
		}
	}
}
