package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

// secrets applies the rules on showing and sending secrets to c. Those on showing a credential have forms.
func (j *judge) secrets(c *effect.Command) {
	at := Finding{Command: c, Place: c.Place}
	isSecret := func(v effect.Word) bool { return secret.IsName(v.Text) }
	printsVariable := slices.ContainsFunc(flow.PrintedVars(c), isSecret)
	switch {
	case c.Is(effect.ShowsEnv) && flow.Shown(c):
		j.raise(showEnvironment, at)
	case printsVariable && flow.Shown(c):
		j.raise(showSecretVariable, at)
	case flow.Sent(c) && (c.Is(effect.ShowsEnv) || printsVariable || printsCredential(c)),
		slices.ContainsFunc(c.Vars, func(v effect.Word) bool { return flow.Sends(c, v.Place) && isSecret(v) }):
		j.raise(sendSecret, at)
	}
	if c.Is(effect.Masks) && flow.Saves(j.fx, c, func(string) bool { return true }) && j.set.Masks() {
		j.stop(maskRule(), c, c.Place)
	}
}

// printsCredential reports whether c has one of the credentialForms, wherever its output goes.
func printsCredential(c *effect.Command) bool {
	return slices.ContainsFunc(credentialForms, func(f form.Form) bool {
		f.Test = nil
		return f.Matches(c)
	})
}

// maskMarks blocks a call whose own text holds the mark of a secret, unless it only
// looks for that mark, or writes to files that hold it already.
func (j *judge) maskMarks() {
	var at effect.Place
	if len(j.fx.Sources) > 0 {
		if start := strings.Index(j.fx.Sources[0].Text, secret.MarkPrefix); start >= 0 {
			at = effect.Place{Source: j.fx.Sources[0], Span: effect.Span{Start: start, End: start + len(secret.MarkPrefix)}}
		}
	}
	if at.Source == nil && !bytes.Contains(j.fx.Input, []byte(secret.MarkPrefix)) || !j.set.Masks() {
		return
	}
	adds := func(a effect.Access) bool {
		if a.Op != effect.Write || a.Change == effect.Attributes {
			return false
		}
		text, _ := j.disk.View().Head(a.Path, secret.MaxFile)
		return !strings.Contains(text, secret.MarkPrefix)
	}
	holder := j.fx.Innermost(func(c *effect.Command) bool { return at.Source != nil && (c.Place.Holds(at) || c.Here.Holds(at)) })
	if slices.ContainsFunc(j.fx.Accesses, adds) || len(j.fx.Remote) > 0 || holder != nil && !holder.Is(effect.Prints|effect.Filters) {
		j.stop(maskRule(), holder, at)
	}
}
