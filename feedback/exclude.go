package feedback

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// narrower offers the same call without the protected files that it sweeps up.
func (r *Report) narrower(f *rules.Finding) []rewrite.Offer {
	if r.Tool.Search != nil {
		return []rewrite.Offer{r.narrowerSearch()}
	}
	walker := walkerOf(f.Access)
	if walker == nil {
		return nil
	}
	var edits []rewrite.Edit
	a, forms := f.Access, programs.Forms(walker)
	// To delete all but what is protected is a detour, unless the call chose its files by a test.
	filters := a.Tree != nil && (a.Op != effect.Delete || a.Lister != nil) || forms.ExcludesNamed
	if all := r.exclusions(walker); filters && forms.Exclude != nil && len(all) > 0 {
		edits = forms.Exclude(r.stop(walker), all)
	}
	if edits == nil && !f.Swept && fromGlob(f.Access.Word) {
		edits = r.spellOut(f.Access)
	}
	return rewrite.Offering("Leave out what is protected", edits)
}

func (r *Report) narrowerSearch() rewrite.Offer {
	all := r.exclusions(nil)
	command := programs.Search(r.Tool.Search, r.word(r.Tool.Search.Root), all)
	if len(r.Tool.Search.Globs) > 0 {
		return rewrite.Offer{Lead: "Search again with a narrower path or glob, or leave out what is protected in bash", Command: command}
	}
	var names []string
	for _, x := range all {
		names = append(names, x.Name)
	}
	return rewrite.Offer{Lead: "Search again with the glob `" + prose.Escape(programs.SearchGlob(names)) + "`, or in bash", Command: command}
}

// walkerOf returns the command that chooses the files of an access: find, in find | xargs cat.
func walkerOf(a *effect.Access) *effect.Command {
	return cmp.Or(a.Lister, a.Command)
}

// exclusions returns what the walker must leave out to pass every rule.
func (r *Report) exclusions(walker *effect.Command) []rewrite.Exclusion {
	var all []rewrite.Exclusion
	add := func(x rewrite.Exclusion) {
		if !slices.ContainsFunc(all, func(old rewrite.Exclusion) bool { return old.Covers(x) }) {
			all = append(slices.DeleteFunc(all, x.Covers), x)
		}
	}
	for i := range min(len(r.Findings), maxRemedies) {
		f := &r.Findings[i]
		if !f.Category.IsPath() || walkerOf(f.Access) != walker {
			continue
		}
		for _, l := range r.linksFollowed(f.Access) {
			add(rewrite.Exclusion{Name: r.literal(l.name), Dir: f.Access.View.Kind(l.target) == paths.Dir})
		}
		inExcluded := slices.ContainsFunc(all, func(x rewrite.Exclusion) bool { return x.Dir && strings.Contains(f.Path, "/"+x.Name+"/") })
		switch {
		case !f.Swept && len(f.Access.Aliases) > 0: // a glob matched a link
			add(rewrite.Exclusion{Name: r.literal(f.Access.Word.Text), Dir: f.Access.Kind == paths.Dir})
		case pathname.Within(f.Path, f.Access.Path) && !inExcluded:
			add(r.exclusionFor(f))
		}
	}
	return all
}

// literal returns the pattern that matches just the file's name.
func (r *Report) literal(file string) string { return wildcard.Escape(path.Base(r.Show(file))) }

// exclusionFor prefers the last name in the rule's own pattern, which also
// covers the files that the walk did not report.
func (r *Report) exclusionFor(f *rules.Finding) rewrite.Exclusion {
	name := path.Base(strings.TrimSuffix(strings.TrimSuffix(f.Rule, "/**"), "/*"))
	for p := f.Path; p != path.Dir(p); p = path.Dir(p) {
		if wildcard.Plain.Match(name, path.Base(p)) {
			return rewrite.Exclusion{Name: name, Dir: p != f.Path || f.Access.View.Kind(p) == paths.Dir}
		}
	}
	return rewrite.Exclusion{Name: r.literal(f.Path), Dir: f.Access.View.Kind(f.Path) == paths.Dir}
}

// spellOut replaces a glob by its matches that nothing protects, if they are few.
func (r *Report) spellOut(a *effect.Access) []rewrite.Edit {
	const most = 10
	var kept []string
	matches := 0
	for _, w := range a.Command.Words {
		if w.Place != a.Word.Place {
			continue
		}
		matches++
		if matches > most {
			return nil
		}
		if !slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.Access != nil && f.Access.Word.Text == w.Text }) {
			if !r.canSpell(w.Text) {
				return nil
			}
			kept = append(kept, shellwords.Quote(w.Text))
		}
	}
	if kept == nil {
		return nil
	}
	return []rewrite.Edit{{At: a.Word.Place, Text: strings.Join(kept, " ")}}
}
