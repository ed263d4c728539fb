package hook

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/guard"
)

// offerGrant returns the sentence that names bulkhead allow for the user, or
// nothing if a grant would not get the call through.
func offerGrant(g *guard.Guard, v guard.Verdict) string {
	words := g.GrantsFor(v)
	if len(words) == 0 {
		return ""
	}
	for i, pattern := range words {
		var err error
		if words[i], err = syntax.Quote(pattern, syntax.LangBash); err != nil {
			return ""
		}
	}
	return "\nThe user, and only the user, can permit this for an hour by running in the project: bulkhead allow " + strings.Join(words, " ")
}
