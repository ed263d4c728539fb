package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A sweep looks for protected files in the tree that one access reaches.
type sweep struct {
	set   *Set
	lists []*pathList // those that have entries
	hits  []paths.Hit

	aliased bool   // the root is covered under another of its names
	dir     string // the directory last asked about
	covered bool   // whether a pattern covers dir
}

func (j *judge) sweep(a *effect.Access) {
	s := &sweep{set: j.set}
	for _, l := range j.set.lists(a) {
		if l != nil && len(l.entries) > 0 {
			s.lists = append(s.lists, l)
		}
	}
	if len(s.lists) == 0 {
		return
	}
	s.aliased = slices.ContainsFunc(a.Aliases, func(alias string) bool { return s.covers(alias, a.Kind) })
	if a.Tree.Index && a.Kind == paths.Dir && !s.mayBeTracked(a.Path) {
		return
	}
	// A copy, so that a call with no sweep keeps its judge on the stack.
	walker := *j
	a.View.Walk(a.Tree, paths.Search{Skip: s.skip, Want: s.want, Found: func(e *paths.Entry) bool {
		switch file := e.Path(); {
		case file == a.Path:
			walker.named(a)
		case e.Kind != paths.Dir || a.Op >= effect.Write:
			swept := e
			if e.Depth == 0 && a.Tree.Then == nil {
				swept = nil
			}
			walker.file(a, file, e.Kind, swept)
			if s.aliased && paths.Within(file, a.Path) {
				for _, alias := range a.Aliases {
					walker.file(a, alias+file[len(a.Path):], e.Kind, swept)
				}
			}
		}
		return true
	}})
	*j = walker
}

// mayBeTracked reports whether a file in git's index below dir could matter.
// With the built-in names alone none can, so git diff need not read the index.
func (s *sweep) mayBeTracked(dir string) bool {
	return s.aliased || s.covers(dir, paths.Dir) || slices.ContainsFunc(s.lists, func(l *pathList) bool {
		return !l.entries[len(l.entries)-1].isGentle() || l.patterns.AnchoredBelow(dir)
	})
}

// covers reports whether any pattern matches the path or a directory above it.
func (s *sweep) covers(path string, kind paths.Kind) bool {
	return slices.ContainsFunc(s.lists, func(l *pathList) bool {
		s.hits = l.patterns.Match(s.hits[:0], path, kind)
		return len(s.hits) > 0
	})
}

// want is the cheap test that nearly every entry fails.
func (s *sweep) want(e *paths.Entry) bool {
	if e.Dir != s.dir {
		s.dir, s.covered = e.Dir, s.covers(e.Dir, paths.Dir)
	}
	if s.covered || s.aliased {
		return true
	}
	for _, l := range s.lists {
		if s.hits = l.patterns.MatchEntry(s.hits[:0], e); len(s.hits) > 0 {
			return true
		}
	}
	return false
}

// skip keeps the walk out of a dependency tree, unless a rule covers that or lies below it.
func (s *sweep) skip(e *paths.Entry) bool {
	if e.Depth > 0 && !paths.IsDependency(e.Name) {
		return false
	}
	dir := e.Path()
	if !s.set.passes(dir, paths.IsDependency) || s.want(e) {
		return false
	}
	return !slices.ContainsFunc(s.lists, func(l *pathList) bool { return l.patterns.AnchoredBelow(dir) })
}
