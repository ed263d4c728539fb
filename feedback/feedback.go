// Package feedback turns findings into advice for the agent and an explanation
// for the person. It proposes alternatives, and its caller vets them.
package feedback

import (
	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules"
)

// programs writes the commands that advice offers, as only analyze knows their syntax.
var programs = analyze.Rewrites()

// A Report is a judged call.
type Report struct {
	*effect.Effects

	Home string

	Findings []rules.Finding // strictest first
	Note     string          // why a delete or a discard is allowed
	Lifted   []rules.Finding // what the user's grants let through

	// Bulkhead returns the word by which the agent can run the bulkhead command.
	Bulkhead func() string

	// Unattended says that nobody is there to answer an ask.
	Unattended bool
	// Untrusted is a rules file that would lift the stop if the user trusted it.
	Untrusted string

	links map[*effect.Access][]link // what linksFollowed has found
}

// Decision returns what is to happen to the call.
func (r *Report) Decision() rules.Decision {
	switch {
	case len(r.Findings) == 0:
		return rules.Allow
	case r.Unattended:
		return rules.Block
	}
	return r.Findings[0].Decision
}

// isToolUse reports whether the call is to a tool that runs no bash text.
func (r *Report) isToolUse() bool { return r.Tool.Name != "" && r.Tool.Command == "" }
