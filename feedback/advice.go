package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/rules"
)

// A remedy is what to do about one finding.
type remedy struct {
	finding  *rules.Finding
	guidance string // holds whether or not there is an offer
	fallback string // what to do if no offer passes
	offers   []rewrite.Offer
}

// maxRemedies bounds the work on a call with more findings than a rewrite could mend.
const maxRemedies = 64

// Advise returns what a stopped agent is told. vet judges each whole bash command
// that it might run instead, once, and the best first. A call with no findings gets no advice.
func (r *Report) Advise(vet func(command string) rules.Decision) string {
	if len(r.Findings) == 0 {
		return ""
	}
	remedies := make([]remedy, min(len(r.Findings), maxRemedies))
	for i := range remedies {
		remedies[i] = r.remedyFor(&r.Findings[i])
		remedies[i].finding = &r.Findings[i]
	}
	main := mainRemedy(remedies)

	var next string
	passes := false
	for _, p := range r.proposals(main, remedies) {
		if p.LastResort && next != "" {
			break
		}
		switch decision := vet(p.Command); {
		case decision == rules.Allow && !passes:
			next, passes = p.Lead+": "+r.mention(p), true
		case decision == rules.Ask && next == "" && r.Decision() == rules.Block && !r.Unattended:
			next = p.Lead + ", and the user will be asked to approve it: " + r.mention(p)
		}
	}
	parts := []string{r.whatStopped(main.finding), r.others(main.finding), "None of the call ran.",
		r.approval(), main.guidance, cmp.Or(next, main.fallback), r.untrusted()}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

// mainRemedy picks the one to speak of: of the strictest findings, the first
// that no command can get past, or else that no rewrite can, or else the first.
func mainRemedy(remedies []remedy) *remedy {
	main := &remedies[0]
	for i, m := range remedies {
		switch {
		case m.finding.Decision != main.finding.Decision:
		case len(m.offers) == 0:
			return &remedies[i]
		case main.offers[0].Rewrites() && !m.offers[0].Rewrites():
			main = &remedies[i]
		}
	}
	return main
}

// proposals turns each offer of the main remedy into a whole command. A rewrite
// also takes in the edits for the other findings, or it could not pass, and its lead
// names each, so that no part of the job changes unsaid.
func (r *Report) proposals(main *remedy, remedies []remedy) []rewrite.Offer {
	var proposals []rewrite.Offer
	for rank, p := range main.offers {
		if p.Rewrites() {
			var edits []rewrite.Edit
			leads := []string{p.Lead}
			for _, m := range remedies {
				if len(m.offers) == 0 {
					continue
				}
				other := m.offers[min(rank, len(m.offers)-1)]
				edits = append(edits, other.Edits...)
				if other.Rewrites() && !slices.Contains(leads, other.Lead) {
					leads, p.Lead = append(leads, other.Lead), p.Lead+"; also "+strings.ToLower(other.Lead[:1])+other.Lead[1:]
				}
			}
			var ok bool
			p.Command, ok = rewrite.Apply(r.Tool.Command, edits)
			if !ok {
				continue
			}
		}
		proposals = append(proposals, p)
	}
	return proposals
}

// mention quotes an alternative in full, since it is to be run, or only what
// differs if it is a rewrite of a long call.
func (r *Report) mention(p rewrite.Offer) string {
	const longest = 300
	command := p.Command
	if !p.Rewrites() || len(command) <= longest && !strings.Contains(command, "\n") {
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
	shared := min(len(r.Tool.Command), len(rewritten))
	start, tail := 0, 0
	for start < shared && r.Tool.Command[start] == rewritten[start] {
		start++
	}
	for tail < shared-start && r.Tool.Command[len(r.Tool.Command)-1-tail] == rewritten[len(rewritten)-1-tail] {
		tail++
	}
	end := len(r.Tool.Command) - tail
	if c := r.commandAt(effect.Place{Source: r.Sources[0], Span: effect.Span{Start: start}}); c != nil {
		start = c.Place.Start
	}
	if c := r.commandAt(effect.Place{Source: r.Sources[0], Span: effect.Span{Start: end}}); c != nil {
		end = c.Place.End
	}
	return r.Tool.Command[start:end], rewritten[start : end+len(rewritten)-len(r.Tool.Command)]
}

// approval says who can let a call through that no rule blocks outright.
func (r *Report) approval() string {
	switch {
	case r.Findings[0].Decision != rules.Ask:
		return ""
	case r.Unattended:
		return "It needs the user's approval, and nobody can be asked here; the user can run the command themselves."
	}
	return "As written, it needs the user's approval."
}

// untrusted says that the project's rules would have let the call by, so that the lack of trust is not silent.
func (r *Report) untrusted() string {
	if r.Untrusted == "" {
		return ""
	}
	return "An entry of " + code(r.path(r.Untrusted)) + " would lift this stop, but the user has not trusted what it loosens: they can run `bulkhead trust`."
}
