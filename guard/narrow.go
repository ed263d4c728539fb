package guard

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/jsonvalue"
)

// Narrow is for an agent that lets a call's input be changed. Given a search
// whose only fault is that it would sweep up built-in secrets, it returns the same
// search without them, and a verdict that allows it, whose Advice tells the agent
// what is left out. It returns any other call and its verdict as they are.
//
// globField is the field in which the agent's search tool takes a glob for rg, if it has one.
func (g *Guard) Narrow(call Call, v Verdict, globField string) (Call, Verdict) {
	// A secret is found once in a call, so each search of several can take a round of its own.
	const rounds = 4
	narrower, next, notes := call, v, []string(nil)
	for range rounds {
		var note string
		narrower, note = narrowOnce(narrower, next, globField)
		if note == "" {
			break
		}
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
		next, _ = g.decide(narrower, v.disk.Again(), nil)
		if next.Decision == Allow {
			next.Advice = strings.Join(notes, " ")
			return narrower, next
		}
	}
	return call, v
}

// narrowOnce returns the call without the secrets that the verdict names, and the note on that, if it can.
func narrowOnce(call Call, v Verdict, globField string) (narrower Call, note string) {
	if v.disk == nil {
		return call, ""
	}
	r := v.report
	text, note := r.Narrow()
	field := "command"
	if r.Tool.Search != nil {
		field = globField
	}
	input, err := jsonvalue.ReadObject(call.Input)
	written, _ := input.Text(field) // of a tool that runs other code, this is not the command
	switch {
	case text == "":
		return call, ""
	case len(call.Input) == 0:
		call.Command = text
	case field == "", err != nil, field == "command" && written != r.Tool.Command:
		return call, ""
	default:
		input[field] = jsonvalue.Quote(text)
		call.Input, _ = json.Marshal(input) // it was JSON a moment ago
		call.Command = ""
	}
	return call, note
}
