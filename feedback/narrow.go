package feedback

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/rules"
)

// Narrow is for a search whose only fault is that it would sweep up built-in
// secrets. It returns the command without them, or for a search tool the glob
// that leaves them out, and a note for the agent. For any other call it returns nothing.
func (r *Report) Narrow() (narrower, note string) {
	if len(r.Findings) > maxRemedies || r.Tool.Search != nil && len(r.Tool.Search.Globs) > 0 {
		return "", ""
	}
	var edits []rewrite.Edit
	var names []string
	for i := range r.Findings {
		f := &r.Findings[i]
		if !r.sweepsUpSecret(f) {
			return "", ""
		}
		for _, offer := range r.narrower(f) {
			edits = append(edits, offer.Edits...)
		}
		for _, x := range r.exclusions(walkerOf(f.Access)) {
			if !slices.Contains(names, x.Name) {
				names = append(names, x.Name)
			}
		}
	}
	if len(names) == 0 {
		return "", ""
	}
	note = "bulkhead left files that may hold secrets out of this search: " + prose.Escape(strings.Join(names, ", ")) + ". It says nothing of what is in them."
	if r.Tool.Search != nil {
		return programs.SearchGlob(names), note
	}
	if narrower, ok := rewrite.Apply(r.Tool.Command, edits); ok && edits != nil {
		return narrower, note
	}
	return "", ""
}

// sweepsUpSecret reports whether f is about a built-in secret that a search meets only on its way.
func (r *Report) sweepsUpSecret(f *rules.Finding) bool {
	a := f.Access
	if f.Source != rules.BuiltIn || f.Category != rules.ZeroAccess || a == nil || a.Op != effect.Read {
		return false
	}
	searches := r.Tool.Search != nil || a.Command != nil && programs.Forms(a.Command).Searches
	everyName := fromGlob(a.Word) && path.Base(a.Word.Place.Raw()) == "*"
	return searches && (f.Swept || everyName) && !r.seeksOnlySecrets(f)
}
