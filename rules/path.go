package rules

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A pathEntry is one pattern of a path rule.
type pathEntry struct {
	rule    *rule
	text    string // as written, without the "!"
	line    int
	exempts bool // it was written "!pattern"
	pattern paths.Pattern
}

func (e *pathEntry) finding() Finding {
	f := e.rule.finding()
	f.Rule, f.Source = e.text, e.rule.file.source(e.line)
	return f
}

// isName reports whether the entry is a bare name or glob, which matches at any depth.
func (e *pathEntry) isName() bool {
	return e.rule.anchor == "" && e.pattern.Floats() && !strings.Contains(strings.Trim(strings.TrimPrefix(e.text, "**"), "/"), "/")
}

// isGentle reports whether the entry is a built-in one of zero access.
func (e *pathEntry) isGentle() bool { return e.rule.file == nil && e.rule.category == ZeroAccess }

// lifts reports whether the entry exempts what it matches from an earlier one.
func (e *pathEntry) lifts(earlier *pathEntry) bool {
	file := e.rule.file
	switch {
	case !e.exempts || e.rule.category != earlier.rule.category:
		return false
	case file == nil:
		return e.rule == earlier.rule
	}
	return file == earlier.rule.file || file.Trusted
}

// A pathList is the entries that bear on one kind of access, outermost layer first.
type pathList struct {
	entries  []pathEntry
	patterns *paths.PatternSet
}

// lazyPathList puts off the list until a call needs it. Most calls only read,
// and so need just one of a set's three lists.
func lazyPathList(entries func() []pathEntry) func() *pathList {
	return sync.OnceValue(func() *pathList {
		l := &pathList{entries: entries()}
		patterns := make([]paths.Pattern, len(l.entries))
		for i := range l.entries {
			patterns[i] = l.entries[i].pattern
		}
		l.patterns = paths.NewPatternSet(patterns)
		return l
	})
}

// covering calls found for each entry that holds for the file, with the file or
// the directory above it that the entry matched.
func (s *Set) covering(l *pathList, file string, kind paths.Kind, found func(e *pathEntry, matched string)) {
	var buffer [8]paths.Hit
	hits := l.patterns.Match(buffer[:0], file, kind)
	var last *rule
	for _, hit := range hits {
		e := &l.entries[hit.Index]
		if e.rule == last && last.file == nil {
			continue // a built-in rule speaks once, though .env is *.env too
		}
		lifted := slices.ContainsFunc(hits, func(h paths.Hit) bool { return h.Index > hit.Index && l.entries[h.Index].lifts(e) })
		if !e.exempts && !lifted && s.holds(e, file, hit.Path) {
			last = e.rule
			found(e, hit.Path)
		}
	}
}

// holds reports whether an entry that matches the file applies where the file lies.
func (s *Set) holds(e *pathEntry, file, matched string) bool {
	r := e.rule
	switch {
	case r.id == systemDirectories && r.file == nil:
		inUse := func(dir string) bool { return dir != "/" && dir != "" && paths.Within(file, dir) }
		return paths.IsSystem(file) && !inUse(s.at.Home) && !inUse(s.at.Root) && !s.temp().Contains(file)
	case r.file == nil && e.isName() && s.passes(path.Dir(matched), isPackageTree):
		return false
	case r.category == ReadOnly || r.category == NoDelete:
		return !e.pattern.Floats() || !s.temp().Contains(file)
	}
	return true
}

// isPackageTree reports whether a directory of this name holds only other
// people's files. Tools keep their user's tokens in .cache too.
func isPackageTree(name string) bool { return name != ".cache" && paths.IsDependency(name) }

// Secret reports whether the file at path is zero-access, and so must not be opened.
func (s *Set) Secret(path string) (secret bool) {
	s.covering(s.hidden(), path, paths.File, func(e *pathEntry, _ string) {
		secret = secret || e.rule.category == ZeroAccess
	})
	return secret
}

// Lifts reports whether a grant of pattern lifts f: it is f's entry, or matches
// f's file. A granted directory does not unlock the secrets that merely lie below it.
func (s *Set) Lifts(pattern string, f *Finding) bool {
	if !f.Category.isPath() || f.Fixed {
		return false
	}
	if pattern == f.Rule {
		return true
	}
	grant, err := paths.ParsePattern(pattern, s.at, 0)
	if err != nil {
		return false
	}
	const kind = paths.File | paths.Dir
	granted, lifts := grant.Match(f.Path, kind)
	if !lifts || f.Category != ZeroAccess || granted == f.Path {
		return lifts
	}
	lifts = false
	s.covering(s.hidden(), f.Path, kind, func(e *pathEntry, matched string) {
		lifts = lifts || e.text == f.Rule && paths.Within(granted, matched)
	})
	return lifts
}

