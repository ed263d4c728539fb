package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
)

// lists returns the lists of path entries that bear on the access. The rest of the array is nil.
func (s *Set) lists(a *effect.Access) [3]*pathList {
	switch {
	case a.Incidental:
		return [3]*pathList{s.own()}
	case a.Op >= effect.Write:
		return [3]*pathList{s.onAccess(), s.own(), s.onChange()}
	case a.Guessed, a.Link:
		return [3]*pathList{s.onAccess(), s.own()}
	}
	return [3]*pathList{s.onAccess()}
}

// access applies every rule about files to a.
func (j *judge) access(a *effect.Access) {
	if j.isDroppedBySwitch(a) {
		incidental := *a
		incidental.Incidental, a = true, &incidental
	}
	if j.isBlockedWhole(a) {
		return
	}
	if a.Op == effect.Write && isDisk(a.Path) {
		j.raise(writeDisk, Finding{Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place})
	}
	j.outsideProject(a)
	known := effect.IsKnown(a.Path)
	if a.Op == effect.List {
		j.listing(a)
		return
	}
	blocked := false
	// A walk yields its root only if that is there, and a search never picks a directory.
	if a.Tree == nil || a.Bounded || a.Kind&paths.Missing != 0 || a.Op == effect.Read && a.Kind&paths.Dir != 0 {
		blocked = j.named(a)
	}
	if a.Tree != nil && !a.Bounded && a.Kind != paths.Missing && strings.HasPrefix(a.Path, "/") && !j.isNeedlessWalk(a) {
		j.sweep(a)
	}
	if a.Op >= effect.Write {
		j.relink(a)
	}
	if a.Op == effect.Write {
		j.lockout(a)
	}
	if a.Op == effect.Delete && !known && !blocked && !a.Incidental {
		j.unknownDelete(a)
	}
}

// isDroppedBySwitch reports whether a is a change that a forced switch drops,
// which is the very thing that the user will be asked about.
func (j *judge) isDroppedBySwitch(a *effect.Access) bool {
	return a.Discard && a.Tree != nil && !a.Command.Is(effect.Discards) &&
		slices.ContainsFunc(j.findings, func(f Finding) bool { return f.id == forceSwitch && f.Command == a.Command })
}

// named judges the path that the access names, by each of its names.
func (j *judge) named(a *effect.Access) (blocked bool) {
	blocked = j.file(a, a.Path, a.Kind, nil)
	for _, alias := range a.Aliases {
		blocked = j.file(a, alias, a.Kind, nil) || blocked
	}
	return blocked
}

// file judges one file that the access reaches; swept is set if a walk found it.
// It reports whether a rule blocks that.
func (j *judge) file(a *effect.Access, file string, kind paths.Kind, swept *paths.Entry) (blocked bool) {
	for _, l := range j.set.lists(a) {
		if l == nil {
			break
		}
		j.set.covering(l, j.disk, file, kind, func(e *pathEntry, matched string) {
			if swept != nil && j.set.passesOver(e, a, matched, swept) || e.guardsOnlyOldFiles(a) && j.isNew(a, file) {
				return
			}
			if e.isBuiltInSecret() && e.isName() && (j.keepsSecret(a, file) || j.movesWithDirectory(a, file)) {
				return
			}
			file := file
			if e.rule == &ownCopies && swept != nil {
				file = matched // which a search can leave out as a whole
			}
			if decision := e.decide(a, kind); decision != Allow && j.stopPath(e, decision, a, file, swept != nil) {
				blocked = blocked || decision == Block
			}
		})
	}
	return blocked
}

// passesOver reports whether a sweep passes over a file that has a protected
// name: in a dependency tree, or for a built-in secret, among the tracked files.
func (s *Set) passesOver(e *pathEntry, a *effect.Access, matched string, swept *paths.Entry) bool {
	return e.isName() && (s.leadsThrough(path.Dir(matched), places.IsDependency) || e.isBuiltInSecret() && swept.Tracked() && !showsChanges(a, swept.Path()))
}

// guardsOnlyOldFiles reports whether the entry lets the access take a file that the call itself made.
func (e *pathEntry) guardsOnlyOldFiles(a *effect.Access) bool {
	return e.rule.category == NoDelete || e.isBuiltInSecret() && a.Op == effect.Delete && !a.Moved
}

// isNew reports whether the call itself made the file, so that deleting it loses nothing.
func (j *judge) isNew(a *effect.Access, file string) bool {
	return j.disk != nil && effect.IsKnown(file) && a.View.Changed(file) && j.disk.View().Resolve(file, false)[0].Kind == paths.Missing &&
		a.View.Class(file) == paths.Rebuildable // not one that it has moved there
}

