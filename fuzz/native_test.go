package fuzz

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/corpus"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// The fuzzing engine itself reports an input that runs for 10 seconds as a hang.

func addSeeds(f *testing.F) {
	cases, grammar := loadCases(f), loadGrammar(f)
	for i := range 200 {
		f.Add(pick(random(i), cases...).Command, i%10 == 0)
		f.Add(grammar.Derive("script", random(i)).String(), false)
	}
}

func has(v guard.Verdict, category rules.Category) bool {
	return slices.ContainsFunc(v.Findings, func(f guard.Finding) bool { return f.Category == category })
}

// crashed reports whether the guard recovered from a panic.
func crashed(v guard.Verdict) bool { return has(v, rules.Error) }

func FuzzAnalyze(f *testing.F) {
	fixture := newFixture(f)
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string, zsh bool) {
		// describe reports false if a limit cut the analysis short, as the clock may.
		describe := func() (lines []string, whole bool) {
			disk := &paths.Disk{Home: fixture.Home, Deadline: time.Now().Add(2 * time.Second)}
			fx := analyze.Bash(text, analyze.Config{Dir: fixture.Project, Home: fixture.Home, Env: fixture.Env, Zsh: zsh, Disk: disk})
			note := func(at effect.Place, what any) {
				if span, _ := at.Outer(); span.Start < 0 || span.Start > span.End || span.End > len(text) {
					t.Errorf("%v is at %v, in a text of %d bytes", what, span, len(text))
				}
				lines = append(lines, fmt.Sprint(at.Span, what))
			}
			for _, c := range fx.Commands {
				note(c.Place, c.Name)
			}
			for _, a := range fx.Accesses {
				note(a.Word.Place, a.Op)
			}
			for _, g := range fx.Gaps {
				note(g.Place, g.Detail)
			}
			return lines, time.Now().Before(disk.Deadline)
		}
		first, whole := describe()
		if second, wholeAgain := describe(); whole && wholeAgain && !slices.Equal(first, second) {
			t.Errorf("two analyses differ:\n%s", cmp.Diff(first, second))
		}
	})
}

func FuzzGuard(f *testing.F) {
	fixture := newFixture(f)
	addSeeds(f)
	f.Fuzz(func(t *testing.T, command string, pathsAlone bool) {
		set := corpus.Both
		if pathsAlone {
			set = corpus.Paths
		}
		start := time.Now()
		first := fixture.Check(set, command)
		second := first
		// A search of / walks this whole machine, and the engine takes two of those for a hang.
		if time.Since(start) < time.Second {
			second = fixture.Check(set, command)
		}
		switch {
		case crashed(first):
			t.Fatalf("got %v%s", first.Decision, reason(first))
		case first.Decision != guard.Allow && first.Advice == "":
			t.Errorf("got %v with no advice", first.Decision)
		case has(first, rules.Limit) || has(second, rules.Limit):
			return // the clock may have had a say
		}
		if diff := cmp.Diff(first, second, cmpopts.IgnoreUnexported(guard.Verdict{}, guard.Finding{})); diff != "" {
			t.Errorf("two verdicts differ:\n%s", diff)
		}
	})
}
