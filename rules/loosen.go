package rules

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules/internal/form"
	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// loosens reports whether r, an entry of a file, has a say over the other rule. A project
// always has one over its own rules, and only the machine's layer over the machine's.
func (r *rule) loosens(other *rule) bool {
	if other.file != nil && other.file.Project != "" && other.file.Project == r.file.Project {
		return true
	}
	return r.trusted && (r.locked || !other.locked)
}

// inForce returns the built-in rule as it holds under the layers, or nil if it is off.
func (s *Set) inForce(r *rule, byDefault bool) *rule {
	on := byDefault && !s.disables(r, 0)
	for i, l := range s.layers {
		if !slices.ContainsFunc(l.enable, r.isNamedBy) {
			continue
		}
		if l.locked {
			r = new(*r)
			r.locked = true
		}
		on = !s.disables(r, i)
	}
	if !on {
		return nil
	}
	return r
}

func (r *rule) isNamedBy(entry *rule) bool { return entry.id == r.id }

// disables reports whether a layer, from the given one inwards, switches r off.
// An outer layer cannot, so a project can always tighten.
func (s *Set) disables(r *rule, from int) bool {
	return slices.ContainsFunc(s.layers[from:], func(l *layer) bool {
		return slices.ContainsFunc(l.disable, func(entry *rule) bool { return r.isNamedBy(entry) && entry.loosens(r) })
	})
}

func appendEnabled[T any](to, from []T, disabled func(T) bool) []T {
	to = slices.Grow(to, len(from))
	for _, r := range from {
		if !disabled(r) {
			to = append(to, r)
		}
	}
	return to
}

// An exemption frees the commands that have one of its forms from some built-in rules.
type exemption struct {
	*rule
	from []string // their ids
}

// isExempt reports whether an entry of allow lifts the finding.
func (s *Set) isExempt(f *Finding) bool {
	if f.Source != BuiltIn || f.Fixed {
		return false
	}
	return slices.ContainsFunc(s.exemptions, func(e *exemption) bool {
		return slices.Contains(e.from, f.id) && e.loosens(&rule{locked: f.Locked}) && e.covers(f.Command)
	})
}

// isExemptEachTime is isExempt for a finding that may speak for every turn of a loop, as one about deletes does.
func (j *judge) isExemptEachTime(f Finding) bool {
	if !j.set.isExempt(&f) {
		return false
	}
	place := f.Command.Place
	return f.Access == nil || f.Category != Command || !slices.ContainsFunc(j.fx.Commands, func(c *effect.Command) bool {
		f.Command = c
		return c.Place == place && !j.set.isExempt(&f)
	})
}

// covers reports whether c, or a command that started it, has one of the exemption's forms.
func (e *exemption) covers(c *effect.Command) bool {
	for ; c != nil; c = c.Parent {
		if slices.ContainsFunc(e.forms, func(f form.Form) bool { return f.Matches(c) && f.NamesAllOperands(c) }) {
			return true
		}
	}
	return false
}

// checkIDs makes sure that each id in the newest layer names a rule that its key can take.
func (s *Set) checkIDs(l *layer) {
	if len(l.enable)+len(l.disable)+len(l.allow) == 0 {
		return
	}
	var builtIn []string
	for r := range builtInRules {
		builtIn = append(builtIn, r.id)
	}
	all := slices.Clone(builtIn)
	for _, l := range s.layers {
		for _, r := range joinRules(l.commands, l.tools, l.phrases, l.regexes) {
			all = append(all, r.id)
		}
	}
	check := func(line int, id string, known []string) {
		switch {
		case slices.Contains(known, id):
		case slices.ContainsFunc(ownRules, func(r *rule) bool { return r.id == id }):
			l.fail(line, rulefile.Quote(id)+" protects the guard itself, and is always on", "remove the entry")
		case slices.Contains(all, id):
			l.fail(line, rulefile.Quote(id)+" is not a built-in rule", "change that rule itself")
		default:
			l.fail(line, "no rule has the id "+rulefile.Quote(id), suggestID(id, known))
		}
	}
	for _, r := range l.enable {
		check(r.line, r.id, builtIn)
	}
	for _, r := range l.disable {
		check(r.line, r.id, all)
	}
	for _, e := range l.allow {
		for _, id := range e.from {
			check(e.line, id, builtIn)
		}
	}
}

// suggestID names no rule that is merely alike, which the user might then switch off.
func suggestID(id string, known []string) string {
	if meant := rulefile.Misspelt(id, known); meant != "" {
		return "did you mean " + rulefile.Quote(meant) + "?"
	}
	longer := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !strings.HasPrefix(k, id+"-") })
	if len(longer) > 0 {
		return "ids that start so are " + strings.Join(longer, ", ")
	}
	return "`bulkhead rules` lists those in force"
}
