package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
)

// accessSteps is what one access costs, to record and to judge.
const accessSteps = 12

// Path returns name as an absolute path, not cleaned, since a link may come
// before "..". A name that starts with a hole stays as it is.
func (c *Call) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "/proc/self/cwd"); ok && (rest == "" || rest[0] == '/') {
		return c.Dir + rest
	}
	if strings.HasPrefix(name, "/") || name != "" && effect.KnownPrefix(name) == "" {
		return name
	}
	return c.Dir + "/" + name
}

// Kind returns what may be at name, links followed.
func (c *Call) Kind(name string) paths.Kind { return kindOf(c.Resolve(name, true)) }

// LinkKind is like [Call.Kind], but follows no link in the last place.
func (c *Call) LinkKind(name string) paths.Kind { return kindOf(c.Resolve(name, false)) }

// Realpath returns the first place that name may lead to, links followed.
func (c *Call) Realpath(name string) string { return c.Resolve(name, true)[0].Path }

func kindOf(targets []paths.Target) (kind paths.Kind) {
	for _, t := range targets {
		kind |= t.Kind
	}
	return kind
}

// Resolve returns each place that name may lead to, and at least one.
func (c *Call) Resolve(name string, follow bool) []paths.Target {
	const anything = paths.Missing | paths.File | paths.Dir
	abs := c.Path(name)
	if abs[0] != '/' {
		return []paths.Target{{Path: cleanBelowHole(abs), Kind: anything}}
	}
	targets := c.View.Resolve(abs, follow)
	for i, t := range targets {
		if t.Kind == paths.Missing && HasHole(t.Path) && !c.View.Changed(t.Path) {
			targets[i].Kind = anything
		}
	}
	return targets
}

// cleanBelowHole cleans a path whose first component is unknown, and keeps that component.
func cleanBelowHole(p string) string {
	first, rest, _ := strings.Cut(p, "/")
	return strings.TrimSuffix(first+path.Clean("/"+rest), "/")
}

