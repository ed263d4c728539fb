package rules

import (
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

// A formIndex finds the forms that name a program. A hook asks about one or two
// programs, so each is looked for when it first comes up.
type formIndex struct {
	rules []*rule

	mu     sync.Mutex
	byName map[programName][]ruleForm
}

// A programName is a program as it was typed, and by its main name.
type programName struct{ typed, main string }

type ruleForm struct {
	rule *rule
	form *form.Form
}

func newFormIndex(rules []*rule) formIndex {
	return formIndex{rules: rules, byName: make(map[programName][]ruleForm)}
}

// of returns the forms that name c's program.
func (x *formIndex) of(c *effect.Command) []ruleForm {
	const mostKept = 4096 // a server meets new names without end
	x.mu.Lock()
	defer x.mu.Unlock()
	name := programName{c.Name, c.Program}
	forms, ok := x.byName[name]
	if ok {
		return forms
	}
	for _, r := range x.rules {
		for i := range r.forms {
			if f := &r.forms[i]; f.Names(c) {
				forms = append(forms, ruleForm{r, f})
			}
		}
	}
	if len(x.byName) < mostKept {
		// A name is a part of the call's text, which it would keep in memory.
		x.byName[programName{strings.Clone(name.typed), strings.Clone(name.main)}] = forms
	}
	return forms
}

// command applies the rules about commands to c.
func (j *judge) command(c *effect.Command) {
	if hazard.In(c.Hazards, hazard.ForksItself) {
		j.raise(forkBomb, Finding{Command: c, Place: c.Place})
	}
	if c.Is(effect.Function | effect.DryRun) {
		return
	}
	for _, e := range j.set.forms.of(c) {
		if e.form.MatchesArguments(c) && (e.rule.unless == nil || !e.rule.unless(c)) {
			j.matched(e.rule, c)
		}
	}
	j.secrets(c)
}
