package feedback

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/rules"
)

// A note is one line under a diagnostic's excerpt.
type note struct{ kind, text string }

// groupNotes returns the notes of findings that are shown as one, each note once.
func (r *Report) groupNotes(findings []*rules.Finding) []note {
	var notes []note
	for i, f := range findings[:min(len(findings), maxRemedies)] {
		if i > 0 && f.Source == rules.BuiltIn && findings[i-1].Source == f.Source && findings[i-1].Path == f.Path {
			continue // one built-in rule for a file says enough
		}
		for _, n := range r.notes(f) {
			if !slices.Contains(notes, n) {
				notes = append(notes, n)
			}
		}
	}
	return notes
}

// notes says how the call leads to the finding, and which rule it meets there.
func (r *Report) notes(f *rules.Finding) []note {
	var notes []note
	if _, exact := f.Place.Outer(); !exact && f.Place.Source != nil && f.Place.Source.File == "" && !isUnknown(f.Place.Raw()) {
		subject := "the code that this runs includes "
		if o := f.Place.Origin(); o != nil && o.Name != "" {
			subject = code(r.Show(o.Name)) + " runs "
		}
		notes = append(notes, note{"note", subject + code(r.raw(f.Place))})
	}
	if f.Access != nil {
		for _, step := range r.route(f) {
			notes = append(notes, note{"note", step})
		}
	}
	switch {
	case f.Rule == "" || f.Gap != nil && f.Category != rules.Command: // nobody's rule, but what cannot be worked out
	case f.Source == rules.BuiltIn:
		notes = append(notes, note{"rule", code(r.rule(f)) + ", built-in"})
	default:
		notes = append(notes, note{"rule", code(f.Rule) + " at " + prose.Escape(r.path(f.Source))})
	}
	return notes
}

// rule returns the finding's rule. Those for the guard's own files are whole paths.
func (r *Report) rule(f *rules.Finding) string {
	if f.Fixed {
		return r.path(f.Rule)
	}
	return f.Rule
}

// route returns the steps from the word as it was written to the protected file.
func (r *Report) route(f *rules.Finding) []string {
	a := f.Access
	var steps []string
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }

	if r.expands(a.Word) {
		add("%s expands to %s", code(r.raw(a.Word.Place)), code(r.path(a.Word.Text)))
	}
	if c := a.Command; c != nil && a.Lister == nil && c.Dir != r.Tool.Dir && !path.IsAbs(a.Word.Text) {
		add("%s runs in %s", code(r.Show(c.Name)), code(r.path(c.Dir)))
	}
	var links []link
	if len(a.Aliases) > 0 && pathname.Within(f.Path, a.Path) {
		links = append(links, linkBetween(a.Aliases[0], a.Path))
	}
	if f.Swept {
		links = append(links, r.linksFollowed(a)...)
	}
	for _, l := range links {
		if pathname.Within(f.Path, l.target) {
			add("%s points to %s", code(r.path(l.name)), code(r.path(l.target)))
		}
	}
	if f.Swept {
		add("%s reaches %s", r.walkName(a), code(r.path(f.Path)))
	}
	if a.Guessed && a.Command != nil && !a.Command.Is(effect.Known) {
		add("%s is not a known program, so it is taken to read the files that it is given", code(r.Show(a.Command.Name)))
	}
	return steps
}

// expands reports whether the word's value says more than the way it was written.
func (r *Report) expands(w effect.Word) bool {
	written, value := r.raw(w.Place), r.Show(w.Text)
	return fromGlob(w) || !isUnknown(w.Text) && strings.ContainsAny(written, "$`{\\'\"") && !strings.Contains(written, value)
}

// walkName names the walk behind an access.
func (r *Report) walkName(a *effect.Access) string {
	c, root := cmp.Or(a.Lister, a.Command), code(r.path(a.Path))
	isPattern := func(w effect.Word) bool { return w.Inert }
	switch {
	case r.Tool.Search != nil, a.Lister != nil, c != nil && slices.ContainsFunc(c.Words, isPattern):
		return "the search of " + root
	case c == nil || c.Name == "":
		return "the walk below " + root
	}
	return fmt.Sprintf("%s of %s", code(r.Show(c.Name)), root)
}