// IsStream reports whether name is a stream that the command already has, and so no file.
func IsStream(name string) bool {
	switch name {
	case "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty":
		return true
	}
	return strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// reopened returns the file that a stream's name leads to, or "". Opening
// /dev/fd/3 opens that file anew, even to write what was open only to read.
func (c *Call) reopened(stream string) string {
	_, below, _ := strings.Cut(strings.Replace(stream, "/stdin", "/fd/0", 1), "/fd/")
	number, _, _ := strings.Cut(below, "/")
	if file := c.OpenFile(number); file != "" {
		return file + below[len(number):]
	}
	return ""
}

// Record notes the access to the file that a.Word names, following a link in
// the last place if follow is set. If a.Tree is set, its Root and Name are
// filled in. It returns the places that the name leads to; none if there was no
// access, or if the word stands for a whole list of files.
func (c *Call) Record(a effect.Access, follow bool) []paths.Target {
	name := a.Word.Text
	if IsStream(name) {
		name = c.reopened(name)
	}
	if name == "" || IsStream(name) || c.Is(effect.DryRun) && a.Op >= effect.Write {
		return nil
	}
	if !c.Spend(accessSteps + len(name)/16) {
		return nil
	}
	a.Command = c.Command
	if c.Is(effect.Remote) {
		c.recordRemote(a)
		if c.OnRemote != nil {
			c.OnRemote(a, follow)
		}
		return nil
	}
	if list, ok := c.Effects.Files(name); ok && c.leadsToMembers(list) {
		tree := *list.Files
		if destroys := a.Op == effect.Delete && !a.Moved || a.Op == effect.Write && a.Change != effect.Attributes; destroys {
			tree = list.View.Pruned(tree) // it is walked for its rules, for what it loses, and for copies
		}
		tree.Deref = follow
		tree.Then = a.Tree
		a.Target, a.Tree, a.View = paths.Target{Path: tree.Root, Kind: paths.Dir}, &tree, list.View
		a.Lister = list.From
		a.Whole = a.Whole && tree.Pick == nil || list.Whole && a.Op == effect.Delete && !a.Moved
		c.Effects.Accesses = append(c.Effects.Accesses, a)
		return nil
	}
	if a.Op != effect.Delete && c.holdsLongList(name) && c.recordLongList(a, follow) {
		return nil
	}
	if c.HoldsList(name) {
		for _, words := range c.ExpandLists([]Word{a.Word}) {
			a.Word = words[0]
			c.Record(a, follow)
		}
		return nil
	}
	if a.Op == effect.Delete && c.Starred[name] && !strings.Contains(a.Word.Place.Raw(), path.Base(name)) {
		a.Clears = true
	}
	a.View = c.View
	targets := c.Resolve(name, follow)
	for _, a.Target = range targets {
		if a.Tree != nil {
			tree := *a.Tree
			tree.Root, tree.Name = a.Path, name
			c.CountTests(&tree, len(c.Options))
			a.Tree = &tree
		}
		c.Effects.Accesses = append(c.Effects.Accesses, a)
	}
	return targets
}

// recordRemote notes a change on another machine, for the rules that hold on any.
func (c *Call) recordRemote(a effect.Access) {
	if list, ok := c.Effects.Files(a.Word.Text); ok {
		a.Word.Text, a.Whole = list.Files.Name, list.Whole
	}
	if a.Op == effect.Read && c.Is(effect.Filters) && c.OnRemote == nil && secret.IsDotenv(path.Base(a.Word.Text)) && !secret.IsTemplate(a.Word.Text) {
		c.Traits |= effect.ShowsEnv // the settings of a server are its environment
	}
	if a.Op >= effect.Write && !a.Moved {
		c.Effects.Remote = append(c.Effects.Remote, a)
	}
}

// Change applies a change to the disk at each target. Where there are several,
// only one of them happens.
func (c *Call) Change(targets []paths.Target, change func(v paths.View, path string) paths.View) {
	before := c.View
	for i, t := range targets {
		switch {
		case t.Path[0] != '/':
		case i == 0:
			c.View = change(before, t.Path)
		default:
			c.View = c.View.Join(change(before, t.Path))
		}
	}
}

// Read records that the file's content is read.
func (c *Call) Read(w Word) { c.Record(effect.Access{Op: effect.Read, Word: w}, true) }

// Write records that the file is created or overwritten with text.
func (c *Call) Write(w Word, text string) {
	targets := c.Record(effect.Access{Op: effect.Write, Word: w}, true)
	// Given a directory, a program writes into it or fails.
	targets = slices.DeleteFunc(targets, func(t paths.Target) bool { return t.Kind == paths.Dir })
	c.Change(targets, func(v paths.View, path string) paths.View {
		return v.Write(path, text)
	})
}

// Append records that text is added to the file.
func (c *Call) Append(w Word, text string) {
	c.Change(c.Record(effect.Access{Op: effect.Write, Word: w, Change: effect.Append}, true), func(v paths.View, path string) paths.View {
		return v.Append(path, text)
	})
}

// Touch records a change that leaves the file's content alone, such as of its time.
func (c *Call) Touch(w Word) { c.Alter(w, effect.Attributes) }

// Alter records a write whose result is not known. Later commands see the old
// text, which is the best guess at the new. In a directory, any file may be written.
func (c *Call) Alter(w Word, change effect.Change) {
	a := effect.Access{Op: effect.Write, Word: w, Change: change}
	if change != effect.Attributes && !c.HoldsList(w.Text) && c.Kind(w.Text) == paths.Dir {
		a.Tree, a.Bounded = new(paths.Tree), true
	}
	c.Record(a, true)
}

// Edit records that the file is read and changed in place.
func (c *Call) Edit(w Word) {
	c.Read(w)
	c.Alter(w, effect.Edit)
}

// Delete records that the file or link itself is removed.
func (c *Call) Delete(w Word) {
	c.Change(c.Record(effect.Access{Op: effect.Delete, Word: w}, false), paths.View.Remove)
}

// Sweep records an access to the file and to what the tree's filters reach
// below it. A delete follows no link, and with no filter removes the whole tree.
func (c *Call) Sweep(op effect.Op, w Word, tree paths.Tree) {
	c.sweep(effect.Access{Op: op, Word: w}, tree)
}

func (c *Call) sweep(a effect.Access, tree paths.Tree) {
	a.Tree, a.Whole = &tree, a.Op == effect.Delete && tree.Pick == nil && tree.Enter == nil
	if targets := c.Record(a, a.Op != effect.Delete); a.Whole {
		c.Change(targets, paths.View.Remove)
	}
}

// DeleteTree records that w is removed with all below it. A plain file is no tree.
func (c *Call) DeleteTree(w Word, forced bool) {
	a := effect.Access{Op: effect.Delete, Word: w, Forced: forced}
	if kind := c.LinkKind(w.Text); kind == paths.Missing || kind&paths.Dir != 0 {
		c.sweep(a, paths.Tree{})
	} else {
		c.Change(c.Record(a, false), paths.View.Remove)
	}
}

// ReadIfPath records a read if the word, or its value after "=" or "@", is a path:
// it names something on the disk, or is written as only a path would be.
func (c *Call) ReadIfPath(w Word) {
	const longestName = 1024
	name := w.Text
	if name == "" || len(name) > longestName || strings.Contains(name, "\n") || c.Is(effect.Remote) {
		return
	}
	if scheme, rest, isURL := strings.Cut(name, "://"); isURL {
		if scheme == "file" {
			c.ReadIfPath(w.With(rest))
		}
		return
	}
	prose := strings.ContainsAny(name, " \t(){}|;*\\")
	if key, value, ok := strings.Cut(name, "="); ok && !prose && !strings.Contains(key, "/") {
		name = value
	}
	name = strings.TrimPrefix(name, "@")
	pathlike := !prose && (strings.HasPrefix(name, ".") || strings.Contains(name, "/"))
	if isList := c.IsList(name); isList || pathlike || effect.IsKnown(name) && c.Kind(name) != paths.Missing {
		c.Record(effect.Access{Op: effect.Read, Word: w.With(name), Guessed: true, Settings: c.namesEnvFile(w)}, !isList)
	}
}

// ReadIfPaths is [Call.ReadIfPath] for each word.
func (c *Call) ReadIfPaths(words []Word) {
	for _, w := range words {
		c.ReadIfPath(w)
	}
}

// ReadTree records a read of what the tree reaches below a directory, or of the file that w names.
func (c *Call) ReadTree(w Word, tree paths.Tree) {
	switch {
	case w.Text == "-":
	case c.Kind(w.Text)&paths.Dir != 0:
		c.Sweep(effect.Read, w, tree)
	default:
		c.Read(w)
	}
}

// Mkdir records that a directory is made, unless something is already there.
func (c *Call) Mkdir(w Word) {
	if c.Kind(w.Text)&paths.Missing == 0 {
		return
	}
	targets := c.Record(effect.Access{Op: effect.Write, Word: w, Change: effect.Attributes}, true)
	c.Change(targets, paths.View.Mkdir)
	// Rules tell a directory named .env from the file by this.
	for i := range targets {
		c.Effects.Accesses[len(c.Effects.Accesses)-1-i].Kind = paths.Dir
	}
}

// Below returns the word for a path inside dir.
func Below(dir Word, name string) Word {
	name = strings.Trim(name, "/")
	if name == "" {
		return dir
	}
	return dir.With(strings.TrimSuffix(dir.Text, "/") + "/" + name)
}
