package rules

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A formIndex finds the forms of a program. They are chained in one slice,
// because a hook builds the index anew for every call.
type formIndex struct {
	forms    []indexedForm
	first    map[string]int // by program: one more than the index of its first form
	wildcard []indexedForm
}

type indexedForm struct {
	rule    *rule
	form    *form
	program string
	next    int // one more than the index of the program's next form
}

func newFormIndex(rules []*rule) formIndex {
	x := formIndex{forms: make([]indexedForm, 0, 4*len(rules)), first: make(map[string]int, 3*len(rules))}
	for _, r := range slices.Backward(rules) {
		for i := range r.forms {
			for program := range strings.SplitSeq(r.forms[i].program, "|") {
				if isWildcard(program) {
					x.wildcard = append(x.wildcard, indexedForm{r, &r.forms[i], program, 0})
					continue
				}
				x.forms = append(x.forms, indexedForm{r, &r.forms[i], program, x.first[program]})
				x.first[program] = len(x.forms)
			}
		}
	}
	return x
}

// command applies the rules about commands to c.
func (j *judge) command(c *effect.Command) {
	if c.Is(effect.ForksItself) {
		j.raise(forkBomb, Finding{Command: c, Place: c.Place})
	}
	if c.Is(effect.Function | effect.DryRun) {
		return
	}
	x := &j.set.forms
	for i := x.first[c.Name]; i != 0; i = x.forms[i-1].next {
		if e := &x.forms[i-1]; e.form.matches(c) {
			j.stopCommand(e.rule, c)
		}
	}
	for i := range x.wildcard {
		if e := &x.wildcard[i]; paths.Wildcard(0).Match(e.program, c.Name) && e.form.matches(c) {
			j.stopCommand(e.rule, c)
		}
	}
	if c.Is(effect.ShowsEnv) && c.Shown() {
		j.raise(showEnvironment, Finding{Command: c, Place: c.Place})
	}
	if showsSecretVariable(c) {
		j.raise(showSecretVariable, Finding{Command: c, Place: c.Place})
	}
}
