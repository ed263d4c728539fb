package paths

import (
	"slices"
	"sync"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/git"
)

// A Search is what the one who walks a tree is after.
type Search struct {
	Skip  func(*Entry) bool // whether to stay out of a directory; nil for none
	Want  func(*Entry) bool // a cheap test made first, perhaps twice and out of order; nil for all
	Found func(*Entry) bool // receives each entry that passes; false ends the walk

	// OnlyNotable, if set, reports whether Want would pass nothing below the directory
	// unless a link or a [Disk.Notable] name is on the way there. The walk may then skip more.
	OnlyNotable func(dir string) bool
}

// Walk visits the tree, parents first and in the order of names; a directory of
// more than 16,384 entries is in order only in parts of that size. It passes over
// what it cannot read, and ends early at a limit, which [Disk.Err] then reports.
func (v View) Walk(t *Tree, s Search) {
	w := &walk{View: v.attached(), Tree: t, Search: s, progress: new(progress)}
	defer func() { w.ahead.stop() }()
	if t.Paths == nil {
		w.start(w.kindAt(t.Root))
		return
	}
	for path := range t.Paths {
		for _, root := range w.Resolve(path, false) {
			if !w.disk.spendOnWalk(w.progress, 1, 2*lookupSteps) || !w.startAt(root.Path, root.Kind) {
				return
			}
		}
	}
}

// selects reports whether a walk of the tree would yield the resolved path.
func (v View) selects(t *Tree, path string) (found bool) {
	w := &walk{View: v, Tree: t, progress: new(progress), toward: path}
	w.Want = func(e *Entry) bool { return e.Path() == path }
	w.Found = func(*Entry) bool {
		found = true
		return false
	}
	if pathname.Within(path, t.Root) {
		w.start(w.kindAt(t.Root))
	}
	return found
}

type walk struct {
	View
	*Tree
	Search
	*progress
	repository *git.Repository // whose index is walked in place of the disk
	toward     string          // if set, only the way to this path is walked
}

// The methods of a walk report whether it is to go on.

func (w *walk) start(kind Kind) bool {
	if w.Index {
		if r := w.disk.repositoryOf(w.Root); r != nil && r.Index.Load(pathname.Below(w.Root, r.Root)) {
			w.repository, kind = r, kindInIndex(r, w.Root)
		}
	}
	return kind == Missing || w.startAt(w.Root, kind&^Missing)
}

func (w *walk) startAt(root string, kind Kind) bool {
	dir, name := pathname.Split(root)
	return w.visit(&Entry{Dir: dir, Name: name, Kind: kind, in: &folder{walk: w, dir: dir, depth: -1}})
}

