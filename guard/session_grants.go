package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// A Scope is how long a grant lasts.
type Scope string

// The scopes. A grant made between turns lasts through the next one.
const (
	ForTurn    Scope = "turn"
	ForSession Scope = "session"
)

// A Grant lifts the path findings whose rule entry equals its pattern, or
// whose file the pattern matches.
type Grant struct {
	Pattern string `json:"pattern"`
	Scope   Scope  `json:"scope"`
	Via     string `json:"via,omitempty"`   // command, prompt or escalation
	Agent   string `json:"agent,omitempty"` // the one agent of a team that it is for
}

// A Team is a store of session grants that other agents read and change too.
type Team struct {
	// Agent is this agent's name in the team.
	Agent string
	// Grants reads the store anew. A store that cannot be read grants nothing.
	Grants func() ([]Grant, error)
	Add    func(Grant) error
	// Remove takes the pattern from every agent, and reports whether any had it.
	Remove func(pattern string) (bool, error)
}

// grantsInForce returns one grant for each pattern that this agent may use.
func (s *Session) grantsInForce(h Host) []Grant {
	grants := slices.Clone(s.memory.Grants)
	if h.Team != nil {
		shared, _ := h.Team.Grants()
		for _, g := range shared {
			if (g.Agent == "" || g.Agent == h.Team.Agent) && indexOfPattern(grants, g.Pattern) < 0 {
				grants = append(grants, g)
			}
		}
	}
	return grants
}

func patternsOf(grants []Grant) []string {
	patterns := make([]string, len(grants))
	for i, g := range grants {
		patterns[i] = g.Pattern
	}
	return patterns
}

func indexOfPattern(grants []Grant, pattern string) int {
	return slices.IndexFunc(grants, func(g Grant) bool { return g.Pattern == pattern })
}

// grant makes g, unless its pattern is granted for as long already, and reports that in out.
func (s *Session) grant(h Host, g Grant, out *Outcome) {
	m := &s.memory
	m.Stopped = ""
	shown := oneLine(g.Pattern, maxLine)
	if i := indexOfPattern(m.Grants, g.Pattern); i >= 0 && (m.Grants[i].Scope == ForSession || g.Scope == ForTurn) {
		out.Notice = Notice{fmt.Sprintf("%s is already allowed for this %s.", shown, m.Grants[i].Scope), "info"}
	} else {
		m.Grants = append(slices.DeleteFunc(m.Grants, func(old Grant) bool { return old.Pattern == g.Pattern }), g)
		out.Events = append(out.Events, Event{Action: Granted, Pattern: g.Pattern, Scope: g.Scope, Via: g.Via})
		out.Notice = Notice{fmt.Sprintf("Allowed %s for this %s. To undo: /revoke %[1]s", shown, g.Scope), "info"}
	}
	if h.Team != nil && g.Scope == ForSession {
		if err := h.Team.Add(g); err != nil {
			out.Notice = Notice{fmt.Sprintf("Allowed %s here, but not for the other agents: %v", shown, err), "warning"}
		}
	}
}

// Command runs the person's /allow, /allowed, /revoke or /why, with the rest of the line as args.
func (s *Session) Command(h Host, name, args string) Outcome {
	switch name {
	case "allow":
		return s.allow(h, args)
	case "allowed":
		return Outcome{Notice: s.allowed(h)}
	case "revoke":
		return s.revoke(h, unquote(args))
	case "why":
		return Outcome{Notice: Notice{cmp.Or(strings.TrimSpace(s.memory.Why), "bulkhead has stopped no call in this session."), "info"}}
	}
	return Outcome{Notice: Notice{fmt.Sprintf("bulkhead has no command %q.", name), "error"}}
}

func (s *Session) allow(h Host, args string) (out Outcome) {
	g := Grant{Pattern: unquote(args), Scope: ForSession, Via: "command"}
	rest, word := cutLastWord(strings.TrimSpace(args))
	if scope := Scope(strings.ToLower(word)); scope == ForTurn || scope == ForSession {
		g.Pattern, g.Scope = unquote(rest), scope
	}
	if g.Pattern == "" {
		return Outcome{Notice: Notice{"Usage: /allow <pattern> [turn|session], such as /allow .env turn", "warning"}}
	}
	if _, err := paths.ParsePattern(g.Pattern, paths.Anchors{Home: "/", Root: "/"}, 0); err != nil {
		return Outcome{Notice: Notice{oneLine("Nothing was allowed: "+err.Error(), maxLine), "error"}}
	}
	s.grant(h, g, &out)
	return out
}

