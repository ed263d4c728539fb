package rules

import (
	"cmp"
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// gap decides about a part of the call that could not be worked out.
func (j *judge) gap(g *effect.Gap) {
	f := Finding{Decision: Ask, Source: BuiltIn, Reason: j.fx.Show(g.Detail), Advice: j.fx.Show(g.Hint), Command: g.Command, Gap: g, Place: g.Place}
	switch g.Kind {
	case effect.UnknownProgram, effect.UnknownCode:
		if flow.Download(g.From) != nil && j.raise(runDownload, f) || isSetUp(g) {
			return
		}
		f.Category, f.Rule = Unresolved, "unknown-code"
		if g.Kind == effect.UnknownProgram {
			f.Rule = "unknown-program"
		}
		f.Reason = cmp.Or(f.Reason, "what it would run cannot be worked out")
	case effect.BadSyntax:
		f.Decision, f.Category, f.Rule = Block, Syntax, "syntax"
	case effect.TooLarge:
		f.Decision, f.Category, f.Rule = Block, Limit, "size-limit"
	case effect.TooMany:
		f.Category, f.Rule = Limit, "value-limit"
	}
	j.add(f)
}

// isSetUp reports whether all of the unknown code is well-known environment set-up.
func isSetUp(g *effect.Gap) bool {
	return len(g.From) > 0 && !slices.ContainsFunc(g.From, func(c *effect.Command) bool { return !c.Is(effect.SetsUpEnv) })
}