// decide says what the entry makes of an access to a file that it covers.
func (e *pathEntry) decide(a *effect.Access, kind paths.Kind) Decision {
	r := e.rule
	switch {
	case a.Incidental && r.ask:
		return Allow // an agent's settings file is often untracked, and a stash is routine
	case r.fixed && r.category != ZeroAccess && a.Op < effect.Write && !a.Link:
		// A program that is not known may do more than read what it names.
		if r.ask {
			return Allow
		}
		return Ask
	case e.isBuiltInSecret() && e.tolerates(a, kind), r.category == NoDelete && a.Op != effect.Delete:
		return Allow
	case r.spares != nil && r.spares(a):
		return Allow
	case r.ask:
		return Ask
	}
	return Block
}

// tolerates reports whether a built-in entry of zero access lets the access pass.
func (e *pathEntry) tolerates(a *effect.Access, kind paths.Kind) bool {
	if e.rule.ignored && !secret.IsSettings(path.Base(a.Path)) {
		// Such a file is there to be given to a program, and has no masked view to fall back on.
		c := a.Command
		return a.Op != effect.Read || c != nil && len(c.Words) > 0 && !c.Is(effect.Filters|effect.Downloads) && a.Word.Place.Source == c.Place.Source
	}
	if kind != paths.Missing || !e.isName() {
		return a.Op == effect.Load
	}
	// To a program that is not known, .items.key is a query sooner than a missing file.
	isQuery := a.Guessed && e.text[0] == '*' && strings.HasPrefix(a.Word.Text, ".") && !strings.Contains(a.Word.Text, "/")
	return a.Op == effect.Load || a.Op == effect.Write || isQuery
}

// stopPath records a path finding, and reports false if a grant lifts it.
func (j *judge) stopPath(e *pathEntry, decision Decision, a *effect.Access, file string, swept bool) bool {
	f := e.finding()
	f.Decision, f.Access, f.Path, f.Swept, f.Command, f.Place = decision, a, file, swept, a.Command, a.Word.Place
	if j.set.isExempt(&f) || j.granted != nil && !f.Fixed && j.granted(&f) {
		return false
	}
	j.add(f)
	return true
}

// listing judges an access that sees only names. It counts if it looks into a
// protected directory, or searches for protected files by name.
func (j *judge) listing(a *effect.Access) {
	check := func(file string, kind paths.Kind, counts func(e *pathEntry, matched string) bool) {
		j.set.covering(j.set.onAccess(), j.disk, file, kind, func(e *pathEntry, matched string) {
			if counts(e, matched) {
				j.stopPath(e, e.decide(a, kind), a, file, false)
			}
		})
	}
	start := func(dir string) {
		check(dir, a.Kind, func(e *pathEntry, matched string) bool {
			if matched != dir {
				return a.Kind&paths.Dir != 0
			}
			return a.Kind == paths.Dir || strings.HasSuffix(e.text, "/")
		})
	}
	start(a.Path)
	for _, alias := range a.Aliases {
		start(alias)
	}
	for _, name := range a.Names {
		sought := path.Join(a.Path, name)
		check(sought, paths.File, func(e *pathEntry, matched string) bool {
			return matched == sought && (!e.isBuiltInSecret() || !secret.IsSettings(path.Base(name)))
		})
	}
}

// relink judges removing or making a link on the way to a protected path,
// which changes what is there although no walk would reach it.
func (j *judge) relink(a *effect.Access) {
	removes := a.Op == effect.Delete && a.Kind&paths.Link != 0
	makes := a.Op == effect.Write && a.Kind&paths.Dir == 0 && a.Link
	// The guard's files count whether or not they exist, and so does the directory that they would be in.
	clears := a.Op == effect.Delete && (a.Tree != nil || a.Moved) && a.Kind == paths.Missing
	if a.Incidental || !removes && !makes && !clears {
		return
	}
	for _, l := range j.set.lists(a) {
		for i := range l.entries {
			e := &l.entries[i]
			below := e.pattern.Prefix()
			if e.exempts || below == a.Path || !pathname.Within(below, a.Path) {
				continue
			}
			replacesOwn := e.rule.fixed && (makes || clears && !e.rule.ask)
			if replacesOwn || removes && a.View.Kind(below) != paths.Missing {
				j.file(a, below, paths.File|paths.Dir, nil)
			}
		}
	}
}

// isNeedlessWalk reports whether a script that is blocked already goes on to a
// tree at the top of the disk, as it does wherever a variable in "$dir"/* is empty.
func (j *judge) isNeedlessWalk(a *effect.Access) bool {
	return a.Word.Place.Origin() != nil && path.Dir(a.Path) == "/" &&
		slices.ContainsFunc(j.findings, func(f Finding) bool { return f.Decision == Block && f.Place.Origin() != nil })
}
