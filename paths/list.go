package paths

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// ReadDir returns what may be in the directory, sorted by name. Of a larger
// directory it returns only so many entries, which need not be the first.
func (v View) ReadDir(path string, most int) (entries []Entry) {
	for _, t := range v.Resolve(path, true) {
		v.Walk(&Tree{Root: t.Path, Enter: func(e *Entry) bool { return e.Depth == 0 }}, Search{Found: func(e *Entry) bool {
			if e.Depth > 0 && len(entries) < most {
				entries = append(entries, *e)
			}
			return len(entries) < most
		}})
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// isAsOnDisk reports whether the call has changed nothing at or below the resolved path.
func (v View) isAsOnDisk(path string) bool {
	return !v.HasChanges() || v.history(path) == nil && v.replacements(path) == nil
}

// soleRealDir returns the real directory whose entries are exactly those at s:
// s itself, or the one that it was copied from. If there is none, it returns "".
func (s source) soleRealDir() string {
	if !s.HasChanges() {
		return s.path
	}
	if h := s.history(s.path); h != nil && h.children != nil || len(s.path) >= pathname.Max {
		return ""
	}
	if s.replacements(s.path) == nil {
		return s.path
	}
	copies, onDisk := s.arrivals(s.path)
	if len(copies) != 1 || copies[0].op != opCopy || onDisk && s.disk.node(s.path).kind != Missing {
		return ""
	}
	if from := copies[0].source(s.path); kindOf(from.copied())&^Missing == Dir {
		return from.soleRealDir()
	}
	return ""
}

// list returns what may be in the resolved directory.
func (v View) list(dir string) listing {
	if v.isAsOnDisk(dir) {
		return v.disk.list(dir)
	}
	h, replaced := v.history(dir), v.replacements(dir)

	var origins []listing
	if n := len(replaced); (n == 0 || !v.erases(replaced[n-1], dir)) && v.disk.node(dir).kind&Dir != 0 {
		origins = append(origins, v.disk.list(dir))
	}
	for _, c := range replaced {
		if c.op == opCopy {
			origins = append(origins, c.source(dir).listed())
		}
	}
	if h == nil && len(origins) == 1 {
		return origins[0]
	}

	// A kind of zero marks the names that have to be looked up: those that were
	// changed, or that come from two places which disagree.
	var all []dirent
	for _, origin := range origins {
		all = slices.AppendSeq(all, origin.all())
	}
	if h != nil {
		for _, name := range h.children {
			all = append(all, dirent{name: name})
		}
	}
	sortByName(all)
	merged := all[:0]
	for _, e := range all {
		if n := len(merged); n == 0 || merged[n-1].name != e.name {
			merged = append(merged, e)
		} else if merged[n-1].kind != e.kind {
			merged[n-1].kind = 0
		}
	}
	return v.lookUp(dir, merged)
}

// lookUp returns the listing of sorted entries of dir, after it has found out each kind that is zero.
func (v View) lookUp(dir string, entries []dirent) listing {
	if !v.disk.Spend(2 * len(entries)) {
		return listing{}
	}
	for i, e := range entries {
		if e.kind == 0 {
			entries[i].kind = v.kindAt(pathname.Join(dir, e.name)) &^ Missing
		}
	}
	return pack(slices.DeleteFunc(entries, func(e dirent) bool { return e.kind == 0 }))
}

// listed returns the entries that a copy of a directory found.
func (s source) listed() listing {
	found, ok := s.disk.sourceListings[s]
	if !ok && kindOf(s.copied())&Dir != 0 {
		found = s.list(s.path)
		remember(&s.disk.sourceListings, s, found)
	}
	return found
}
