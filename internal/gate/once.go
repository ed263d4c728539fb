package gate

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/stop"
)

// once is the way through an ask that nobody could answer. If the user has approved
// this very call since, it uses that up, keeps the copies for undo, and returns a
// verdict that allows the call. If not, it returns v, and the sentences that tell
// the agent how the user can approve it; or none, if they cannot.
func (g Gate) once(call guard.Call, v guard.Verdict) (answered guard.Verdict, offer string) {
	if v.Decision != guard.Block || slices.ContainsFunc(v.Findings, func(f guard.Finding) bool { return f.Decision != guard.Ask || f.Fixed }) {
		return v, ""
	}
	id := identify(g.Guard.Root(), call, v)
	switch approved, err := g.Stored.Ask(id, g.Guard.Root(), stop.Describe(call, v)); {
	case err != nil: // doctor reports it
		return v, ""
	case !approved:
		return v, "The user, and only the user, can approve this one call by running: bulkhead allow --once " + id +
			"\nIf they do, make exactly the same call again."
	}
	call.Unattended = false
	v = g.Guard.Keep(g.Guard.Check(call), g.Agent)
	if v.Decision == guard.Block {
		return v, ""
	}
	return guard.Verdict{}, ""
}

// identify returns a short name for the call, where it runs, and what it was stopped for.
func identify(project string, call guard.Call, v guard.Verdict) string {
	var input any = string(call.Input)
	var fields map[string]json.RawMessage
	if json.Unmarshal(call.Input, &fields) == nil {
		input = fields
	}
	if fields["command"] != nil || fields["cmd"] != nil {
		// A model words these afresh for each try, and they change nothing that the command does.
		for _, key := range []string{"description", "explanation", "justification", "timeout", "timeout_ms", "yield_time_ms", "max_output_tokens"} {
			delete(fields, key)
		}
	}
	parts := []any{project, call.Dir, call.Tool, call.Command, input}
	for _, f := range v.Findings {
		parts = append(parts, f.Rule, f.Path)
	}
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // all of it is text or valid JSON
	return hex.EncodeToString(hash.Sum(nil)[:6])
}
