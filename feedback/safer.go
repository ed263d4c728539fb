package feedback

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/rules"
)

// safer offers commands that do the job of a destructive one and lose nothing.
// It goes by the command's shape and not by the rule, so a user's rules get them too.
func (r *Report) safer(f *rules.Finding) []rewrite.Offer {
	if offers := r.readFirst(f); offers != nil {
		return offers
	}
	c := cmp.Or(f.Command, r.commandAt(f.Place))
	if c == nil {
		return nil
	}
	switch forms := programs.Forms(c); {
	case forms.ByGit != nil:
		return append(forms.Safer(r.stop(c)), forms.ByGit(r.stop(c))...)
	case forms.Safer != nil:
		return forms.Safer(r.stop(c))
	case c.Is(effect.ShowsEnv) && !c.Is(effect.Remote):
		return []rewrite.Offer{r.namesOnly(c)}
	}
	return nil
}

// namesOnly keeps the filters that follow env, unless they look for a value.
func (r *Report) namesOnly(env *effect.Command) rewrite.Offer {
	const lead = "List the variables' names without their values"
	command := programs.ListVariables
	if env.Parent == nil && len(env.Words) == 1 && env.Out != nil && !strings.Contains(r.Tool.Command, "=") {
		return rewrite.Offer{Lead: lead, Edits: []rewrite.Edit{{At: env.Words[0].Place, Text: command}}}
	}
	return rewrite.Offer{Lead: lead, Command: command}
}

// readFirst offers to save and show the download that a finding is about running, if it is.
func (r *Report) readFirst(f *rules.Finding) []rewrite.Offer {
	for _, gap := range r.Gaps {
		download := flow.Download(gap.From)
		readFirst := programs.Forms(download).ReadFirst
		if readFirst != nil && (overlap(f.Place, gap.Place) || overlap(f.Place, download.Place)) {
			return readFirst(r.stop(download))
		}
	}
	return nil
}

func (r *Report) stop(c *effect.Command) *rewrite.Stop {
	return &rewrite.Stop{Command: c, Effects: r.Effects, Start: r.Tool.Dir}
}
