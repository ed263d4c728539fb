package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/grant"
	"github.com/bulkhead/bulkhead/rules"
)

// A Dialog is a question for the person. Its text is safe to show, and its
// first option is the refusal, so that a stray Enter approves nothing.
type Dialog struct {
	Title   string
	Options []string
}

// An Escalation is a question about a path for the agent's dispatcher.
type Escalation struct {
	Tool       string
	Invocation string // the command, or the tool's input
	Rule       string // the reason, in words
	Pattern    string // what would be granted
	Category   rules.Category
}

// An Answer is the reply to a [Dialog] or an [Escalation]. The zero value is silence.
type Answer struct {
	// Text is one of the dialog's options, or the dispatcher's deny,
	// allow_once, allow_agent or allow_all. Anything else blocks the call.
	Text string
	// Err says why the dispatcher could not be asked, or understood.
	Err error
}

const maxEscalations = 3 // in one turn

// The options of a dialog.
const (
	keepBlocked     = "Keep blocked"
	allowOnce       = "Allow once"
	allowForTurn    = "Allow for this turn"
	allowForSession = "Allow for this session"
)

// A question is the open dialog or escalation. It is about Patterns or about Keys.
type question struct {
	Stop      stop     `json:"stop"`
	Rule      string   `json:"rule"`
	Patterns  []string `json:"patterns,omitempty"`
	Kinds     []string `json:"kinds,omitempty"` // of access to the patterns; none stands for all
	Keys      []string `json:"keys,omitempty"`
	Escalated bool     `json:"escalated,omitempty"`
}

// complete reports whether q holds all that [Session.Resume] relies on.
func (q *question) complete() bool {
	v := q.Stop.Verdict
	return len(v.Findings) > 0 && v.Advice != "" && (!q.Escalated || len(q.Patterns) > 0)
}

// askAboutPath asks about the first of the files that block the call, if it
// could be worth anyone's while.
func (s *Session) askAboutPath(h Host, call guard.Call, st stop, files []guard.Finding) Outcome {
	m := &s.memory
	first := slices.DeleteFunc(slices.Clone(files), func(f guard.Finding) bool { return f.Path != files[0].Path })
	patterns := h.Guard.GrantsFor(guard.Verdict{Findings: first})
	refuse := func(note string) Outcome {
		return s.block(h, st, callEvent(Blocked, call, h.reasons(files)), note)
	}
	for _, f := range files {
		if slices.Contains(m.Turn.Refused, f.Rule) {
			return refuse(fmt.Sprintf("Access to %s was already asked for in this turn, and not given. Do not try again.", f.Rule))
		}
	}
	switch {
	case slices.Contains(m.Call.Approved, patterns[0]):
		return refuse("") // an entry that its own grant does not lift must not be asked about for ever
	case !h.Dialogs && !h.Escalates:
		return refuse("The user can permit this with `/allow " + strings.Join(st.Wanted, "` and `/allow ") + "`.")
	case !h.Dialogs && m.Turn.Escalations >= maxEscalations:
		return refuse(fmt.Sprintf("The dispatcher was not asked: this run has used its %d requests.", maxEscalations))
	}

	// The person sees all that the answer would lift.
	covered := slices.DeleteFunc(slices.Clone(files), func(f guard.Finding) bool { return !h.Guard.Lifts(f, patterns...) })
	q := &question{Stop: st, Rule: h.reasons(covered), Patterns: patterns, Escalated: !h.Dialogs}
	m.Call.Question = q
	if q.Escalated {
		m.Turn.Escalations++
		command, _ := mainFields(call)
		return Outcome{Decision: guard.Ask, Escalation: &Escalation{
			Tool:       call.Tool,
			Invocation: cmp.Or(command, string(call.Input)),
			Rule:       q.Rule,
			Pattern:    patterns[0],
			Category:   files[0].Category,
		}}
	}
	what := oneLine(strings.Join(patterns, " and "), maxLine)
	if h.Team == nil { // a team's store knows no kinds
		q.Kinds = kindsOf(covered)
		what = strings.Join(q.Kinds, " and ") + " access to " + what
	}
	return Outcome{Decision: guard.Ask, Dialog: &Dialog{
		Title:   h.dialogTitle("bulkhead: this call touches a protected path", call, covered, "Allow "+what+"?"),
		Options: []string{keepBlocked, allowOnce, allowForTurn, allowForSession},
	}}
}

