package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A packed is a tree that this call put into an archive.
type packed struct {
	view   paths.View
	tree   paths.Tree
	rename func(string) string // from a path as the tree prints it to its name in the archive
}

// pack records that the tree at w is read into the archive that the command
// makes. With remove, it is deleted afterwards.
func (c *Call) pack(w Word, tree paths.Tree, remove bool) {
	stored := packed{view: c.View, tree: tree}
	if list, ok := c.Effects.Files(w.Text); ok {
		stored = packed{view: list.View, tree: *list.Files}
		stored.tree.Then = &tree
	} else {
		stored.tree.Root, stored.tree.Name = c.Resolve(w.Text, tree.Links)[0].Path, w.Text
	}
	c.store(stored)
	a := effect.Access{Op: effect.Read, Word: w}
	if c.Kind(w.Text)&paths.Dir != 0 {
		a.Tree = &tree
	} else if tree.Pick != nil && !c.reachesRoot(stored.tree) {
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

// store notes that the archive which the command makes holds a tree.
func (c *Call) store(p packed) {
	if !path.IsAbs(p.tree.Root) {
		return
	}
	if c.archives == nil {
		c.archives = make(map[string][]packed)
	}
	p.rename = c.memberNames()
	c.archives[c.product()] = append(c.archives[c.product()], p)
}

// reachesRoot reports whether the tree's filters may let through the file at its root.
func (c *Call) reachesRoot(tree paths.Tree) bool {
	return !path.IsAbs(tree.Root) || c.View.Kind(tree.Root) == paths.Missing || reachesAny(c.View, tree)
}

// An extraction says where and what to unpack.
type extraction struct {
	dest     Word
	named    []Word   // the members asked for, or patterns for them; none for all
	excludes []string // patterns for members to leave
	strip    int      // how many leading directories to drop; negative for all
	keep     bool     // leave the files that exist
}

// unpack records the writes of an extraction. Where the archive cannot be
// read, they are those of the named members, or else of the destination.
func (c *Call) unpack(archive Word, x extraction) {
	rename := c.memberNames()
	members, ok := c.archiveMembers(archive.Text)
	if !ok {
		if len(x.named) == 0 {
			c.mkdirOrTouch(x.dest)
		}
		for _, w := range x.named {
			if name := stripDirectories(rename(w.Text), x.strip); name != "" {
				c.touch(w.With(below(x.dest, name).Text))
			}
		}
		return
	}
	named := make([]string, len(x.named))
	for i, w := range x.named {
		named[i] = strings.TrimSuffix(w.Text, "/")
	}
	for _, m := range members {
		name := stripDirectories(rename(m.name), x.strip)
		w := archive.With(below(x.dest, name).Text)
		switch {
		case name == "", len(named) > 0 && !coversMember(named, m.name), isExcluded(x.excludes, m.name):
		case x.keep && c.linkKind(w.Text)&paths.Missing == 0:
		case m.kind == paths.Dir && x.strip >= 0:
			c.mkdir(w)
		case m.kind == paths.Link:
			c.symlink(m.text, w)
		case m.kind != paths.Dir:
			c.Change(c.Record(effect.Access{Op: effect.Write, Word: w}, false), func(v paths.View, file string) paths.View {
				return v.Mkdir(path.Dir(file)).Write(file, m.text)
			})
		}
	}
}

func (c *Call) mkdirOrTouch(dir Word) {
	if c.Kind(dir.Text) == paths.Missing {
		c.mkdir(dir)
	} else {
		c.touch(dir)
	}
}

// stripDirectories drops the first n components of a member's name, or with a negative n all but the last.
func stripDirectories(name string, n int) string {
	if name = strings.Trim(name, "/"); n < 0 {
		return path.Base(name)
	}
	for ; n > 0 && name != ""; n-- {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

// coversMember reports whether a pattern matches the name or a directory above it.
func coversMember(patterns []string, name string) bool {
	for name = strings.TrimSuffix(name, "/"); ; name = name[:strings.LastIndexByte(name, '/')] {
		if matchAny(patterns, name) || slices.ContainsFunc(patterns, hasHole) {
			return true
		}
		if !strings.Contains(name, "/") {
			return false
		}
	}
}

// isExcluded applies tar's patterns, which match from the start of any component.
func isExcluded(patterns []string, name string) bool {
	possible := slices.ContainsFunc(patterns, func(p string) bool { return mayMatchWithin(p, name) })
	for more := possible && !slices.ContainsFunc(patterns, hasHole); more; _, name, more = strings.Cut(name, "/") {
		if coversMember(patterns, name) {
			return true
		}
	}
	return false
}

// mayMatchWithin is a quick test that most names fail: it looks for the
// pattern's first literal text.
func mayMatchWithin(pattern, name string) bool {
	literal := strings.TrimLeft(pattern, "*?")
	if end := strings.IndexAny(literal, `*?[\`); end >= 0 {
		literal = literal[:end]
	}
	return strings.Contains(name, literal)
}
