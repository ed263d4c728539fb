package program

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A member is one entry of an archive.
type member struct {
	name string
	kind paths.Kind
	text string // a file's content, or a link's target
}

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
func (c *Call) reachesRoot(tree paths.Tree) (reached bool) {
	if !path.IsAbs(tree.Root) || c.View.Kind(tree.Root) == paths.Missing {
		return true
	}
	c.View.Walk(&tree, paths.Search{Found: func(*paths.Entry) bool {
		reached = true
		return false
	}})
	return reached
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

// archiveMembers returns what an archive holds, if this call made it or it is small.
func (c *Call) archiveMembers(name string) (members []member, ok bool) {
	data := c.Text(name)
	if trees, made := c.archives[data]; made {
		for _, p := range trees {
			p.view.Walk(&p.tree, paths.Search{Found: func(e *paths.Entry) bool {
				if !e.Followed {
					members = append(members, c.packedMember(p, e))
				}
				return len(members) <= MaxValues
			}})
		}
		return members, len(members) <= MaxValues
	}
	if strings.HasPrefix(data, "PK") {
		return zipMembers(data)
	}
	return tarMembers(data)
}

func (c *Call) packedMember(p packed, e *paths.Entry) member {
	m, file := member{name: p.rename(e.Printed()), kind: e.Kind &^ paths.Missing}, e.Path()
	if m.kind == paths.Link {
		m.text, _ = p.view.Readlink(file)
	} else if m.kind != paths.Dir {
		m.text = c.later(func(then *Call) string {
			then.View = p.view
			return then.Text(file)
		})
	}
	return m
}

// mostUnpacked bounds how much of an archive is inflated.
const mostUnpacked = 16 << 20

func tarMembers(data string) (members []member, ok bool) {
	var stream io.Reader = strings.NewReader(data)
	if inflated, err := gzip.NewReader(strings.NewReader(data)); err == nil {
		stream = inflated
	}
	limited := &io.LimitedReader{R: stream, N: mostUnpacked}
	for r := tar.NewReader(limited); len(members) <= MaxValues; {
		h, err := r.Next()
		if err != nil {
			return members, err == io.EOF && limited.N > 0 && len(members) > 0
		}
		switch h.Typeflag {
		case tar.TypeDir:
			members = append(members, member{name: h.Name, kind: paths.Dir})
		case tar.TypeSymlink:
			members = append(members, member{h.Name, paths.Link, h.Linkname})
		case tar.TypeReg:
			members = append(members, member{h.Name, paths.File, decoded(io.ReadAll(r))})
		case tar.TypeXGlobalHeader:
		default:
			members = append(members, member{h.Name, paths.File, effect.Unknown})
		}
	}
	return nil, false
}

func zipMembers(data string) (members []member, ok bool) {
	r, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil || len(r.File) > MaxValues {
		return nil, false
	}
	left := uint64(mostUnpacked)
	for _, f := range r.File {
		m := member{f.Name, paths.File, effect.Unknown}
		switch f.Mode().Type() {
		case fs.ModeDir:
			m.kind = paths.Dir
		case fs.ModeSymlink:
			m.kind = paths.Link
		}
		if content, err := f.Open(); err == nil && f.UncompressedSize64 <= left {
			left -= f.UncompressedSize64
			m.text = decoded(io.ReadAll(content))
		}
		members = append(members, m)
	}
	return members, true
}
