package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/redact"
	"github.com/bulkhead/bulkhead/internal/stop"
)

const maxExample = 500 // bytes

// A tally builds a report. It is safe for concurrent use, and its result does
// not depend on the order in which calls arrive.
type tally struct {
	mu                      sync.Mutex
	counts                  Report
	examples                int
	problems                map[string]bool
	stops, stricter, looser map[ruleKey]*Rule
}

func newTally(examples int, compare bool) *tally {
	t := &tally{
		examples: examples, problems: map[string]bool{},
		stops: map[ruleKey]*Rule{}, stricter: map[ruleKey]*Rule{}, looser: map[ruleKey]*Rule{},
	}
	if compare {
		t.counts.Stricter, t.counts.Looser = new(Change), new(Change)
	}
	return t
}

func (t *tally) problem(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.problems[err.Error()] = true
}

func (t *tally) unreadable() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts.Unreadable++
}

func (t *tally) unjudged() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts.Unjudged++
}

// call counts a call whose verdict is v, and was another before the change of rules.
func (t *tally) call(j job, call guard.Call, v, was guard.Verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts.Calls++
	switch v.Decision {
	case guard.Block:
		t.counts.Blocked++
	case guard.Ask:
		t.counts.Asked++
	}
	t.countUnder(t.stops, j, call, v, guard.Allow)
	if v.Decision > was.Decision {
		t.counts.Stricter.Calls++
		t.countUnder(t.stricter, j, call, v, was.Decision)
	} else if v.Decision < was.Decision {
		t.counts.Looser.Calls++
		t.countUnder(t.looser, j, call, was, v.Decision)
	}
}

// countUnder counts the call once under each rule whose finding is stricter than floor.
func (t *tally) countUnder(rules map[ruleKey]*Rule, j job, call guard.Call, v guard.Verdict, floor guard.Decision) {
	var seen []ruleKey
	for _, f := range stop.Distinct(v) {
		key := ruleKey{f.Decision, f.Category, f.Rule, f.Source}
		if f.Decision <= floor || slices.Contains(seen, key) {
			continue
		}
		seen = append(seen, key)
		if rules[key] == nil {
			rules[key] = &Rule{ruleKey: key, Examples: []Example{}}
		}
		r := rules[key]
		r.Calls++
		if r.Calls == 1 || j.order < r.first {
			r.Reason, r.first = redact.Text(f.Reason, maxExample), j.order
		}
		kept := len(r.Examples)
		if earlier := kept > 0 && j.order < r.Examples[kept-1].order; earlier || kept < t.examples {
			r.keep(Example{stop.Describe(call, v), j.agent.Name, j.file, j.number, j.order}, t.examples)
		}
	}
}

// keep adds e to the examples, if it is among the first n different ones.
func (r *Rule) keep(e Example, n int) {
	same := func(old Example) bool { return old.Call == e.Call }
	if slices.ContainsFunc(r.Examples, func(old Example) bool { return same(old) && old.order <= e.order }) {
		return
	}
	r.Examples = append(slices.DeleteFunc(r.Examples, same), e)
	slices.SortStableFunc(r.Examples, func(a, b Example) int { return a.order - b.order })
	r.Examples = r.Examples[:min(len(r.Examples), n)]
}

func (t *tally) report(transcripts int) *Report {
	report := t.counts
	report.Transcripts = transcripts
	report.Problems = append([]string{}, slices.Sorted(maps.Keys(t.problems))...)
	report.Rules = ranked(t.stops)
	if report.Stricter != nil {
		report.Stricter.Rules, report.Looser.Rules = ranked(t.stricter), ranked(t.looser)
	}
	return &report
}

func ranked(rules map[ruleKey]*Rule) []Rule {
	all := []Rule{}
	for _, r := range rules {
		for i, e := range r.Examples {
			r.Examples[i].Call = redact.Text(e.Call, maxExample)
		}
		all = append(all, *r)
	}
	slices.SortFunc(all, func(a, b Rule) int {
		return cmp.Or(b.Calls-a.Calls, a.first-b.first, cmp.Compare(b.Decision, a.Decision),
			strings.Compare(a.Rule, b.Rule), strings.Compare(a.Source, b.Source), cmp.Compare(a.Category, b.Category))
	})
	return all
}
