package hook

import (
	"encoding/json"
	"io"

	"github.com/bulkhead/bulkhead/guard"
)

// An answer is the union of the agents' formats. Codex runs a call whose denial
// holds a key that it does not know, so every unused key is left out.
type answer struct {
	Specific      *specificAnswer `json:"hookSpecificOutput,omitempty"`
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"`
}

type specificAnswer struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

// Answer writes the verdict in the agent's format. An allowed call gets
// silence, since an explicit "allow" would skip the agent's own prompts.
func (a Agent) Answer(out io.Writer, v guard.Verdict) error {
	if v.Decision == guard.Allow {
		return nil
	}
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	return enc.Encode(a.answer(v))
}

// answer returns the agent's JSON for a stop.
func (a Agent) answer(v guard.Verdict) answer {
	decision := "deny"
	if v.Decision == guard.Ask {
		decision = "ask"
	}
	switch {
	case a != Gemini:
		return answer{Specific: &specificAnswer{a.Event(), decision, v.Advice}}
	case v.Decision == guard.Ask:
		return answer{Decision: decision, SystemMessage: v.Advice}
	}
	return answer{Decision: decision, Reason: v.Advice}
}

// Denial returns the reason in a hook's output, if the agent would take it for a denial.
func (a Agent) Denial(output []byte) (reason string, ok bool) {
	var got answer
	if json.Unmarshal(output, &got) != nil {
		return "", false
	}
	if a != Gemini && got.Specific != nil {
		return got.Specific.Reason, got.Specific.Decision == "deny"
	}
	return got.Reason, a == Gemini && got.Decision == "deny"
}