// lists returns those that bear on the access. The rest of the array is nil.
func (s *Set) lists(a *effect.Access) [3]*pathList {
	switch {
	case a.Op >= effect.Write:
		return [3]*pathList{s.hidden(), s.own(), s.kept()}
	case a.Guessed:
		return [3]*pathList{s.hidden(), s.own()}
	}
	return [3]*pathList{s.hidden()}
}

// access applies every rule about files to a.
func (j *judge) access(a *effect.Access) {
	if a.Op == effect.Delete && j.treeDelete(a) {
		return
	}
	if a.Op == effect.Write && isDisk(a.Path) {
		j.raise(writeDisk, Finding{Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place})
	}
	known := effect.IsKnown(a.Path)
	if !known && isTooling(a.Word.Place) {
		return
	}
	if a.Op == effect.List {
		j.listing(a)
		return
	}
	blocked := false
	// A walk yields its root only if that is there, and a search never picks a directory.
	if a.Tree == nil || a.Kind&paths.Missing != 0 || a.Op == effect.Read && a.Kind&paths.Dir != 0 {
		blocked = j.named(a)
	}
	if a.Tree != nil && a.Kind != paths.Missing && strings.HasPrefix(a.Path, "/") {
		j.sweep(a)
	}
	if a.Op >= effect.Write {
		j.redirection(a)
	}
	if a.Op == effect.Delete && !known && !blocked {
		j.unknownDelete(a)
	}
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
		j.set.covering(l, file, kind, func(e *pathEntry, matched string) {
			if swept != nil && e.isName() && (j.set.passes(path.Dir(matched), paths.IsDependency) || e.isGentle() && swept.Tracked()) {
				return
			}
			if decision := e.decide(a, kind); decision != Allow {
				blocked = j.stopPath(e, decision, a, file, swept != nil) && decision == Block || blocked
			}
		})
	}
	return blocked
}

// decide says what the entry makes of an access to a file that it covers.
func (e *pathEntry) decide(a *effect.Access, kind paths.Kind) Decision {
	r := e.rule
	switch {
	case r.fixed && a.Op < effect.Write:
		// A program that is not known may do more than read what it names.
		if r.ask || a.Command != nil && a.Command.Name == "bulkhead" {
			return Allow
		}
		return Ask
	case e.isGentle() && (a.Op == effect.Load || a.Op == effect.Write && kind == paths.Missing && e.isName()),
		r.category == NoDelete && a.Op != effect.Delete:
		return Allow
	case r.ask:
		return Ask
	}
	return Block
}

// stopPath records a path finding, and reports false if a grant lifts it.
func (j *judge) stopPath(e *pathEntry, decision Decision, a *effect.Access, file string, swept bool) bool {
	f := e.finding()
	f.Decision, f.Access, f.Path, f.Swept, f.Command, f.Place = decision, a, file, swept, a.Command, a.Word.Place
	if j.granted != nil && !f.Fixed && j.granted(&f) {
		return false
	}
	j.add(f)
	return true
}

// listing judges an access that sees only names. It counts if it looks into a
// hidden directory, or searches for hidden files by name.
func (j *judge) listing(a *effect.Access) {
	check := func(file string, kind paths.Kind, counts func(e *pathEntry, matched string) bool) {
		j.set.covering(j.set.hidden(), file, kind, func(e *pathEntry, matched string) {
			if counts(e, matched) {
				j.stopPath(e, e.decide(a, kind), a, file, false)
			}
		})
	}
	start := func(dir string) {
		check(dir, a.Kind, func(e *pathEntry, matched string) bool {
			if matched != dir {
				return a.Kind&paths.Dir != 0 || isWildcard(a.Word.Place.Raw())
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
		check(sought, paths.File, func(_ *pathEntry, matched string) bool { return matched == sought })
	}
}

// redirection judges removing or making a link on the way to a protected path,
// which changes what is there although no walk would reach it.
func (j *judge) redirection(a *effect.Access) {
	removes := a.Op == effect.Delete && a.Kind&paths.Link != 0
	makes := a.Op == effect.Write && a.Kind&paths.Dir == 0 && a.Command != nil && a.Command.Name == "ln"
	if !removes && !makes {
		return
	}
	for _, l := range j.set.lists(a) {
		for i := range l.entries {
			e := &l.entries[i]
			below := e.pattern.Prefix()
			if e.exempts || below == a.Path || !paths.Within(below, a.Path) {
				continue
			}
			if makes && e.rule.fixed || removes && a.View.Kind(below) != paths.Missing {
				j.file(a, below, paths.File|paths.Dir, nil)
			}
		}
	}
}
