package rules

import (
	"strings"

	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

const (
	toolDelete  = "tool-delete"
	toolDiscard = "tool-discard"
)

var toolRules = []rule{{
	id:     toolDelete,
	ask:    true,
	reason: "it deletes something that a service keeps, and no copy here could bring that back",
	advice: "Tell the user what you would delete, and why.",
	match:  []string{`mcp__github__delete_repository {"repo": "shop"}`, `mcp__neon__manage_branch {"action": "delete"}`},
	pass:   []string{`mcp__github__delete_issue_comment {"id": 7}`, `mcp__s3__delete_bucket {"dry_run": true}`},
}, {
	id:     toolDiscard,
	ask:    true,
	reason: "it throws away changes that may be saved nowhere else",
	advice: "Commit the changes first, or call it without discarding them.",
	match:  []string{`ExitWorktree {"action": "remove", "discard_changes": true}`},
	pass:   []string{`ExitWorktree {"action": "keep"}`, `ExitWorktree {"action": "remove"}`},
}}

// tool applies the rules about tools to the one that is called.
func (j *judge) tool() {
	use := j.fx.Tool
	if use.Name == "" {
		return
	}
	for _, r := range j.set.tools {
		if form.AnyOf(strings.ToLower(strings.TrimSpace(r.id)), strings.ToLower(use.Name)) {
			j.add(r.finding())
		}
	}
	if hazard.In(use.Hazards, hazard.DeletesHosted) {
		j.raise(toolDelete, Finding{})
	}
	if hazard.In(use.Hazards, hazard.DiscardsChanges) {
		j.raise(toolDiscard, Finding{})
	}
}
