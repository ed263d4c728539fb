package rules

import (
	"path"
	"slices"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
)

// A sweep looks for protected files in the tree that one access reaches.
type sweep struct {
	judge    judge // a copy, so that a call with no sweep keeps its own on the stack
	access   *effect.Access
	matchers []pattern.Matcher // of the lists that have entries
	hits     []pattern.Hit

	builtInOnly bool // the only entries are built-in ones of zero access
	aliased     bool // the root is covered under another of its names

	dir        string // the directory last asked about
	covered    bool   // whether a pattern covers dir
	eachCounts bool   // whether a file could add a finding merely by lying in dir
}

func (j *judge) sweep(a *effect.Access) {
	s := &sweep{judge: *j, access: a, builtInOnly: true}
	for _, l := range j.set.lists(a) {
		if l != nil && len(l.entries) > 0 {
			s.matchers = append(s.matchers, l.patterns.On(j.disk))
			s.builtInOnly = s.builtInOnly && l.entries[len(l.entries)-1].isBuiltInSecret()
		}
	}
	if len(s.matchers) == 0 {
		return
	}
	s.aliased = slices.ContainsFunc(a.Aliases, func(alias string) bool { return s.covers(alias, a.Kind) })
	if a.Tree.Index && a.Kind == paths.Dir && a.Op != effect.Read && !s.mayBeTracked(a.Path) {
		return
	}
	a.View.Walk(a.Tree, paths.Search{Skip: s.skip, Want: s.want, Found: s.found, OnlyNotable: s.onlyNotable})
	*j = s.judge
}

func (s *sweep) found(e *paths.Entry) bool {
	j, a := &s.judge, s.access
	before := len(j.findings)
	switch file := e.Path(); {
	case file == a.Path:
		j.named(a)
	case e.Kind != paths.Dir || a.Op >= effect.Write:
		swept := e
		if e.Depth == 0 && a.Tree.Then == nil {
			swept = nil
		}
		j.file(a, file, e.Kind, swept)
		if s.aliased && pathname.Within(file, a.Path) {
			for _, alias := range a.Aliases {
				j.file(a, alias+file[len(a.Path):], e.Kind, swept)
			}
		}
	}
	if s.eachCounts && len(j.findings) > before {
		s.eachCounts = s.addsFinding(e)
	}
	return true
}

// mayBeTracked reports whether a file in git's index below dir could matter to a
// change. With the built-in names alone none can, so the index need not be read.
func (s *sweep) mayBeTracked(dir string) bool {
	return !s.builtInOnly || s.aliased || s.covers(dir, paths.Dir) || s.anchoredBelow(dir)
}

// covers reports whether any pattern matches the path or a directory above it.
func (s *sweep) covers(path string, kind paths.Kind) bool {
	return slices.ContainsFunc(s.matchers, func(m pattern.Matcher) bool {
		s.hits = m.Match(s.hits[:0], path, kind)
		return len(s.hits) > 0
	})
}

// names reports whether any pattern matches the entry itself.
func (s *sweep) names(e *paths.Entry) bool {
	for _, m := range s.matchers {
		s.hits = m.MatchEntry(s.hits[:0], e)
		if len(s.hits) > 0 {
			return true
		}
	}
	return false
}

func (s *sweep) anchoredBelow(dir string) bool {
	return slices.ContainsFunc(s.matchers, func(m pattern.Matcher) bool { return m.AnchoredBelow(dir) })
}

// moveTo notes what is known of the directory that holds e. A walk mostly goes
// up, or one step down, from one that is not covered.
func (s *sweep) moveTo(e *paths.Entry) {
	if e.Dir == s.dir {
		return
	}
	switch above, name := path.Split(e.Dir); {
	case !s.covered && pathname.Within(s.dir, e.Dir):
	case !s.covered && len(above) == len(s.dir)+1 && pathname.Within(e.Dir, s.dir):
		s.covered = s.names(&paths.Entry{Dir: s.dir, Name: name, Kind: paths.Dir})
	default:
		s.covered = s.covers(e.Dir, paths.Dir)
	}
	s.dir = e.Dir
	s.eachCounts = s.covered && s.addsFinding(e)
}

// addsFinding reports whether the rules that cover s.dir would give a new finding
// for it. If not, a file in s.dir matters only if a pattern matches the file itself.
func (s *sweep) addsFinding(swept *paths.Entry) bool {
	if !pathname.Within(s.dir, s.access.Path) {
		return true
	}
	trial := s.judge
	trial.findings = slices.Clip(trial.findings)
	if trial.granted != nil { // it is to hear of every file
		trial.granted, trial.findings = nil, nil
	}
	before := len(trial.findings)
	trial.file(s.access, s.dir, paths.Dir, swept)
	return len(trial.findings) > before
}

// want is the cheap test that nearly every entry fails.
func (s *sweep) want(e *paths.Entry) bool {
	s.moveTo(e)
	return s.eachCounts || s.aliased || s.names(e)
}

// onlyNotable reports whether it takes a floating pattern to match anything below dir.
func (s *sweep) onlyNotable(dir string) bool {
	return !s.aliased && !s.covers(dir, paths.Dir) && !s.anchoredBelow(dir)
}

// notableNames returns the test for the names that a floating pattern of any list could match.
// Only a large walk asks, so the lists are put off until then.
func (s *Set) notableNames() func(name string) bool {
	names := sync.OnceValue(func() *pattern.Names {
		var patterns []pattern.Pattern
		for _, e := range slices.Concat(s.onAccess().entries, s.own().entries, s.onChange().entries) {
			if !e.exempts {
				patterns = append(patterns, e.pattern)
			}
		}
		return pattern.NewNames(patterns)
	})
	return func(name string) bool { return names().MayMatch(name) }
}

// skip keeps the walk out of a dependency tree, unless a rule lies below that,
// or covers it and may yet matter.
func (s *sweep) skip(e *paths.Entry) bool {
	s.moveTo(e)
	blocks := func(f Finding) bool { return f.Access == s.access && f.Decision == Block }
	switch {
	case s.access.Incidental:
		return !s.want(e) && !s.anchoredBelow(e.Path())
	case s.covered && !slices.ContainsFunc(s.judge.findings, blocks):
		return false
	case !s.covered && e.Depth > 0 && !places.IsDependency(e.Name):
		return false
	}
	dir := e.Path()
	return s.judge.set.leadsThrough(dir, places.IsDependency) && !s.want(e) && !s.anchoredBelow(dir)
}
