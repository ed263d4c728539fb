package archive

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// A Packed is a tree that this call put into an archive.
type Packed struct {
	View    paths.View
	Tree    paths.Tree
	Partial bool                // the archive may hold other files too
	rename  func(string) string // from a path as the tree prints it to its name in the archive
}

// archives holds what each archive contains, by the hole for its content.
type archives map[string][]Packed

// archivesOf returns the archives that the tool call has made so far.
func archivesOf(c *program.Call) archives {
	return program.Shared(c.World, "archives", func() archives { return archives{} })
}

// pack records that the tree at w is read into the archive that the command
// makes. With remove, it is deleted afterwards.
func pack(c *program.Call, w effect.Word, tree paths.Tree, remove bool) {
	stored := Packed{View: c.View, Tree: tree}
	if list, ok := c.Effects.Files(w.Text); ok {
		stored = Packed{View: list.View, Tree: *list.Files}
		stored.Tree.Then = &tree
	} else {
		stored.Tree.Root, stored.Tree.Name = c.Resolve(w.Text, tree.Links)[0].Path, w.Text
	}
	Store(c, stored)
	a := effect.Access{Op: effect.Read, Word: w}
	if c.Kind(w.Text)&paths.Dir != 0 {
		a.Tree = &tree
	} else if tree.Pick != nil && !reachesRoot(c, stored.Tree) {
		return
	}
	c.Record(a, tree.Links)
	if remove {
		a.Op, a.Moved = effect.Delete, true
		if targets := c.Record(a, false); tree.Pick == nil {
			c.Change(targets, paths.View.Remove)
		}
	}
}

// Store notes that the archive which the command makes holds a tree.
func Store(c *program.Call, p Packed) {
	p.Partial = p.Partial || c.AfterUnseen()
	if !path.IsAbs(p.Tree.Root) {
		return
	}
	p.rename = memberNames(c)
	archivesOf(c)[c.UnknownContent()] = append(archivesOf(c)[c.UnknownContent()], p)
}

// writeArchive records that the archive is written with all that has been packed.
// That saves the files, unless an option may leave some out, or give several of them one name.
func writeArchive(c *program.Call, archive effect.Word, mayDropSome bool) {
	before, dest := c.View, c.Resolve(archive.Text, true)
	c.Apply(program.RoleWrite, archive)
	if c.View != before && len(dest) == 1 && !mayDropSome {
		for _, p := range archivesOf(c)[c.UnknownContent()] {
			files.BackUp(c, before, p.Tree, dest[0])
		}
	}
}

// reachesRoot reports whether the tree's filters may let through the file at its root.
func reachesRoot(c *program.Call, tree paths.Tree) bool {
	return !path.IsAbs(tree.Root) || c.View.Kind(tree.Root) == paths.Missing || pick.ReachesAny(c.View, tree)
}

// An extraction says where and what to unpack.
type extraction struct {
	dest     effect.Word
	named    []effect.Word // the members asked for, or patterns for them; none for all
	excludes []string      // patterns for members to leave
	strip    int           // how many leading directories to drop; negative for all
	keep     bool          // leave the files that exist
}

// unpack records the writes of an extraction. Where the archive cannot be
// read, they are those of the named members, or else of the destination.
func unpack(c *program.Call, archive effect.Word, x extraction) {
	rename := memberNames(c)
	members, ok := archiveMembers(c, archive.Text)
	isPartial := slices.ContainsFunc(archivesOf(c)[c.Content(archive.Text)], func(p Packed) bool { return p.Partial })
	if len(x.named) == 0 && (!ok || isPartial) {
		fillDirectory(c, x.dest)
	}
	if !ok || isPartial {
		for _, w := range x.named {
			if name := stripDirectories(rename(w.Text), x.strip); name != "" {
				c.Alter(w.With(program.Below(x.dest, name).Text), effect.Replace)
			}
		}
	}
	if !ok {
		return
	}
	named := make([]string, len(x.named))
	for i, w := range x.named {
		named[i] = strings.TrimSuffix(w.Text, "/")
	}
	for _, m := range members {
		name := stripDirectories(rename(m.name), x.strip)
		w := archive.With(program.Below(x.dest, name).Text)
		switch {
		case name == "", len(named) > 0 && !coversMember(named, m.name), isExcluded(x.excludes, m.name):
		case x.keep && c.LinkKind(w.Text)&paths.Missing == 0:
		case m.kind == paths.Dir && x.strip >= 0:
			c.Mkdir(w)
		case m.kind == paths.Link:
			files.Symlink(c, m.text, w)
		case m.kind != paths.Dir:
			c.Change(c.Record(effect.Access{Op: effect.Write, Word: w}, false), func(v paths.View, file string) paths.View {
				return v.Mkdir(path.Dir(file)).Write(file, m.text)
			})
		}
	}
}

func fillDirectory(c *program.Call, dir effect.Word) {
	if c.Kind(dir.Text) == paths.Missing {
		c.Mkdir(dir)
	} else {
		c.Alter(dir, effect.Replace)
	}
}

// stripDirectories drops the first n components of a member's name, or with a negative n all but the last.
func stripDirectories(name string, n int) string {
	name = strings.Trim(name, "/")
	if n < 0 {
		return path.Base(name)
	}
	for ; n > 0 && name != ""; n-- {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

// coversMember reports whether a pattern matches the name or a directory above it.
func coversMember(patterns []string, name string) bool {
	for name := range pathname.Upward(strings.TrimSuffix(name, "/")) {
		if pick.MatchAny(patterns, name) {
			return true
		}
	}
	return slices.ContainsFunc(patterns, program.HasHole)
}

// isExcluded applies tar's patterns, which match from the start of any component.
func isExcluded(patterns []string, name string) bool {
	possible := slices.ContainsFunc(patterns, func(p string) bool { return mayMatchWithin(p, name) })
	for more := possible && !slices.ContainsFunc(patterns, program.HasHole); more; _, name, more = strings.Cut(name, "/") {
		if coversMember(patterns, name) {
			return true
		}
	}
	return false
}

// mayMatchWithin is a quick test that most names fail: it looks for the
// pattern's first literal text.
func mayMatchWithin(pattern, name string) bool {
	literal, _ := scan.Until(strings.TrimLeft(pattern, "*?"), `*?[\`)
	return strings.Contains(name, literal)
}
