package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/rules/internal/form"
)

// A phrase is a rule written as the command or the query that it stops.
type phrase struct {
	rule
	form.Phrase
}

// phrases applies the phrase rules to the call's commands and queries.
func (j *judge) phrases() {
	for _, p := range j.set.phrases {
		if slices.ContainsFunc(j.fx.Commands, p.IsStartedBy) && j.disk.Spend(len(j.fx.Commands)) {
			for _, c := range p.Find(j.fx, j.set.at.Home) {
				j.stop(&p.rule, c, c.Place)
			}
		}
	}
	for i := range j.fx.Queries {
		q := &j.fx.Queries[i]
		for _, p := range j.set.phrases {
			if p.IsIn(q) {
				j.stop(&p.rule, q.Command, q.Place)
			}
		}
	}
}
