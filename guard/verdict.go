package guard

import (
	"errors"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/feedback"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// A Decision is what is to happen to a call. A greater one is stricter.
type Decision = rules.Decision

// The decisions.
const (
	Allow = rules.Allow
	Ask   = rules.Ask
	Block = rules.Block
)

// A Verdict is the answer to a call. Its strings hold no values from the
// environment, which show as $NAME.
type Verdict struct {
	Decision Decision  `json:"decision"` // the strictest finding's, or Block for an unattended Ask
	Findings []Finding `json:"findings"` // strictest first

	// Advice tells a stopped agent what was stopped and how to carry on.
	Advice string `json:"advice"`
	// Alternatives are whole bash commands that the guard would allow, and that destroy no unsaved file.
	Alternatives []string `json:"alternatives"`

	// Note says why a delete or a discard is allowed, as in "nothing would be lost: …".
	Note string `json:"note,omitempty"`

	// Redacted is set for a command that writes to a secret file. It is what a log
	// may keep: the command without the text that could be bound for that file.
	Redacted string `json:"redacted,omitempty"`

	// Lifted holds what would have been found but for the call's grants.
	Lifted []Finding `json:"-"`

	toKeep *pendingCopies // nil unless the call may run, and could destroy a file

	// Of a stop, for [Guard.Narrow].
	report *feedback.Report
	disk   *paths.Disk
}

// A Finding is one reason to stop a call.
type Finding struct {
	Decision Decision       `json:"decision"`
	Category rules.Category `json:"category"`
	Rule     string         `json:"rule,omitempty"`   // a path entry as written, or a command rule's id or pattern
	Source   string         `json:"source,omitempty"` // "built-in", or FILE:LINE
	Reason   string         `json:"reason"`
	Access   string         `json:"access,omitempty"` // read, load, list, write or delete
	Path     string         `json:"path,omitempty"`

	// Start and End are the byte offsets of the offending words in the command.
	Start int `json:"start"`
	End   int `json:"end"`

	// Fixed says that the rule is the guard's own or the machine's, so that the user cannot lift it.
	Fixed bool `json:"-"`
	// Grantable reports whether a grant can lift the finding.
	Grantable bool `json:"-"`
	// Grant is the pattern that lifted it, for a finding in [Verdict.Lifted].
	Grant string `json:"-"`

	original *rules.Finding
}

// ErrTooLarge marks, for [Failure], a call that is past a limit on size.
var ErrTooLarge = errors.New("the call is too large")

// Failure returns the verdict for a call that could not be judged: a block
// that gives err as the cause.
func Failure(err error) Verdict {
	v, _ := conclude(failure(err), nil, nil)
	return v
}

func failure(err error) feedback.Report {
	f := rules.Finding{Decision: Block, Category: rules.Error, Reason: err.Error()}
	if errors.Is(err, ErrTooLarge) {
		f.Category = rules.Limit
	}
	return feedback.Report{Effects: &effect.Effects{Show: strings.Clone}, Findings: []rules.Finding{f}}
}

// conclude makes the verdict on a report, with its advice.
func conclude(r feedback.Report, vet vetter, explain explainer) (v Verdict, explanation string) {
	alternatives := []string{}
	advice := r.Advise(func(command string) Decision {
		decision, losesWork := vet(command)
		if decision == Allow && !losesWork {
			alternatives = append(alternatives, command)
		}
		return decision
	})
	// Neither list is ever nil, so neither is null in JSON.
	v = Verdict{
		Decision:     r.Decision(),
		Findings:     appendShown([]Finding{}, r.Findings, r.Effects),
		Note:         prose.Escape(r.Note),
		Advice:       advice,
		Alternatives: alternatives,
		Lifted:       appendShown(nil, r.Lifted, r.Effects),
	}
	if v.Decision != Allow {
		v.report = &r
	}
	if explain != nil {
		explanation = explain(&r, advice)
	}
	return v, explanation
}

// appendShown adds the findings as they may be shown, each once.
func appendShown(shown []Finding, findings []rules.Finding, fx *effect.Effects) []Finding {
	if len(findings) == 0 {
		return shown
	}
	seen := make(map[Finding]bool)
	shown = slices.Grow(shown, len(findings))
	for i := range findings {
		original := &findings[i]
		span, _ := original.Place.Outer()
		f := Finding{
			Decision: original.Decision, Category: original.Category,
			Rule: original.Rule, Source: original.Source,
			Reason: original.Reason, Path: fx.Show(original.Path),
			Start: span.Start, End: span.End,
			Fixed: original.Fixed || original.Locked,
		}
		f.Grantable = f.Category.IsPath() && !f.Fixed
		if original.Access != nil {
			f.Access = original.Access.Op.String()
		}
		if !seen[f] {
			seen[f], f.original = true, original
			shown = append(shown, f)
		}
	}
	return shown
}
