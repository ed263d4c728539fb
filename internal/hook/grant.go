package hook

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// offerGrant returns the sentence that names bulkhead allow for the user, or
// nothing if a grant would not get the call through.
func offerGrant(g *guard.Guard, v guard.Verdict) string {
	patterns, err := shellwords.Join(syntax.LangBash, g.GrantsFor(v)...)
	if err != nil || patterns == "" {
		return ""
	}
	return "\nThe user, and only the user, can permit this for an hour by running in the project: bulkhead allow " + patterns
}
