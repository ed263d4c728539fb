package paths

import (
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/git"
)

// A directory is ordinary if there is no link and no [Disk.Notable] name in it or
// below it. A call often walks one tree several times, as for the source and the
// target of a copy, and a search for notable names goes through it only once.

// maxOrdinaryDirs keeps what a disk remembers of them to about a megabyte.
const maxOrdinaryDirs = 8192

// noteOrdinary sums up a folder that the walk is done with. What is known of it
// goes to the folder above, which may turn out to be ordinary as a whole.
func (w *walk) noteOrdinary(f *folder, listedOrdinary bool) {
	switch above := f.above; {
	case !listedOrdinary || f.unproved > 0:
		w.disk.addOrdinary(f.ordinaryBelow...)
	case pathname.Parent(f.realDir) != above.realDir: // it is a root, or a link has led to it
		w.disk.addOrdinary(f.realDir)
	default:
		above.unproved--
		if len(above.ordinaryBelow) < maxOrdinaryDirs {
			above.ordinaryBelow = append(above.ordinaryBelow, f.realDir)
		}
	}
}

func (d *Disk) addOrdinary(dirs ...string) {
	for _, dir := range dirs {
		if len(d.ordinary) < maxOrdinaryDirs {
			put(&d.ordinary, dir, true)
		}
	}
}

// isOrdinary reports whether walks have shown that the real directory is ordinary.
func (d *Disk) isOrdinary(dir string) bool {
	for above := range pathname.Upward(dir) {
		if d.ordinary[above] {
			return true
		}
	}
	return false
}

// isOrdinary reports whether the listing has no link and no notable name. With a nil test it cannot tell.
func (l listing) isOrdinary(notable func(name string) bool) bool {
	if notable == nil {
		return false
	}
	for e := range l.all() {
		if e.kind&Link != 0 || notable(e.name) {
			return false
		}
	}
	return true
}

// isOrdinaryInIndex reports whether the index that is walked has no link and no notable name below dir.
func (w *walk) isOrdinaryInIndex(dir string) bool {
	rel, ordinary, files := pathname.Below(dir, w.repository.Root), true, 0
	tested := rel // the directory of the entry before
	w.repository.Index.Each(rel, func(e *git.Entry) bool {
		files++
		ordinary = kindOfType(e.Type) != Link
		for path := e.Path; ordinary && len(path) > len(rel) && !pathname.Within(tested, path); {
			var name string
			path, name = pathname.Split(path)
			ordinary = !w.disk.Notable(name)
		}
		tested = pathname.Parent(e.Path)
		return ordinary
	})
	w.disk.spendOnWalk(w.progress, 0, files/entriesPerStep)
	return ordinary
}

// notableInLargeWalk returns [Disk.Notable] once a walk has grown large enough
// for the test to repay its start, and nil until then.
func (d *Disk) notableInLargeWalk() func(name string) bool {
	if d.budget().largestWalk <= largeWalkSteps {
		return nil
	}
	return d.Notable
}

// wantsOnlyNotable reports whether the search wants only links and notable names in f, which is entered by e.
func (w *walk) wantsOnlyNotable(f *folder, e *Entry) bool {
	notable := w.disk.notableInLargeWalk()
	if notable == nil || w.OnlyNotable == nil || w.handsOnToIndex() {
		return false
	}
	if r := w.repository; r != nil && (w.Then != nil || !pathname.Within(f.dir, r.Root)) {
		return false // it leaves the index for the disk
	}
	return f.above.onlyNotable && !e.Followed && !notable(e.Name) || w.OnlyNotable(f.dir)
}
