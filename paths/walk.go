package paths

import "sync"

// A Search is what the one who walks a tree is after.
type Search struct {
	Skip  func(*Entry) bool // whether to stay out of a directory; nil for none
	Want  func(*Entry) bool // a cheap test made before the tree's Pick and Confirm; nil for all
	Found func(*Entry) bool // receives each entry that passes; false ends the walk
}

// Walk visits the tree, parents first and in the order of names. It passes over
// what it cannot read, and ends early at a limit, which [Disk.Err] then reports.
func (v View) Walk(t *Tree, s Search) {
	w := &walk{View: v.attached(), Tree: t, Search: s}
	// Its entries count only while it lasts, so that a call may search a large tree twice.
	d, c := w.disk, &scout{root: t.Root}
	defer func(entries int, outer *scout) {
		c.over.Store(true)
		d.entries, d.scout = entries, outer
	}(d.entries, d.scout)
	d.scout = c
	w.start(w.kindAt(t.Root))
}

type walk struct {
	View
	*Tree
	Search
	repository *repository // whose index is walked in place of the disk
}

// The methods of a walk report whether it is to go on.

func (w *walk) start(kind Kind) bool {
	if w.Index {
		if r := w.repositoryOf(w.Root); r != nil && r.index.load() {
			w.repository = r
			if kind = r.index.kindAt(below(w.Root, r.root)); kind == Missing {
				return true
			}
		}
	}
	if kind &^= Missing; kind == 0 {
		return true
	}
	dir, name := split(w.Root)
	return w.visit(&Entry{Dir: dir, Name: name, Kind: kind, in: &folder{walk: w, dir: dir, depth: -1}})
}

func (w *walk) visit(e *Entry) bool {
	var targets []Entry
	if e.Kind&Link != 0 && (w.Links || w.Deref) {
		targets = w.follow(e)
	}
	if w.Then != nil {
		if e.Kind == File && targets == nil && !w.Then.Index && !passes(w.Want, e) {
			return true // the next tree would be this file alone
		}
		if passes(w.Pick, e) {
			return w.handOn(e, targets) && (w.thenReachesAll() || w.descend(e, targets))
		}
		return w.descend(e, targets)
	}
	if !w.offer(e, e) {
		return false
	}
	for i := range targets {
		if !w.offer(e, &targets[i]) {
			return false
		}
	}
	return e.Kind&Dir == 0 || w.descend(e, targets)
}

func passes(test func(*Entry) bool, e *Entry) bool { return test == nil || test(e) }

// follow returns an entry for each place that the link e may lead to.
func (w *walk) follow(e *Entry) (targets []Entry) {
	var kind Kind
	for _, t := range w.Resolve(e.Path(), true) {
		target := *e
		target.Dir, target.Name = split(t.Path)
		target.Kind, target.Followed = t.Kind&^Missing, true
		if kind |= target.Kind; target.Kind != 0 {
			targets = append(targets, target)
		}
	}
	if w.Links && kind != 0 {
		e.Kind = kind
	}
	return targets
}

// offer yields as, which is e or what it leads to, if the tree picks e.
func (w *walk) offer(e, as *Entry) bool {
	return !passes(w.Want, as) || !passes(w.Pick, e) || !passes(w.Confirm, e) || w.Found(as)
}

// handOn walks the next tree from e, and from what it leads to.
func (w *walk) handOn(e *Entry, targets []Entry) bool {
	s := w.Search
	if w.Confirm != nil {
		confirmed := sync.OnceValue(func() bool { return w.Confirm(e) })
		s.Found = func(found *Entry) bool { return !confirmed() || w.Found(found) }
	}
	from := func(root *Entry, kind Kind) bool {
		t := *w.Then
		t.Root, t.Name = root.Path(), e.Printed()
		return (&walk{View: w.View, Tree: &t, Search: s}).start(kind)
	}
	if targets == nil {
		return from(e, e.Kind)
	}
	for i := range targets {
		if !from(&targets[i], targets[i].Kind) {
			return false
		}
	}
	return from(e, Link)
}

// thenReachesAll reports whether the next tree, walked from a directory, reaches
// all that it would reach from anything below that directory.
func (w *walk) thenReachesAll() bool {
	t := w.Then
	return w.Confirm == nil && !w.Links && !w.Deref && !t.Index &&
		t.Enter == nil && t.Pick == nil && t.Confirm == nil && t.Then == nil
}

// descend enters e if it is a directory, or the directories that it leads to.
func (w *walk) descend(e *Entry, targets []Entry) bool {
	if e.Kind&Dir == 0 || !passes(w.Enter, e) {
		return true
	}
	if targets == nil || !w.Links {
		return w.enter(e)
	}
	for i := range targets {
		if targets[i].Kind&Dir != 0 && !w.enter(&targets[i]) {
			return false
		}
	}
	return true
}

func (w *walk) enter(e *Entry) bool {
	if w.Skip != nil && w.Skip(e) {
		return true
	}
	f := &folder{walk: w, above: e.in, dir: e.Path(), rel: e.Rel(), depth: e.Depth}
	for above := e.in; w.Links && above.depth >= 0; above = above.above {
		if above.dir == f.dir {
			return true // a link has led back into the walk
		}
	}
	if len(f.dir) >= maxPath {
		w.disk.fail(ErrTooDeep)
		return true
	}

	spent := w.disk.entries
	if r := w.repository; r != nil && Within(f.dir, r.root) {
		f.listing = r.index.list(below(f.dir, r.root))
	} else {
		f.listing = w.list(f.dir)
	}
	// Each entry counts once, wherever it came from.
	if w.disk.entries <= MaxEntries {
		w.disk.entries = spent
	}
	if !w.disk.spend(f.listing.size()) {
		return false
	}

	const perClockReading = 256
	child := new(Entry)
	for i := range f.listing.size() {
		*child = f.entry(f.listing.at(i))
		if !w.visit(child) || i%perClockReading == perClockReading-1 && !w.disk.inTime() {
			return false
		}
	}
	return true
}
