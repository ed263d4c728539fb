package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// A remedy is what to do about one finding.
type remedy struct {
	finding  *rules.Finding
	guidance string // holds whether or not there is an offer
	fallback string // what to do if no offer passes
	offers   []offer
}

// An offer is another way to get on with the task.
type offer struct {
	lead    string // introduces the command, as in "Use a lease"
	edits   []edit // to the call's own text
	command string // or else, a command to run in place of the whole call
}

func (o offer) rewrites() bool { return o.edits != nil }

// maxRemedies bounds the work on a call with more findings than a rewrite could mend.
const maxRemedies = 64

// Advise returns the advice for a call that has findings. vet judges each
// proposed command, once.
func (r *Report) Advise(vet func(command string) rules.Decision) Advice {
	remedies := make([]remedy, min(len(r.Findings), maxRemedies))
	for i := range remedies {
		remedies[i] = r.remedyFor(&r.Findings[i])
		remedies[i].finding = &r.Findings[i]
	}
	main := mainRemedy(remedies)

	var advice Advice
	var next string
	for _, p := range r.proposals(main, remedies) {
		switch decision := vet(p.command); {
		case decision == rules.Allow:
			if advice.Alternatives == nil {
				next = p.lead + ": " + r.mention(p)
			}
			advice.Alternatives = append(advice.Alternatives, p.command)
		case decision == rules.Ask && next == "" && r.Decision() == rules.Block && !r.Unattended:
			next = p.lead + ", and the user will be asked to approve it: " + r.mention(p)
		}
	}
	parts := []string{r.whatStopped(main.finding), r.others(main.finding), "None of the call ran.",
		r.approval(), main.guidance, cmp.Or(next, main.fallback)}
	advice.Text = strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
	return advice
}

// mainRemedy picks the one to speak of: of the strictest findings, the first
// that no command can get past, or else the first.
func mainRemedy(remedies []remedy) *remedy {
	for i, m := range remedies {
		if m.finding.Decision == remedies[0].finding.Decision && len(m.offers) == 0 {
			return &remedies[i]
		}
	}
	return &remedies[0]
}

// proposals turns each offer of the main remedy into a whole command. A rewrite
// also takes in the edits for the other findings, or it could not pass.
func (r *Report) proposals(main *remedy, remedies []remedy) []offer {
	var proposals []offer
	for rank, p := range main.offers {
		if p.rewrites() {
			var edits []edit
			for _, m := range remedies {
				if len(m.offers) > 0 {
					edits = append(edits, m.offers[min(rank, len(m.offers)-1)].edits...)
				}
			}
			var ok bool
			if p.command, ok = rewrite(r.Command, edits); !ok {
				continue
			}
		}
		proposals = append(proposals, p)
	}
	return proposals
}

// mention quotes an alternative in full, since it is to be run, or only what
// differs if it is a rewrite of a long call.
func (r *Report) mention(p offer) string {
	const longest = 300
	command := p.command
	if !p.rewrites() || len(command) <= longest && !strings.Contains(command, "\n") {
		return ticks(command)
	}
	old, changed := r.difference(command)
	if len(changed) > longest || strings.Contains(changed, "\n") {
		return "do so wherever the call needs it, and run the rest as it was."
	}
	return fmt.Sprintf("the same call with %s in place of %s.", ticks(changed), code(old))
}

// difference returns the part of the call that a rewrite changes, widened to
// whole commands, and what takes its place.
func (r *Report) difference(rewritten string) (old, changed string) {
	shared := min(len(r.Command), len(rewritten))
	start, tail := 0, 0
	for start < shared && r.Command[start] == rewritten[start] {
		start++
	}
	for tail < shared-start && r.Command[len(r.Command)-1-tail] == rewritten[len(rewritten)-1-tail] {
		tail++
	}
	end := len(r.Command) - tail
	if c := r.commandAt(effect.Place{Source: r.Effects.Sources[0], Span: effect.Span{Start: start}}); c != nil {
		start = c.Place.Start
	}
	if c := r.commandAt(effect.Place{Source: r.Effects.Sources[0], Span: effect.Span{Start: end}}); c != nil {
		end = c.Place.End
	}
	return r.Command[start:end], rewritten[start : end+len(rewritten)-len(r.Command)]
}

