package rules

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
)

// A pathEntry is one pattern of a path rule.
type pathEntry struct {
	rule    *rule
	text    string // as written, without the "!"
	line    int
	exempts bool // it was written "!pattern"
	pattern pattern.Pattern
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

// isBuiltInSecret reports whether the entry is a built-in one of zero access.
func (e *pathEntry) isBuiltInSecret() bool {
	return e.rule.file == nil && e.rule.category == ZeroAccess
}

// isUsersSecret reports whether the entry is one of zero access in a rules file.
func (e *pathEntry) isUsersSecret() bool {
	return e.rule.file != nil && e.rule.category == ZeroAccess
}

// lifts reports whether the entry exempts what it matches from an earlier one.
func (e *pathEntry) lifts(earlier *pathEntry) bool {
	switch {
	case !e.exempts || e.rule.category != earlier.rule.category:
		return false
	case e.rule.file == nil:
		return e.rule == earlier.rule
	}
	return e.rule.loosens(earlier.rule)
}

// A pathList is the entries that bear on one kind of access, outermost layer first.
type pathList struct {
	entries  []pathEntry
	patterns *pattern.Set
}

// lazyPathList puts off the list until a call needs it. Most calls only read,
// and so need just one of a set's three lists.
func lazyPathList(entries func() []pathEntry) func() *pathList {
	return sync.OnceValue(func() *pathList {
		l := &pathList{entries: entries()}
		patterns := make([]pattern.Pattern, len(l.entries))
		for i := range l.entries {
			patterns[i] = l.entries[i].pattern
		}
		l.patterns = pattern.NewSet(patterns)
		return l
	})
}

// covering calls found for each entry that holds for the file, with the file or
// the directory above it that the entry matched.
func (s *Set) covering(l *pathList, disk *paths.Disk, file string, kind paths.Kind, found func(e *pathEntry, matched string)) {
	var buffer [8]pattern.Hit
	hits := l.patterns.On(disk).Match(buffer[:0], file, kind)
	var last *rule
	for _, hit := range hits {
		e := &l.entries[hit.Index]
		if e.rule == last && last.file == nil {
			continue // a built-in rule speaks once, though .env is *.env too
		}
		lifted := slices.ContainsFunc(hits, func(h pattern.Hit) bool { return h.Index > hit.Index && l.entries[h.Index].lifts(e) })
		if !e.exempts && !lifted && s.holds(e, file, hit.Path) && (!e.rule.untracked || !disk.View().Tracked(file)) &&
			(!e.rule.ignored || disk.View().Class(file) == paths.Ignored) {
			last = e.rule
			found(e, hit.Path)
		}
	}
}

// holds reports whether an entry that matches the file applies where the file lies.
func (s *Set) holds(e *pathEntry, file, matched string) bool {
	r := e.rule
	switch {
	case r.holdsFor != nil:
		return r.holdsFor(s, file)
	case r.file == nil && e.isName() && s.leadsThrough(path.Dir(matched), isPackageTree):
		return false
	case r.category == ReadOnly || r.category == NoDelete:
		return !e.pattern.Floats() || !s.temp().Contains(file)
	}
	return true
}

// patterns yields the path patterns of a built-in rule.
func (r *rule) patterns() iter.Seq[string] {
	if r.names != nil {
		return r.names
	}
	return strings.FieldsSeq(r.paths)
}

func appendBuiltInEntries(entries []pathEntry, r *rule, at pattern.Anchors) []pathEntry {
	var options pattern.Option
	if r.category == ZeroAccess {
		options = pattern.FilesOnly
	}
	for text := range r.patterns() {
		e := pathEntry{rule: r}
		e.text, e.exempts = strings.CutPrefix(text, "!")
		var err error
		// The one error that can arise is that of ~ with no home, where there is nothing to protect.
		e.pattern, err = pattern.Parse(r.anchor+e.text, at, options)
		if err == nil {
			entries = append(entries, e)
		}
	}
	return entries
}
