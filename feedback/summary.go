package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// whatStopped says what was stopped, in the call's own words, and why.
func (r *Report) whatStopped(f *rules.Finding) string {
	verb := "blocked"
	if r.Decision() == rules.Ask {
		verb = "held"
	}
	why := oneLine(f.Reason)
	switch {
	case !f.Category.IsPath():
	case f.Fixed && f.Access.Guessed:
		why = fmt.Sprintf("it might change %s, and %s", code(r.path(f.Path)), why)
	case f.Fixed:
		why = fmt.Sprintf("it would %s %s, and %s", action(f.Access), code(r.path(f.Path)), why)
	default:
		why = fmt.Sprintf("it would %s %s, %s (rule %s)", action(f.Access), code(r.path(f.Path)), protection(f), code(f.Rule))
	}
	return sentence(fmt.Sprintf("bulkhead %s %s: %s", verb, r.culprit(f), why))
}

// culprit quotes the words that caused a finding.
func (r *Report) culprit(f *rules.Finding) string {
	at := offendingCommand(f)
	words := strings.TrimSpace(r.raw(at))
	if strings.Contains(words, "\\\n") {
		words = strings.Join(strings.Fields(strings.ReplaceAll(words, "\\\n", "")), " ")
	}
	switch {
	case r.isToolUse():
		return "this " + code(r.Tool.Name) + " call"
	case f.Category == rules.Syntax && at.Source != nil && at.Origin() == nil:
		span, _ := at.Outer()
		line, column := position(r.Tool.Command[:span.Start])
		return fmt.Sprintf("this call at line %d, column %d", line, column)
	case words == "" || f.Category == rules.Limit && (len(words) > excerptSize || len(words) == 1):
		return "this call"
	case at.Origin() != nil:
		return code(words) + " in " + prose.Escape(r.path(at.Origin().Path))
	default:
		return code(words)
	}
}

// offendingCommand widens the place of a finding to a command that reads well alone.
func offendingCommand(f *rules.Finding) effect.Place {
	at, own := f.Place, f.Command
	for at.Source != nil && at.Source.Parent.Source != nil && at.Source.File == "" {
		inlineCode := own != nil && own.Place.Source == at.Source.Parent.Source
		if !inlineCode && !isUnknown(at.Raw()) {
			break
		}
		at = at.Source.Parent
	}
	for c := own; c != nil; c = c.Parent {
		if c.Place.Holds(at) && (c == own || len(c.Place.Raw()) <= excerptSize) {
			at = c.Place
		}
	}
	if f.Gap != nil && len(f.Gap.From) > 0 && f.Gap.From[0].Place.Start < at.Start {
		return cmp.Or(rewrite.Through(f.Gap.From[0].Place, at), at) // with the download that a shell is fed
	}
	return at
}

// others names what else stops the call, so that the agent does not run into it next.
func (r *Report) others(main *rules.Finding) string {
	const most = 2
	named := []string{r.subject(main)}
	for i := range min(len(r.Findings), maxRemedies) {
		f := &r.Findings[i]
		sameFile := f.Access != nil && f.Access == main.Access && (!f.Swept || pathname.Within(f.Path, main.Path))
		sameWords := !f.Category.IsPath() && (overlap(f.Place, main.Place) || r.culprit(f) == r.culprit(main))
		if s := r.subject(f); !sameFile && !sameWords && !slices.Contains(named, s) {
			named = append(named, s)
		}
	}
	named = named[1:]
	switch {
	case len(named) == 0:
		return ""
	case len(named) > most:
		return "Also stopped: " + strings.Join(named[:most], ", ") + " and more."
	}
	return "Also stopped: " + strings.Join(named, " and ") + "."
}

func (r *Report) subject(f *rules.Finding) string {
	if f.Category.IsPath() {
		return code(r.path(f.Path))
	}
	return r.culprit(f)
}

// action returns the verb for an access.
func action(a *effect.Access) string {
	switch {
	case a.Moved:
		return "move"
	case a.Op == effect.Read && a.Link:
		return "link"
	case a.Change == effect.Attributes && a.View.Kind(a.Path) != paths.Missing:
		return "change"
	}
	return a.Op.String()
}

// protection says what a path rule promises of its file.
func protection(f *rules.Finding) string {
	switch {
	case f.Decision == rules.Ask:
		return "which is guarded"
	case f.Category == rules.ZeroAccess:
		return "which is off limits"
	case f.Category == rules.ReadOnly:
		return "which is read-only"
	}
	return "which must stay"
}
