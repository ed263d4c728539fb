package paths

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A PatternSet matches a path against many patterns at once. It is cheap to
// build, and safe for concurrent use.
type PatternSet struct {
	written termIndex
	linked  atomic.Pointer[linkedTerms]
}

// A Hit is one pattern that covers a path.
type Hit struct {
	Index int    // of the pattern, in the list that the set was made from
	Path  string // what it matched: the path itself, or a directory above it
}

// NewPatternSet indexes the patterns. It does not touch the disk.
func NewPatternSet(patterns []Pattern) *PatternSet {
	s := new(PatternSet)
	s.written.terms = make([]term, 0, len(patterns))
	for i, p := range patterns {
		for _, t := range p.terms {
			t.pattern = int32(i)
			s.written.add(t)
		}
	}
	return s
}

// Match appends a hit for each pattern that matches the clean path or a
// directory above it, highest first. Kind is what is at the path. In a path that
// is not absolute, only floating patterns can match.
func (s *PatternSet) Match(hits []Hit, path string, kind Kind) []Hit {
	linked, first := s.throughLinks(), len(hits)
	for end := 1; end <= len(path); end++ {
		if !endsComponent(path, end) || end > maxPath && end < len(path) {
			continue
		}
		k := Dir
		if end == len(path) {
			k = kind
		}
		dir, name := split(path[:end])
		hits = s.written.match(hits, first, dir, name, k)
		hits = linked.match(hits, first, dir, name, k)
	}
	return hits
}

// MatchEntry appends a hit for each pattern that matches the entry itself,
// whatever is above it. It is made for walks, where a miss must cost next to nothing.
func (s *PatternSet) MatchEntry(hits []Hit, e *Entry) []Hit {
	linked, first := s.linked.Load(), len(hits)
	if linked == nil {
		linked = s.throughLinks()
	}
	hits = s.written.match(hits, first, e.Dir, e.Name, e.Kind)
	return linked.match(hits, first, e.Dir, e.Name, e.Kind)
}

// AnchoredBelow reports whether an anchored pattern could match something below dir.
func (s *PatternSet) AnchoredBelow(dir string) bool {
	for _, terms := range [...][]term{s.written.terms, s.throughLinks().terms} {
		for i := range terms {
			if terms[i].mayMatchBelow(dir) {
				return true
			}
		}
	}
	return false
}

// linkedTerms repeats the anchored terms whose fixed start passes a link, at the
// place where it leads: ~/.ssh also covers the ~/dotfiles/ssh that it points to.
type linkedTerms struct {
	termIndex
	found time.Time
}

// linksLast is how long a set trusts what it knows of its own patterns' links.
// Looking costs more than judging a call, and a path that is spelled through
// such a link is matched by that spelling in any case.
const linksLast = 100 * time.Millisecond

func (s *PatternSet) throughLinks() *linkedTerms {
	if l := s.linked.Load(); l != nil && time.Since(l.found) < linksLast {
		return l
	}
	l := &linkedTerms{found: time.Now()}
	disk := new(Disk).View()
	for i := range s.written.terms {
		t := &s.written.terms[i]
		if !strings.HasPrefix(t.fixed, "/") {
			continue
		}
		// A start-up file that is switched off by a link to /dev/null does not protect that.
		if to := disk.Resolve(t.fixed, true)[0]; to.Path != t.fixed && to.Kind != Special {
			moved := newTerm(to.Path, t.glob)
			moved.pattern, moved.dirOnly = t.pattern, t.dirOnly
			l.add(moved)
		}
	}
	s.linked.Store(l)
	return l
}

// A termIndex finds the terms that could match a name by its last two bytes, or
// its first two. Each bucket holds one more than the index of its first term.
type termIndex struct {
	terms          []term
	byTail, byHead [256]int32
	others         int32
}

func bucketOf(two string) byte { return foldByte(two[0])*31 + foldByte(two[1]) }

func (x *termIndex) add(t term) {
	bucket := &x.others
	if len(t.tail) >= 2 {
		bucket = &x.byTail[bucketOf(t.tail[len(t.tail)-2:])]
	} else if len(t.head) >= 2 {
		bucket = &x.byHead[bucketOf(t.head)]
	}
	t.next = *bucket
	x.terms = append(x.terms, t)
	*bucket = int32(len(x.terms))
}

// match appends the patterns that match the entry of dir and are not yet in hits[first:].
func (x *termIndex) match(hits []Hit, first int, dir, name string, kind Kind) []Hit {
	buckets := [3]int32{x.others}
	if len(name) >= 2 {
		buckets[1], buckets[2] = x.byTail[bucketOf(name[len(name)-2:])], x.byHead[bucketOf(name)]
	}
	before := len(hits)
	for _, i := range buckets {
		for ; i != 0; i = x.terms[i-1].next {
			t := &x.terms[i-1]
			known := func(h Hit) bool { return h.Index == int(t.pattern) }
			if t.matches(dir, name, kind) && !slices.ContainsFunc(hits[first:], known) {
				hits = append(hits, Hit{int(t.pattern), join(dir, name)})
			}
		}
	}
	if len(hits)-before > 1 {
		slices.SortFunc(hits[before:], func(a, b Hit) int { return a.Index - b.Index })
	}
	return hits
}