func (s *Session) revoke(h Host, pattern string) Outcome {
	if pattern == "" {
		return Outcome{Notice: Notice{"Usage: /revoke <pattern>, with a pattern that /allowed lists", "warning"}}
	}
	m, shown := &s.memory, oneLine(pattern, maxLine)
	had := indexOfPattern(m.Grants, pattern) >= 0
	m.Grants = slices.DeleteFunc(m.Grants, func(g Grant) bool { return g.Pattern == pattern })
	var shared bool
	var err error
	if h.Team != nil {
		shared, err = h.Team.Remove(pattern)
	}

	out := Outcome{Notice: Notice{shown + " was not allowed. /allowed lists what is.", "warning"}}
	if had || shared {
		out = Outcome{Notice: Notice{"Revoked " + shown + ".", "info"}, Events: []Event{{Action: Revoked, Pattern: pattern}}}
	}
	if err != nil {
		out.Notice = Notice{fmt.Sprintf("%s is still in the shared exemptions file: %v", shown, err), "error"}
	}
	return out
}

// allGrants returns the session's grants and then the rest of the team's, other agents' included.
func (s *Session) allGrants(h Host) (grants []Grant, err error) {
	grants = slices.Clone(s.memory.Grants)
	if h.Team == nil {
		return grants, nil
	}
	shared, err := h.Team.Grants()
	for _, g := range shared {
		if !slices.ContainsFunc(grants, func(own Grant) bool {
			return own.Pattern == g.Pattern && own.Scope == g.Scope && own.Agent == g.Agent
		}) {
			grants = append(grants, g)
		}
	}
	return grants, err
}

func (s *Session) allowed(h Host) Notice {
	grants, err := s.allGrants(h)
	n := Notice{"No protected path is allowed. To allow one: /allow <pattern> [turn|session]", "info"}
	if len(grants) > 0 {
		n.Text = "Allowed paths:"
	}
	for _, g := range grants {
		n.Text += "\n  " + oneLine(g.Pattern+"  ("+g.terms()+")", maxLine)
	}
	if err != nil {
		n = Notice{fmt.Sprintf("%s\nThe shared exemptions file grants nothing: %v", n.Text, err), "warning"}
	}
	return n
}

func (g Grant) terms() string {
	terms := "this " + string(g.Scope)
	if g.Agent != "" {
		terms += ", for " + g.Agent + " only"
	}
	if g.Via != "" {
		terms += ", by " + g.Via
	}
	return terms
}

// A Completion is one way to finish a command's arguments.
type Completion struct {
	Value       string `json:"value"` // replaces all of them
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Complete returns the ways to finish args for the named command, likeliest first.
func (s *Session) Complete(h Host, name, args string) (found []Completion) {
	offer := func(value, label, description string) {
		if strings.HasPrefix(value, args) && value == oneLine(value, len(value)) &&
			!slices.ContainsFunc(found, func(c Completion) bool { return c.Value == value }) {
			found = append(found, Completion{value, label, oneLine(description, maxLine)})
		}
	}
	switch name {
	case "revoke":
		grants, _ := s.allGrants(h)
		for _, g := range grants {
			offer(g.Pattern, g.Pattern, g.terms())
		}
	case "allow":
		for _, pattern := range s.memory.Wanted {
			offer(pattern, pattern, "stopped the last call")
		}
		for _, rule := range h.grantableRules() {
			for _, pattern := range rule.Paths {
				offer(pattern, pattern, strings.ReplaceAll(string(rule.Category), "_", " "))
			}
		}
		if pattern, _ := cutLastWord(args); strings.TrimSpace(pattern) != "" {
			offer(pattern+string(ForSession), string(ForSession), "until pi exits or changes session")
			offer(pattern+string(ForTurn), string(ForTurn), "until the agent next stops")
		}
	}
	// A finished word needs no menu, which would swallow the Enter that sends it.
	if slices.ContainsFunc(found, func(c Completion) bool { return c.Value == args }) {
		return nil
	}
	return found
}

// grantableRules returns the path rules, the user's own first.
func (h Host) grantableRules() []rules.Description {
	if h.Guard == nil {
		return nil
	}
	var own, builtIn []rules.Description
	for _, d := range h.Guard.rules.Describe() {
		d.Paths = slices.DeleteFunc(d.Paths, func(pattern string) bool { return strings.HasPrefix(pattern, "!") })
		switch {
		case d.Fixed:
		case d.Source == rules.BuiltIn:
			builtIn = append(builtIn, d)
		default:
			own = append(own, d)
		}
	}
	return append(own, builtIn...)
}

// cutLastWord splits s after its last blank.
func cutLastWord(s string) (rest, word string) {
	i := strings.LastIndexAny(s, " \t") + 1
	return s[:i], s[i:]
}

// unquote trims s, and drops the quotes that habit puts round a pattern.
func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && s[0] == s[len(s)-1] && strings.ContainsAny(s[:1], "'\"`") {
		return s[1 : len(s)-1]
	}
	return s
}
