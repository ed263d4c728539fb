package feedback

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/rules"
)

// removalByGit offers to let git remove trees that are all committed, so that nobody need be asked.
func (r *Report) removalByGit(f *rules.Finding) []rewrite.Offer {
	if byGit := programs.Forms(f.Command).ByGit; byGit != nil {
		if offers := byGit(r.stop(f.Command)); offers != nil {
			return offers
		}
	}
	if slices.ContainsFunc(f.Committed, func(tree string) bool { return !r.canSpell(tree) }) {
		return nil
	}
	command := programs.RemoveCommitted(rewrite.Removal{
		Trees: f.Committed, IndexOnly: !r.isToolUse(), View: f.Access.View, Dir: r.Tool.Dir, Word: r.word,
	})
	if r.isToolUse() {
		return []rewrite.Offer{{Lead: "Let git remove it, so that it can be brought back", Command: command}}
	}
	// The files stay, so the call itself does just what it would have done.
	return rewrite.Offering("Remove it from git first", []rewrite.Edit{rewrite.Before(effect.Place{Source: r.Sources[0]}, command+" &&")})
}
