package guard

import (
	"fmt"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/feedback"
	"github.com/bulkhead/bulkhead/guard/internal/keep"
	"github.com/bulkhead/bulkhead/internal/redact"
	"github.com/bulkhead/bulkhead/internal/undo"
	"github.com/bulkhead/bulkhead/paths"
)

// maxKeptText is how many bytes of a call are stored with its copies.
const maxKeptText = 300

// pendingCopies are the files that a judged call could destroy, with what it takes to judge it anew.
type pendingCopies struct {
	copies *keep.Copies
	report feedback.Report
	vet    vetter
}

// copiesFor works out what to keep of a call that may run, and adds the findings about what is too large.
func (g *Guard) copiesFor(r *feedback.Report, disk *paths.Disk) *keep.Copies {
	if r.Decision() == Block {
		return nil
	}
	copies, tooLarge := keep.Plan(r.Effects, disk, g.rules, g.stored)
	r.Findings = append(r.Findings, tooLarge...)
	if r.Decision() == Block {
		return nil
	}
	return copies
}

// Keep stores a copy of each file that a call would delete, replace or edit, for
// "bulkhead undo" to put back. Give it the verdict of [Guard.Check] just before
// the call runs or is put to a person, and a name for the agent. Act on the verdict
// that it returns, which asks if unsaved work could not be kept.
//
// It does nothing for a block, or for a call that destroys nothing.
func (g *Guard) Keep(v Verdict, agent string) (kept Verdict) {
	at := v.toKeep
	if at == nil {
		return v
	}
	defer func() {
		if cause := recover(); cause != nil {
			kept = Failure(fmt.Errorf("the guard crashed while it kept copies: %v", cause))
		}
	}()
	findings := at.copies.Keep(func(first *effect.Access) undo.Call {
		return undo.Call{Agent: agent, Project: g.Root(), Text: g.textOf(&at.report, v.Redacted, first)}
	})
	if len(findings) == 0 {
		v.toKeep = nil
		return v
	}
	report := at.report
	report.Findings = append(findings, report.Findings...)
	kept, _ = conclude(report, at.vet, nil)
	kept.Lifted, kept.Redacted = v.Lifted, v.Redacted
	return kept
}

// textOf says what a call was, with no secret in it: its tool and file, or the
// line of its command that gets at that file.
func (g *Guard) textOf(r *feedback.Report, redacted string, first *effect.Access) string {
	if redacted != "" {
		return redact.Text(redacted, maxKeptText)
	}
	if r.Tool.Command == "" {
		return r.Tool.Name + " " + undo.Name(first.Path, g.Root())
	}
	span, _ := first.Word.Place.Outer()
	at := min(span.Start, len(r.Tool.Command))
	before := r.Tool.Command[:strings.LastIndexByte(r.Tool.Command[:at], '\n')+1]
	line, after, _ := strings.Cut(r.Tool.Command[len(before):], "\n")
	if strings.TrimSpace(before) != "" {
		line = "… " + line
	}
	if strings.TrimSpace(after) != "" {
		line += " …"
	}
	return redact.Text(line, maxKeptText)
}
