package paths

import (
	"iter"
	"slices"
	"sort"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// An overlay is the log of all changes, made from whichever view, with an index
// that is brought up to date only when something is looked up.
type overlay struct {
	log     []*change
	gitLog  []*change // those of the log that change only what git holds
	indexed int

	histories map[string]*history
	repeated  map[replacement]bool
	backups   map[string][]*change // by the root of their tree

	sources        map[source][]node
	sourceListings map[source]listing
}

// A history holds the changes to one path, each list oldest first.
type history struct {
	writes   []*change
	mkdirs   []*change // with every change that needs the path as a directory above it
	replaces []*change
	distinct []*change // the replaces that repeat no earlier one
	children []string  // the names below it that have a history
}

type replacement struct {
	op        op
	path, arg string
}

// A source is a path as some view shows it: what a copy was made from.
type source struct {
	View
	path string
}

// source returns where c, a copy of path or of a directory above it, took path from.
func (c *change) source(path string) source {
	return source{c.before, pathname.Join(c.arg, pathname.Below(path, c.path))}
}

// history returns the changes to path, or nil if no view has any.
func (v View) history(path string) *history {
	d := v.disk
	for ; d.indexed < v.time; d.indexed++ {
		d.index(d.log[d.indexed])
	}
	return d.histories[path]
}

func (d *Disk) index(c *change) {
	if c.tree != nil {
		return
	}
	switch h := d.startHistory(c.path); c.op {
	case opWrite, opAppend:
		h.writes = append(h.writes, c)
	case opMkdir:
		h.mkdirs = append(h.mkdirs, c)
	default:
		h.replaces = append(h.replaces, c)
		if key := (replacement{c.op, c.path, c.arg}); !d.repeated[key] {
			put(&d.repeated, key, true)
			h.distinct = append(h.distinct, c)
		}
	}
	// A program that is not understood may have made the directories on the way.
	for dir := pathname.Parent(c.path); c.op != opRemove && dir != "" && !d.isReal(dir); dir = pathname.Parent(dir) {
		h := d.histories[dir]
		h.mkdirs = append(h.mkdirs, c)
	}
}

func (d *Disk) startHistory(path string) *history {
	h := d.histories[path]
	if h == nil {
		h = new(history)
		put(&d.histories, path, h)
		if dir, name := pathname.Split(path); dir != "" && name != "" {
			above := d.startHistory(dir)
			above.children = append(above.children, name)
		}
	}
	return h
}

// upTo returns the changes that were recorded by the given time.
func upTo(changes []*change, time int) []*change {
	return changes[:sort.Search(len(changes), func(i int) bool { return changes[i].time > time })]
}

// between returns the changes recorded after since that the view knows.
func (v View) between(changes []*change, since int) []*change {
	return upTo(changes, v.time)[len(upTo(changes, since)):]
}

// recentReplaces is how many replacements of one path are told apart. Before
// those, a repeated one counts once, which keeps a long script linear.
const recentReplaces = 32

// replacements returns the changes that may have replaced path or a directory
// above it, newest first, back to one that surely left nothing of the past.
func (v View) replacements(path string) []*change {
	var all []*change
	hashed := 0
	for p := range pathname.Upward(path) {
		hashed += len(p)
		h := v.history(p)
		if h == nil {
			continue
		}
		known := upTo(h.replaces, v.time)
		old := max(len(known)-recentReplaces, 0)
		var erased bool
		all, erased = v.appendUntilErased(all, known[old:], path)
		if !erased && old > 0 {
			all, _ = v.appendUntilErased(all, upTo(h.distinct, known[old-1].time), path)
		}
	}
	v.disk.Spend(len(all)/4 + hashed/hashedBytesPerStep)
	if len(all) > maxStates {
		v.disk.fail(errTooManyStates)
	}
	slices.SortFunc(all, newestFirst)
	if i := slices.IndexFunc(all, func(c *change) bool { return v.erases(c, path) }); i >= 0 {
		return all[:i+1]
	}
	return all
}

// maxStates bounds the states that one path may be in, and the work of finding them.
const maxStates = 1000

func (v View) appendUntilErased(all, changes []*change, path string) (_ []*change, erased bool) {
	for _, c := range slices.Backward(changes[max(len(changes)-maxStates-1, 0):]) {
		all = append(all, c)
		if v.erases(c, path) {
			return all, true
		}
	}
	return all, false
}

func newestFirst(a, b *change) int { return b.time - a.time }

// erases reports whether c surely left nothing of what was at path before it.
func (v View) erases(c *change, path string) bool {
	return v.surely(c) && (c.op != opCopy || kindOf(c.source(path).copied())&(Missing|Dir) == 0)
}

// copied returns what a copy found. It is remembered, as a copy may be copied in turn.
func (s source) copied() []node {
	nodes, ok := s.disk.sources[s]
	if !ok && len(s.path) < pathname.Max && s.disk.Spend(lookupSteps) {
		nodes = s.changedNodes(s.path)
		remember(&s.disk.sources, s, nodes)
	}
	return nodes
}

// nodes appends each thing that may be at a path whose directory is resolved.
func (v View) nodes(nodes []node, path string) []node {
	if !v.HasChanges() {
		return append(nodes, v.disk.node(path))
	}
	return append(nodes, v.changedNodes(path)...)
}

// changedNodes lays the call's changes over what the disk has at the path.
func (v View) changedNodes(path string) (nodes []node) {
	for _, c := range v.replacements(path) {
		switch {
		case c.op == opCopy:
			found := c.source(path).copied()
			for _, n := range found {
				n.kind &^= Missing
				if n.kind == File {
					n.link = "" // a copy of a hard link is a file of its own
				}
				nodes = addNode(nodes, n)
			}
			if kindOf(found)&Missing != 0 {
				continue
			}
		case c.op == opRemove || c.path != path:
			nodes = addNode(nodes, node{kind: v.filled(path, c.time)})
		case c.op == opSymlink:
			nodes = addNode(nodes, node{Link, c.arg})
		case c.op == opHardlink:
			nodes = addNode(nodes, node{File, c.arg})
		}
		if v.surely(c) {
			return nodes
		}
	}
	n := v.disk.node(path)
	if n.kind&Missing != 0 {
		n.kind = n.kind&^Missing | v.filled(path, 0)
	}
	return addNode(nodes, n)
}

// filled returns what may have become of a path that was missing at the given time.
func (v View) filled(path string, since int) Kind {
	h := v.history(path)
	if h == nil {
		return Missing
	}
	kind := Missing
	fill := func(changes []*change, with Kind) {
		changes = v.between(changes, since)
		if len(changes) > 0 {
			kind |= with
			if v.surely(changes[0]) || v.surely(changes[len(changes)-1]) {
				kind &^= Missing
			}
		}
	}
	fill(h.writes, File)
	fill(h.mkdirs, Dir)
	return kind
}

// addNode adds n to a set, in which all that are not links make up one node.
func addNode(nodes []node, n node) []node {
	if n.kind == 0 || slices.Contains(nodes, n) {
		return nodes
	}
	if i := slices.IndexFunc(nodes, func(m node) bool { return m.link == "" }); i >= 0 && n.link == "" {
		nodes[i].kind |= n.kind
		return nodes
	}
	return append(nodes, n)
}

func kindOf(nodes []node) (kind Kind) {
	for _, n := range nodes {
		kind |= n.kind
	}
	return kind
}

// kindAt returns what may be at a path whose directory is resolved.
func (v View) kindAt(path string) Kind {
	var buf [2]node
	return kindOf(v.nodes(buf[:0], path))
}

// histories yields the history of path, and of everything below it that has one.
func (v View) histories(path string) iter.Seq2[string, *history] {
	return func(yield func(string, *history) bool) {
		for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
			h := v.history(queue[0])
			if h == nil || !yield(queue[0], h) {
				return
			}
			for _, name := range h.children {
				queue = append(queue, pathname.Join(queue[0], name))
			}
		}
	}
}

// Changed reports whether the call may have written the file at path.
func (v View) Changed(path string) bool {
	if !v.HasChanges() {
		return false
	}
	return slices.ContainsFunc(v.Resolve(path, true), func(t Target) bool { return v.rewritten(t.Path) })
}

// rewritten is Changed for a resolved path.
func (v View) rewritten(path string) bool {
	if h := v.history(path); h != nil && len(upTo(h.writes, v.time)) > 0 {
		return true
	}
	return slices.ContainsFunc(v.replacements(path), func(c *change) bool {
		return c.op == opHardlink || c.op == opCopy && (c.path == path || kindOf(c.source(path).copied()) != Missing)
	})
}