// kindsOf returns the kinds of access that the findings are about.
func kindsOf(findings []guard.Finding) []string {
	accesses := make([]string, len(findings))
	for i, f := range findings {
		accesses[i] = f.Access
	}
	return grant.For("", accesses...).Kinds
}

func (s *Session) askToConfirm(h Host, call guard.Call, st stop, asks []guard.Finding) Outcome {
	q := &question{Stop: st, Rule: h.reasons(asks)}
	for _, f := range asks {
		q.Keys = append(q.Keys, findingKey(f))
	}
	s.memory.Call.Question = q
	return Outcome{Decision: guard.Ask, Dialog: &Dialog{
		Title:   h.dialogTitle("bulkhead: this call needs your approval", call, asks, "Allow it?"),
		Options: []string{keepBlocked, allowOnce},
	}}
}

// Resume carries on with the call that was last asked about. An approved call
// is judged afresh, since the answer may leave other findings and time has passed.
func (s *Session) Resume(h Host, call guard.Call, a Answer) Outcome {
	q := s.memory.Call.Question
	if q == nil {
		return s.fail(h, call, errors.New("the turn ended before the answer came"))
	}
	s.memory.Call.Question = nil

	e := callEvent("", call, q.Rule)
	var note string
	if q.Escalated {
		e.Action, note = hearDispatcher(a)
		e.Pattern = q.Patterns[0]
	} else {
		e.Action, note = hearPerson(a.Text, len(q.Patterns) > 0)
	}
	if note != "" {
		// A person who did not answer may be asked again.
		if e.Action != BlockedUnanswered {
			s.memory.Turn.Refused = append(s.memory.Turn.Refused, q.Patterns...)
		}
		return s.block(h, q.Stop, e, note)
	}

	approval := s.approve(h, q, a, e)
	out := s.decide(h, call)
	out.Events = append(approval.Events, out.Events...)
	if out.Notice.Text == "" {
		out.Notice = approval.Notice
	}
	return out
}

// hearPerson returns the action that an answer is logged as, and for a
// refusal, what the agent is told.
func hearPerson(text string, aboutPath bool) (action, refusal string) {
	switch {
	case text == keepBlocked:
		return BlockedByUser, "The user was asked, and chose to keep this blocked. Do not try again."
	case text == allowOnce && aboutPath:
		return AllowedOnce, ""
	case text == allowOnce:
		return Confirmed, ""
	case aboutPath && (text == allowForTurn || text == allowForSession):
		return Granted, ""
	}
	return BlockedUnanswered, "The user was asked, and gave no answer."
}

// hearDispatcher is like hearPerson, for an escalation.
func hearDispatcher(a Answer) (action, refusal string) {
	if a.Err == nil {
		switch a.Text {
		case "allow_once":
			return AllowedOnce, ""
		case "allow_agent":
			return AllowedThisAgent, ""
		case "allow_all":
			return AllowedAllAgents, ""
		case "deny":
			return EscalationDenied, "The dispatcher was asked, and denied access. Do not try again."
		case "":
			return EscalationTimeout, "The dispatcher was asked, and gave no answer in time. If it approves later, the same call will pass."
		}
		a.Err = fmt.Errorf("its decision %q is unknown", clip(a.Text, maxLine))
	}
	return EscalationError, fmt.Sprintf("The dispatcher could not be asked: %v. "+
		"Report this: the user can check that agent-hub is running, or use /allow there.", a.Err)
}

// approve records an approval, whose log entry is e.
func (s *Session) approve(h Host, q *question, a Answer, e Event) (out Outcome) {
	open := &s.memory.Call
	open.Approved = append(open.Approved, q.Patterns...)
	open.Confirmed = append(open.Confirmed, q.Keys...)

	switch e.Action {
	case Granted:
		scope := ForSession
		if a.Text == allowForTurn {
			scope = ForTurn
		}
		for _, pattern := range q.Patterns {
			s.grant(h, Grant{Pattern: pattern, Kinds: q.Kinds, Scope: scope, Via: "prompt"}, &out)
		}
		return out
	case AllowedThisAgent, AllowedAllAgents:
		// What the dispatcher has shared is not copied, so that it can revoke it.
		held := textsOf(s.grantsInForce(h))
		for _, pattern := range q.Patterns {
			if !slices.Contains(held, pattern) {
				s.memory.Grants = append(s.memory.Grants, Grant{Pattern: pattern, Scope: ForSession, Via: "escalation"})
			}
		}
	case AllowedOnce:
		e.Pattern = q.Patterns[0]
	}
	if q.Escalated {
		e.Via = "escalation"
	}
	return Outcome{Events: []Event{e}}
}
