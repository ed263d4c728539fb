package hook

import (
	"encoding/json"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// narrow is [guard.Guard.Narrow], as far as the agent would take the change.
func (h Hook) narrow(g *guard.Guard, e *Event, call guard.Call, v guard.Verdict) (guard.Call, guard.Verdict) {
	switch e.Rewrite {
	case InputAndNote:
		return g.Narrow(call, v, h.Agent.GlobField)
	case InputOnly:
		narrower, allowed := g.Narrow(call, v, "")
		input, err := jsonvalue.ReadObject(narrower.Input)
		if allowed.Decision == v.Decision || err != nil {
			break
		}
		// The command's own output is the only way to the model.
		input["command"] = quote("echo " + shellwords.Quote(allowed.Advice) + "; " + unquote(input["command"]))
		narrower.Input, _ = json.Marshal(input) // it was JSON a moment ago
		return narrower, allowed
	}
	return call, v
}
