package pattern

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// movedTerms repeats a set's anchored terms at the other places that they mean:
// where a link in their fixed start leads, and in the project's other worktrees.
//
// Finding them takes a system call for each pattern. They can change only with
// one of the few files that were looked into, so a later call checks those.
type movedTerms struct {
	termIndex
	set       *Set
	unmatched string // the project, if no pattern covers it: the paths in it need not be matched from the top
	stamps    []stamp
	reusable  bool                      // whether any change is sure to show in a stamp
	served    atomic.Pointer[time.Time] // when the call was made for which they were last found to hold
}

// A callCache is what the sets have found out during one call.
type callCache struct {
	moved     []*movedTerms
	stamps    []stamp
	worktrees map[string]worktrees // by anchor

	names  [2][]string // in the project and in home
	listed [2]bool
}

// movedOn returns the set's moved terms, as they are when this disk is first asked.
func (s *Set) movedOn(d *paths.Disk) *movedTerms {
	call := paths.Memo[callCache](d)
	for _, m := range call.moved {
		if m.set == s {
			return m
		}
	}
	m := s.moved.Load()
	if m == nil || !m.holdFor(d.Made, call) {
		m = s.findMoved(d, call, m != nil) // a hook makes one call, and needs no stamps
		s.moved.Store(m)
	}
	if !m.wereServedSince(d.Made) && !d.Made.IsZero() {
		m.served.Store(new(d.Made))
	}
	call.moved = append(call.moved, m)
	return m
}

// holdFor reports whether the links and worktrees are sure to be as they were.
func (m *movedTerms) holdFor(made time.Time, call *callCache) bool {
	return m.wereServedSince(made) || m.reusable && !slices.ContainsFunc(m.stamps, call.outdates)
}

func (m *movedTerms) wereServedSince(made time.Time) bool {
	served := m.served.Load()
	return !made.IsZero() && served != nil && !served.Before(made)
}

func (s *Set) findMoved(d *paths.Disk, call *callCache, stamped bool) *movedTerms {
	m, start := &movedTerms{set: s, reusable: stamped}, time.Now()

	// The way to home and the project need not be looked at, as the patterns
	// were anchored there, and /proc is never a link.
	looked := &paths.Disk{Real: d.Real}
	sure := append(slices.Clip(d.Real), "/proc")
	if home := looked.View().Resolve(d.Home, true)[0]; home.Path == d.Home && home.Kind == paths.Dir {
		sure = append(sure, d.Home)
	}
	looked.Real = sure
	view := looked.View()

	watch := func(path string) {
		if stamped && indexStamp(m.stamps, path) < 0 {
			now := stampOf(path)
			m.stamps, m.reusable = append(m.stamps, now), m.reusable && now.isPastAt(start)
		}
	}
	watchWayTo := func(path string) {
		for p := range pathname.Upward(path) {
			if !stamped || slices.ContainsFunc(sure, func(dir string) bool { return pathname.Within(dir, p) }) {
				return
			}
			if dir := pathname.Parent(p); view.Kind(dir) != paths.Missing {
				watch(dir)
			}
		}
	}
	for i := range s.written.terms {
		t := &s.written.terms[i]
		if !strings.HasPrefix(t.fixed, "/") {
			continue
		}
		to := paths.Target{Path: t.fixed}
		if stamped || !call.isAbsent(d, t.fixed) {
			to = view.Resolve(t.fixed, true)[0]
		}
		// A start-up file that is switched off by a link to /dev/null does not protect that.
		if to.Path != t.fixed && to.Kind != paths.Special {
			m.addAt(to.Path, t)
		}
		watchWayTo(to.Path)
		for _, alias := range to.Aliases {
			watchWayTo(alias)
		}
		if t.anchor == "" {
			continue
		}
		w := call.worktreesOf(view, t.anchor)
		for _, other := range w.others {
			if pathname.Within(t.fixed, w.root) {
				m.addAt(pathname.Join(other, pathname.Below(t.fixed, w.root)), t)
			}
		}
		for _, file := range w.records {
			watch(file)
		}
	}
	if len(Matcher{&s.written, m}.Match(nil, d.Project, paths.Dir)) == 0 {
		m.unmatched = d.Project
	}
	return m
}

// addAt adds a copy of t that starts at another place.
func (m *movedTerms) addAt(fixed string, t *indexedTerm) {
	moved := newTerm(fixed, t.glob)
	moved.dirOnly = t.dirOnly
	m.add(&moved, t.pattern)
}

// worktrees is the working trees of one repository.
type worktrees struct {
	root    string   // the one that holds the project
	others  []string // the roots of the rest
	records []string // what changes when one is added or moved
}

func (call *callCache) worktreesOf(view paths.View, anchor string) worktrees {
	w, known := call.worktrees[anchor]
	if known {
		return w
	}
	if r := view.Git(anchor); r == nil {
		w.records = []string{anchor}
	} else {
		w.root = r.Root
		w.others, w.records = r.Worktrees()
		w.others = slices.DeleteFunc(w.others, func(root string) bool { return root == r.Root })
	}
	if call.worktrees == nil {
		call.worktrees = map[string]worktrees{}
	}
	call.worktrees[anchor] = w
	return w
}
