package hook

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/gate"
	"github.com/bulkhead/bulkhead/internal/grant"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/state"
)

// judge decides on a real call, which runs next unless it is stopped.
func (h Hook) judge(g *guard.Guard, e *Event, call guard.Call) Reply {
	stored := state.Find(h.Getenv)
	agentGate := gate.Gate{
		Guard: g, Agent: h.Agent.Name, Stored: stored, Narrows: e.Rewrite != NoRewrite, CanAsk: e.CanAsk,
		Taken:  func() bool { return h.takenByAnother(e, g.Root()) },
		Grants: func() []string { return stored.Granted(g.Root()) },
	}
	if e.Rewrite == InputAndNote { // only a command can carry its own note
		agentGate.GlobField = h.Agent.GlobField
	}
	result := agentGate.Decide(call)
	v := result.Verdict
	switch {
	case v.Decision != guard.Allow:
	case result.Narrowed == "":
		return Reply{}
	case e.Rewrite == InputOnly:
		return Reply{Input: withEcho(result.Narrowed, result.Call.Input)}
	default:
		return Reply{Input: result.Call.Input, Text: result.Narrowed}
	}
	if result.Offer != "" {
		v.Advice += "\n" + result.Offer
	}
	if v.Decision == guard.Block {
		v.Advice += offerGrant(g, v)
	}
	h.log(*e, g.Root(), v)
	return Reply{Decision: v.Decision, Text: v.Advice}
}

// withEcho makes a shell tool's command print a note first, for an agent that has no other way to the model.
func withEcho(note string, input json.RawMessage) json.RawMessage {
	fields, _ := jsonvalue.ReadObject(input) // the guard has just written it
	fields["command"] = jsonvalue.Quote("echo " + shellwords.Quote(note) + "; " + unquote(fields["command"]))
	input, _ = json.Marshal(fields)
	return input
}

// offerGrant returns the sentence that names bulkhead allow for the user, or
// nothing if a grant would not get the call through.
func offerGrant(g *guard.Guard, v guard.Verdict) string {
	patterns := g.GrantsFor(v)
	if len(patterns) == 0 {
		return ""
	}
	var accesses []string
	for _, f := range v.Findings {
		if g.Lifts(f, patterns...) {
			accesses = append(accesses, f.Access)
		}
	}
	flag := []string{"--access", strings.Join(grant.For("", accesses...).Kinds, ",")}
	words := slices.Concat(patterns, flag)
	if slices.ContainsFunc(patterns, func(pattern string) bool { return strings.HasPrefix(pattern, "-") }) {
		words = slices.Concat(flag, []string{"--"}, patterns)
	}
	args, err := shellwords.Join(syntax.LangBash, words...)
	if err != nil {
		return ""
	}
	return "\nThe user, and only the user, can permit this for an hour by running in the project: bulkhead allow " + args
}
