// Package session holds what an agent with dialogs needs beyond a verdict: the
// grants and refusals of a turn, the questions put to a person, and the commands
// that they type.
package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/gate"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/state"
)

// A Session remembers what a person has granted and refused while an agent
// works, and decides whom to ask about a call. The zero value is a new session,
// and its JSON form carries it to another process. It is not safe for
// concurrent use, and has at most one question open.
type Session struct{ memory sessionMemory }

type sessionMemory struct {
	Grants  []Grant  `json:"grants,omitempty"`
	Why     string   `json:"why,omitempty"`     // the explanation of the last stop
	Wanted  []string `json:"wanted,omitempty"`  // the patterns that would have lifted it
	Stopped string   `json:"stopped,omitempty"` // its rule, until something is granted

	Turn turn      `json:"turn"`
	Call openCall  `json:"call"`
	Undo *openUndo `json:"undo,omitempty"`
}

// A turn lasts from a prompt until the agent stops.
type turn struct {
	Refused     []string `json:"refused,omitempty"`      // patterns not to ask about again
	AllowedOnce []string `json:"allowed_once,omitempty"` // patterns, for masking the results of their calls
	Escalations int      `json:"escalations,omitempty"`
	Halted      bool     `json:"halted,omitempty"`
}

// An openCall is what has been asked and approved for the call in hand.
type openCall struct {
	Question  *question `json:"question,omitempty"`
	Approved  []string  `json:"approved,omitempty"`  // patterns
	Confirmed []string  `json:"confirmed,omitempty"` // findings, by their keys
}

// MarshalJSON returns all that the session remembers.
func (s *Session) MarshalJSON() ([]byte, error) { return json.Marshal(s.memory) }

// UnmarshalJSON replaces all that the session remembers.
func (s *Session) UnmarshalJSON(data []byte) error {
	var m sessionMemory
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	if q := m.Call.Question; q != nil && !q.complete() {
		return errors.New("the session's open question is incomplete")
	}
	s.memory = m
	return nil
}

// A Host is the agent's program, as a session finds it at one moment.
type Host struct {
	// Guard judges the calls. If it is nil, Err says why, and all are blocked.
	Guard *guard.Guard
	Err   error

	// Dir is where the person is, and Home is their home directory.
	Dir, Home string
	// Stored holds the copies behind /undo, and the approvals of single calls.
	Stored state.Dir

	// HardStop ends the turn at the first block, and never asks about a path.
	HardStop bool
	// Dialogs says that a person can be asked.
	Dialogs bool
	// Rewrites says that a call's input can be changed.
	Rewrites bool
	// Escalates says that, with no person, a dispatcher can be asked about a path.
	Escalates bool
	// Team, if set, holds the grants that several agents share.
	Team *Team
}

// EndTurn forgets the turn's grants and refusals.
func (s *Session) EndTurn() {
	m := &s.memory
	m.Grants = slices.DeleteFunc(m.Grants, func(g Grant) bool { return g.Scope == ForTurn })
	m.Turn, m.Call = turn{}, openCall{}
}

// Check starts on a new call. An outcome that allows it and has no events has
// changed nothing that the session needs to remember.
func (s *Session) Check(h Host, call guard.Call) Outcome {
	s.memory.Call = openCall{}
	if s.memory.Turn.Halted {
		const reason = "an earlier call was blocked, which ended the turn"
		return Outcome{
			Decision: guard.Block,
			Reason:   "bulkhead did not run this call: " + reason + ".",
			Halt:     true,
			Events:   []Event{callEvent(Blocked, call, reason)},
		}
	}
	return s.decide(h, call)
}

// decide judges the call with all that is granted by now, and asks the next question, if any.
func (s *Session) decide(h Host, call guard.Call) Outcome {
	if h.Guard == nil {
		return s.fail(h, call, h.Err)
	}
	var grants []Grant // most calls need none, and so no look at the team's file
	piGate := gate.Gate{
		Guard: h.Guard, Agent: agent.Pi.Name, Stored: h.Stored, Narrows: h.Rewrites && !h.HardStop, GlobField: agent.Pi.GlobField,
		Grants: func() []string {
			grants = s.grantsInForce(h)
			return slices.Concat(s.memory.Call.Approved, textsOf(grants))
		},
	}
	if h.Dialogs {
		piGate.CanAsk = func() bool { return true }
	}
	r := piGate.Decide(call)
	out := s.answer(h, r, grants)
	if r.Narrowed != "" {
		out.Input, out.Note = r.Call.Input, r.Narrowed
	}
	return out
}

