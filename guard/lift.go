package guard

import "slices"

// GrantsFor returns rule entries that, once granted, lift every finding that
// blocks the verdict. It returns none if a grant cannot lift them all.
func (g *Guard) GrantsFor(v Verdict) (patterns []string) {
	for _, f := range v.Findings {
		switch {
		case f.Decision != Block:
		case !f.Grantable:
			return nil
		case !slices.ContainsFunc(patterns, func(pattern string) bool { return g.Lifts(pattern, f) }):
			patterns = append(patterns, f.Rule)
		}
	}
	return patterns
}