func (w *walk) visit(e *Entry) bool {
	if e.Kind&Link != 0 && w.EntersLinks && passes(w.Enter, e) && !w.enterEach(w.follow(e)) {
		return false
	}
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
		target.Dir, target.Name = pathname.Split(t.Path)
		target.Kind, target.Followed = t.Kind&^Missing, true
		kind |= target.Kind
		if target.Kind != 0 {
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
		return (&walk{View: w.View, Tree: &t, Search: s, progress: w.progress, toward: w.toward}).start(kind)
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
	return w.Confirm == nil && !w.Links && !w.Deref && !w.EntersLinks && !t.Index &&
		t.Enter == nil && t.Pick == nil && t.Confirm == nil && t.Then == nil
}

// handsOnToIndex reports whether a later tree is git's index, which may have a directory where the disk has a file.
func (w *walk) handsOnToIndex() bool {
	for t := w.Then; t != nil; t = t.Then {
		if t.Index {
			return true
		}
	}
	return false
}

// descend enters e if it is a directory, or the directories that it leads to.
func (w *walk) descend(e *Entry, targets []Entry) bool {
	if e.Kind&Dir == 0 || !passes(w.Enter, e) {
		return true
	}
	if targets == nil || !w.Links {
		return w.enter(e)
	}
	return w.enterEach(targets)
}

func (w *walk) enterEach(targets []Entry) bool {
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
	if len(f.dir) >= pathname.Max {
		w.disk.fail(errTooDeep)
		return true
	}

	f.onlyNotable = w.wantsOnlyNotable(f, e)
	switch r := w.repository; {
	case w.toward != "":
		return w.visitAll(f, w.nextToward(f.dir))
	case r != nil && pathname.Within(f.dir, r.Root):
		return f.onlyNotable && w.isOrdinaryInIndex(f.dir) || w.visitAll(f, listInIndex(r, f.dir))
	}
	switch f.realDir = (source{w.View, f.dir}).soleRealDir(); {
	case f.realDir != "" && f.onlyNotable && w.disk.isOrdinary(f.realDir):
		w.noteOrdinary(f, true)
		return true
	case f.realDir != "":
		return w.visitReal(f, nil)
	case w.replacements(f.dir) != nil:
		f.complete = true
		return w.visitAll(f, w.list(f.dir))
	}
	f.realDir = f.dir
	return w.visitReal(f, slices.Sorted(slices.Values(w.history(f.dir).children)))
}

// visitReal visits a folder whose entries are those of its real directory, but for the names that the call has changed.
func (w *walk) visitReal(f *folder, changed []string) bool {
	more, ordinary := true, changed == nil
	readEarly := func() (listing, bool) { return w.readEarly(f) }
	readAll := w.disk.readInParts(f.realDir, readEarly, func(part listing, complete bool) bool {
		switch {
		case changed == nil:
		case complete:
			part, changed = w.list(f.dir), nil
		default:
			part = part.without(changed)
		}
		f.complete = complete
		more = w.visitAll(f, part)
		ordinary = ordinary && (part.ordinary || part.isOrdinary(w.disk.notableInLargeWalk())) // the walk may have become large since
		return more
	})
	w.noteOrdinary(f, ordinary && readAll && more)
	if !more || changed == nil {
		return more
	}
	entries := make([]dirent, len(changed))
	for i, name := range changed {
		entries[i].name = name
	}
	return w.visitAll(f, w.lookUp(f.dir, entries))
}

// nextToward returns the one entry of dir that leads to where the walk is going.
func (w *walk) nextToward(dir string) listing {
	if dir == w.toward || !pathname.Within(w.toward, dir) {
		return listing{}
	}
	name, _ := cutName(w.toward[len(dir):])
	kind := w.kindAt(pathname.Join(dir, name))
	if w.repository != nil {
		kind = kindInIndex(w.repository, pathname.Join(dir, name))
	}
	if kind == Missing {
		return listing{}
	}
	return pack([]dirent{{name, kind &^ Missing}})
}

// sortWanted returns the folder's entries in order, less the files that the
// search does not want. To sort those too would be half of the guard's own work.
func (w *walk) sortWanted(f *folder, scratch *Entry) (wanted []dirent) {
	wantsAll := w.Want == nil || w.handsOnToIndex()
	wantsNone := f.onlyNotable && f.listing.ordinary
	for e := range f.listing.all() {
		if e.kind == File && wantsNone {
			continue
		}
		*scratch = f.entry(e)
		if wantsAll || e.kind != File || w.Want(scratch) {
			wanted = append(wanted, e)
		}
	}
	if !f.listing.sorted {
		sortByName(wanted)
	}
	return wanted
}

// visitAll visits entries of the folder.
func (w *walk) visitAll(f *folder, entries listing) bool {
	if !w.disk.spendOnWalk(w.progress, entries.size(), stepsToRead(entries)) {
		return false
	}
	f.listing, f.queued = entries, false
	child := new(Entry)
	for _, e := range w.sortWanted(f, child) {
		if e.kind&Dir != 0 {
			f.unproved++
		}
		*child = f.entry(e)
		if !w.visit(child) || !w.disk.Spend(0) {
			return false
		}
	}
	return true
}
