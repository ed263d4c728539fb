package pattern

import (
	"slices"
	"sync/atomic"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// A Set is many patterns, indexed to be matched at once. It is cheap to
// build, and safe for concurrent use.
type Set struct {
	written termIndex
	moved   atomic.Pointer[movedTerms]
}

// A Hit is one pattern that covers a path.
type Hit struct {
	Index int    // of the pattern, in the list that the set was made from
	Path  string // what it matched: the path itself, or a directory above it
}

// NewSet indexes the patterns. It does not touch the disk.
func NewSet(patterns []Pattern) *Set {
	s := new(Set)
	s.written.terms = make([]indexedTerm, 0, len(patterns))
	for i, p := range patterns {
		for k := range p.terms {
			s.written.add(&p.terms[k], int32(i))
		}
	}
	return s
}

// A Matcher is a set's patterns as they read on one disk, where ~/.ssh also
// covers the ~/dotfiles/ssh that it points to, and config/secrets covers that of each worktree.
type Matcher struct {
	written *termIndex
	moved   *movedTerms
}

// On returns the set's matcher for the disk. With nil it is for the disk as it is now.
func (s *Set) On(d *paths.Disk) Matcher {
	if d == nil {
		d = new(paths.Disk)
	}
	return Matcher{&s.written, s.movedOn(d)}
}

// Match appends a hit for each pattern that matches the clean path or a
// directory above it, highest first. Kind is what is at the path. In a path that
// is not absolute, only floating patterns can match.
func (m Matcher) Match(hits []Hit, path string, kind paths.Kind) []Hit {
	first, start := len(hits), 1
	if pathname.Within(path, m.moved.unmatched) {
		start += len(m.moved.unmatched)
	}
	for end := start; end <= len(path); end++ {
		if !pathname.EndsComponent(path, end) || end > pathname.Max && end < len(path) {
			continue
		}
		k := paths.Dir
		if end == len(path) {
			k = kind
		}
		dir, name := pathname.Split(path[:end])
		hits = m.moved.match(m.written.match(hits, first, dir, name, k), first, dir, name, k)
	}
	return hits
}

// MatchEntry appends a hit for each pattern that matches the entry itself,
// whatever is above it. It is made for walks, where a miss must cost next to nothing.
func (m Matcher) MatchEntry(hits []Hit, e *paths.Entry) []Hit {
	first := len(hits)
	return m.moved.match(m.written.match(hits, first, e.Dir, e.Name, e.Kind), first, e.Dir, e.Name, e.Kind)
}

// AnchoredBelow reports whether an anchored pattern could match something below dir.
func (m Matcher) AnchoredBelow(dir string) bool {
	for _, terms := range [...][]indexedTerm{m.written.terms, m.moved.terms} {
		for i := range terms {
			if terms[i].fixed != "" && terms[i].mayMatchBelow(dir) {
				return true
			}
		}
	}
	return false
}

// A termIndex finds the terms that could match a name by its last two bytes, or
// its first two. Each bucket holds one more than the index of its first term.
type termIndex struct {
	terms          []indexedTerm
	byTail, byHead [256]int32
	others         int32
}

type indexedTerm struct {
	*term
	letters uint64 // of its head, inner and tail
	pattern int32  // its index in the set
	next    int32  // one more than the index of the next term in its bucket
}

func bucketOf(two string) byte { return foldByte(two[0])*31 + foldByte(two[1]) }

// lettersOf returns the set of bytes in s, whatever their case. Some share a bit.
func lettersOf(s string) (set uint64) {
	for i := range len(s) {
		c := foldByte(s[i])
		set |= 1 << (c&31 | c&64>>1)
	}
	return set
}

func (x *termIndex) add(t *term, pattern int32) {
	bucket := &x.others
	if len(t.tail) >= 2 {
		bucket = &x.byTail[bucketOf(t.tail[len(t.tail)-2:])]
	} else if len(t.head) >= 2 {
		bucket = &x.byHead[bucketOf(t.head)]
	}
	letters := lettersOf(t.head) | lettersOf(t.inner) | lettersOf(t.tail)
	x.terms = append(x.terms, indexedTerm{t, letters, pattern, *bucket})
	*bucket = int32(len(x.terms))
}

func (x *termIndex) bucketsFor(name string) [3]int32 {
	if len(name) < 2 {
		return [3]int32{x.others}
	}
	return [3]int32{x.others, x.byTail[bucketOf(name[len(name)-2:])], x.byHead[bucketOf(name)]}
}

// match appends the patterns that match the entry of dir and are not yet in hits[first:].
func (x *termIndex) match(hits []Hit, first int, dir, name string, kind paths.Kind) []Hit {
	if len(x.terms) == 0 {
		return hits
	}
	buckets := x.bucketsFor(name)
	if buckets[0]|buckets[1]|buckets[2] == 0 {
		return hits
	}
	before, letters := len(hits), lettersOf(name)
	for _, i := range buckets {
		for ; i != 0; i = x.terms[i-1].next {
			t := &x.terms[i-1]
			known := func(h Hit) bool { return h.Index == int(t.pattern) }
			if t.letters&^letters == 0 && t.matches(dir, name, kind) && !slices.ContainsFunc(hits[first:], known) {
				hits = append(hits, Hit{int(t.pattern), pathname.Join(dir, name)})
			}
		}
	}
	if len(hits)-before > 1 {
		slices.SortFunc(hits[before:], func(a, b Hit) int { return a.Index - b.Index })
	}
	return hits
}
