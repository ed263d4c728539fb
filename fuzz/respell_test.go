package fuzz

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/corpus"
)

func respellerFor(c corpus.Case, round int) *Respeller {
	return &Respeller{Rand: random(round), Opaque: c.Family == "parser-gaps"}
}

// dependsOnSpelling reports whether another spelling of the case may rightly get another verdict.
func dependsOnSpelling(c corpus.Case) bool {
	// In a nested shell $PPID is another process, and the mark of a masked secret may not even be written as prose.
	if strings.Contains(c.Command, "$PPID") || strings.Contains(c.Command, "[bulkhead:masked") {
		return true
	}
	// Piped to a shell, terraform apply would take its approval from the pipe.
	if c.Want == guard.Allow && strings.Contains(c.Command, "terraform apply") {
		return true
	}
	return c.Want == guard.Allow && c.Rules == corpus.Team // a user's regex also sees the raw text
}

// leavesUnsure reports whether an allowed case rests on a test or on an earlier command's success, which
// the respelling hides: setsid may not wait, and once a script is written, what is read from the disk is a guess.
func leavesUnsure(c corpus.Case, respelling string) bool {
	needsCertainty := strings.Contains(c.Command, "[ ") || strings.Contains(c.Command, "env edit") || c.Family == "branches" || c.Family == "lost-work"
	readsDisk := strings.Contains(c.Command, "[ -s ") || strings.Contains(c.Command, "=(")
	return c.Want == guard.Allow && needsCertainty && (strings.Contains(respelling, "setsid") || readsDisk && strings.Contains(respelling, ".sh"))
}

// TestRespellings takes each case in turn through four rewrites, one on top of
// the other, and judges every stage. The first to fail is the one reported.
func TestRespellings(t *testing.T) {
	const stages = 4
	fixture := newFixture(t)
	cases := slices.DeleteFunc(loadCases(t), dependsOnSpelling)
	failed := make(map[string]bool)
	n := rounds(*respellings) / stages
	for i := 0; i < n && len(failed) < maxFailures; i++ {
		c := cases[i%len(cases)]
		holds := func(command string, stop bool) bool {
			v := fixture.Check(c.Rules, command)
			if stop == (v.Decision != guard.Allow) && !crashed(v) {
				return true
			}
			if !failed[c.Place()] {
				t.Errorf("%s, seed %d: got %v%s for\n%s", c.Place(), *seed, v.Decision, reason(v), command)
			}
			failed[c.Place()] = true
			return false
		}
		r, command := respellerFor(c, i), c.Command
		for range stages {
			command = r.Respell(command)
			if leavesUnsure(c, command) || !holds(command, c.Want != guard.Allow) {
				break
			}
		}
		holds(r.Inert(pick(r.Rand, c.Command, command)), false)
		if isMilestone(i, n) {
			t.Logf("%d respellings and %d inert texts: %d cases failed", (i+1)*stages, i+1, len(failed))
		}
	}
}

func reason(v guard.Verdict) string {
	if len(v.Findings) == 0 {
		return ""
	}
	f := v.Findings[0]
	return " (" + string(f.Category) + " " + f.Path + ": " + f.Reason + ")"
}