// answer blocks a judged call, asks about it, or lets it run.
func (s *Session) answer(h Host, r gate.Result, grants []Grant) Outcome {
	open, call, v := &s.memory.Call, r.Call, r.Verdict
	var files, asks, others []guard.Finding
	for _, f := range v.Findings {
		switch {
		case f.Decision == guard.Ask && h.Dialogs:
			if !slices.Contains(open.Confirmed, findingKey(f)) {
				asks = append(asks, f)
			}
		case f.Decision == guard.Block && f.Grantable:
			files = append(files, f)
		default:
			others = append(others, f)
		}
	}
	switch {
	case len(others) > 0, len(files) > 0 && h.HardStop:
		// No answer could let the call run, so nobody is troubled.
		return s.block(h, h.stopOf(r), callEvent(Blocked, call, h.reasons(v.Findings)), r.Offer)
	case len(files) > 0:
		return s.askAboutPath(h, call, h.stopOf(r), files)
	case len(asks) > 0:
		return s.askToConfirm(h, call, h.stopOf(r), asks)
	}

	out := Outcome{Verdict: v, Events: s.exemptions(h, call, v, grants)}
	s.memory.Turn.AllowedOnce = append(s.memory.Turn.AllowedOnce, open.Approved...)
	*open = openCall{}
	return out
}

// Mask is [guard.Guard.Mask] for the result of a call that the session has let through.
func (s *Session) Mask(h Host, call guard.Call, output json.RawMessage, copies []string) json.RawMessage {
	if h.Guard == nil {
		return secret.Withhold(output, h.Err)
	}
	call.Grants = slices.Concat(s.memory.Turn.AllowedOnce, textsOf(s.grantsInForce(h)))
	return h.Guard.Mask(call, output, copies...)
}

// exemptions returns an event for each grant from before this call that let it pass.
func (s *Session) exemptions(h Host, call guard.Call, v guard.Verdict, grants []Grant) (events []Event) {
	for _, g := range grants {
		i := slices.IndexFunc(v.Lifted, func(f guard.Finding) bool { return f.Grant == g.text() })
		if i >= 0 && !slices.Contains(s.memory.Call.Approved, g.Pattern) {
			e := callEvent(Exempted, call, h.reasons(v.Lifted[i:i+1]))
			e.Pattern, e.Scope = g.Pattern, g.Scope
			events = append(events, e)
		}
	}
	return events
}

// A stop is a verdict that does not allow its call, and its explanation.
type stop struct {
	Verdict guard.Verdict `json:"verdict"`
	Why     string        `json:"why"`
	Wanted  []string      `json:"wanted,omitempty"`
}

func (h Host) stopOf(r gate.Result) stop {
	judged, why := h.Guard.Explain(r.Call, false)
	if len(r.Verdict.Findings) > len(judged.Findings) { // a copy could not be kept
		why = r.Verdict.Advice
	}
	return stop{r.Verdict, clip(why, maxWhy), h.Guard.GrantsFor(r.Verdict)}
}

// fail blocks a call that cannot be judged.
func (s *Session) fail(h Host, call guard.Call, err error) Outcome {
	v := guard.Failure(err)
	return s.block(h, stop{Verdict: v, Why: v.Advice}, callEvent(Blocked, call, err.Error()), "")
}

// block ends the call in hand. The note tells the agent what came of asking.
func (s *Session) block(h Host, st stop, e Event, note string) Outcome {
	m, v := &s.memory, st.Verdict
	m.Call, m.Why, m.Wanted = openCall{}, st.Why, st.Wanted
	m.Stopped = oneLine(cmp.Or(v.Findings[0].Rule, "a call"), maxFooter)

	out := Outcome{Decision: guard.Block, Reason: v.Advice, Verdict: v, Events: []Event{e}}
	if h.HardStop {
		m.Turn.Halted, out.Halt = true, true
		out.Reason = "bulkhead blocked this call and ended the turn.\n" + strings.Join(h.describe(v.Findings), "\n") +
			"\nNone of the call ran. Do not look for another way to do it: tell the user what you needed."
		out.Notice = Notice{"bulkhead ended the turn. " + h.reasons(v.Findings), "warning"}
	}
	if note != "" {
		out.Reason += "\n" + note
	}
	return out
}

// findingKey tells apart what a person would have to be asked about separately.
func findingKey(f guard.Finding) string {
	return strings.Join([]string{string(f.Category), f.Rule, f.Path, f.Reason}, "\x00")
}
