package session

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/rules"
)

// A Completion is one way to finish a command's arguments.
type Completion struct {
	Value       string `json:"value"` // replaces all of them
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Complete returns the ways to finish args for the named command, likeliest first.
func (s *Session) Complete(h Host, name, args string) (found []Completion) {
	offered := func(value string) bool {
		return slices.ContainsFunc(found, func(c Completion) bool { return c.Value == value })
	}
	offer := func(value, label, description string) {
		if strings.HasPrefix(value, args) && value == prose.Escape(value) && !offered(value) {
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
	if offered(args) {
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
	for _, d := range h.Guard.Rules().Describe() {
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
