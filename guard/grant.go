package guard

import (
	"math"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/rules"
)

// GrantsFor returns rule entries that, once granted, lift every finding that
// blocks the verdict. It returns none if a grant cannot lift them all.
func (g *Guard) GrantsFor(v Verdict) (patterns []string) {
	blocks := slices.DeleteFunc(slices.Clone(v.Findings), func(f Finding) bool { return f.Decision != Block })
	if len(blocks) == 0 && v.Decision == Block {
		blocks = v.Findings // asks that nobody could answer
	}
	for _, f := range blocks {
		if !f.Grantable {
			return nil
		}
		if !g.Lifts(f, patterns...) {
			patterns = append(patterns, g.entriesFor(f.Path, blocks)...)
		}
	}
	return patterns
}

// entriesFor returns the rule entries that lift the findings about one file,
// which several rules may protect: a single entry if it can, the user's own
// before a built-in one, and a plain name before a wildcard.
func (g *Guard) entriesFor(path string, findings []Finding) (entries []string) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Path != path })
	rank := func(f Finding) int {
		if f.Source == rules.BuiltIn {
			return math.MaxInt16 + strings.Count(f.Rule, "*")
		}
		return strings.Count(f.Rule, "*")
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank(a) - rank(b) })
	for _, f := range findings {
		stays := func(other Finding) bool { return !g.Lifts(other, f.Rule) }
		if !slices.ContainsFunc(findings, stays) {
			return []string{f.Rule}
		}
		if !g.Lifts(f, entries...) {
			entries = append(entries, f.Rule)
		}
	}
	return entries
}

// Lifts reports whether a grant of any of the patterns would lift the finding.
func (g *Guard) Lifts(f Finding, patterns ...string) bool {
	if f.original == nil {
		return false
	}
	_, ok := g.grantFor(f.original, patterns)
	return ok
}