// whatStopped says what was stopped, in the call's own words, and why.
func (r *Report) whatStopped(f *rules.Finding) string {
	verb := "blocked"
	if r.Decision() == rules.Ask {
		verb = "held"
	}
	why := oneLine(f.Reason)
	if f.Category.IsPath() && f.Fixed {
		why = fmt.Sprintf("it would %s %s, and %s", action(f.Access), code(r.path(f.Path)), why)
	} else if f.Category.IsPath() {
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
	case r.Tool != "":
		return "this " + code(r.Tool) + " call"
	case f.Category == rules.Syntax && at.Source != nil && at.Script() == nil:
		span, _ := at.Outer()
		line, column := position(r.Command[:span.Start])
		return fmt.Sprintf("this call at line %d, column %d", line, column)
	case words == "" || f.Category == rules.Limit && (len(words) > excerptSize || len(words) == 1):
		return "this call"
	case at.Script() != nil:
		return code(words) + " in " + Escape(r.path(at.Script().Path))
	default:
		return code(words)
	}
}

// offendingCommand widens the place of a finding to a command that reads well alone.
func offendingCommand(f *rules.Finding) effect.Place {
	at, own := f.Place, commandOf(f)
	for at.Source != nil && at.Source.Parent.Source != nil && at.Source.File == "" {
		inlineCode := own != nil && own.Place.Source == at.Source.Parent.Source
		if !inlineCode && !isUnknown(at.Raw()) {
			break
		}
		at = at.Source.Parent
	}
	for c := own; c != nil; c = c.Parent {
		if c.Place.Source == at.Source && c.Place.Contains(at.Span) && (c == own || len(c.Place.Raw()) <= excerptSize) {
			at = c.Place
		}
	}
	if f.Gap != nil && len(f.Gap.From) > 0 && f.Gap.From[0].Place.Start < at.Start {
		return cmp.Or(through(f.Gap.From[0].Place, at), at) // with the download that a shell is fed
	}
	return at
}

// others names what else stops the call, so that the agent does not run into it next.
func (r *Report) others(main *rules.Finding) string {
	const most = 2
	named := []string{r.subject(main)}
	for i := range min(len(r.Findings), maxRemedies) {
		f := &r.Findings[i]
		covered := f.Access != nil && f.Access == main.Access && (!f.Swept || paths.Within(f.Path, main.Path)) || // the same file, or a part of it
			!f.Category.IsPath() && (overlap(f.Place, main.Place) || r.culprit(f) == r.culprit(main))
		if s := r.subject(f); !covered && !slices.Contains(named, s) {
			named = append(named, s)
		}
	}
	switch named = named[1:]; {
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

// approval says who can let a call through that no rule blocks outright.
func (r *Report) approval() string {
	switch {
	case r.Findings[0].Decision != rules.Ask:
		return ""
	case r.Unattended:
		return "It needs the user's approval, and nobody can be asked here; the user can run the command themselves."
	}
	return "It needs the user's approval."
}

// action returns the verb for an access.
func action(a *effect.Access) string {
	switch c := a.Command; {
	case a.Moved:
		return "move"
	case c == nil:
	case a.Op == effect.Read && c.Name == "ln":
		return "link"
	case a.Op == effect.Write && (c.Name == "chmod" || c.Name == "chown"):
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

// commandOf returns the command behind a finding, if it has one.
func commandOf(f *rules.Finding) *effect.Command {
	switch {
	case f.Command != nil:
		return f.Command
	case f.Access != nil:
		return f.Access.Command
	case f.Gap != nil:
		return f.Gap.Command
	}
	return nil
}
