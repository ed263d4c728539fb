package feedback

import (
	"fmt"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// A note is one line under a diagnostic's excerpt.
type note struct{ kind, text string }

// notes says how the call leads to the finding, and which rule it meets there.
func (r *Report) notes(f *rules.Finding) []note {
	var notes []note
	if _, exact := f.Place.Outer(); !exact && f.Place.Source != nil && f.Place.Source.File == "" {
		notes = append(notes, note{"note", "the code that this runs includes " + code(r.raw(f.Place))})
	}
	if f.Access != nil {
		for _, step := range r.route(f) {
			notes = append(notes, note{"note", step})
		}
	}
	switch {
	case f.Rule == "" || f.Source == "":
	case f.Source == rules.BuiltIn:
		notes = append(notes, note{"rule", code(f.Rule) + ", built-in"})
	default:
		notes = append(notes, note{"rule", code(f.Rule) + " at " + Escape(r.path(f.Source))})
	}
	return notes
}

// route returns the steps from the word as it was written to the protected file.
func (r *Report) route(f *rules.Finding) []string {
	a := f.Access
	var steps []string
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }

	written, word := r.raw(a.Word.Place), r.Effects.Show(a.Word.Text)
	_, isList := r.Effects.Files(a.Word.Text)
	if !isList && strings.ContainsAny(written, "$`*?[{\\'\"") && !strings.Contains(written, word) && !strings.HasPrefix(written, "~") || fromGlob(a.Word) {
		add("%s expands to %s", code(written), code(r.path(a.Word.Text)))
	}
	if c := a.Command; c != nil && !isList && c.Dir != r.Dir && !path.IsAbs(a.Word.Text) {
		add("%s runs in %s", code(r.Effects.Show(c.Name)), code(r.path(c.Dir)))
	}
	if len(a.Aliases) > 0 {
		link, target := linkBetween(a.Aliases[0], a.Path)
		add("%s points to %s", code(r.path(link)), code(r.path(target)))
	}
	if f.Swept {
		add("%s reaches %s", r.sweeper(a), code(r.path(f.Path)))
	}
	if a.Guessed && a.Command != nil && !a.Command.Is(effect.Known) {
		add("%s is not a known program, so it is taken to read the files that it is given", code(r.Effects.Show(a.Command.Name)))
	}
	return steps
}

// linkBetween drops the names that both paths end in, which leaves the link
// that makes them one file, and its target.
func linkBetween(alias, file string) (link, target string) {
	for path.Base(alias) == path.Base(file) && path.Dir(alias) != "/" && path.Dir(file) != "/" && alias != file {
		alias, file = path.Dir(alias), path.Dir(file)
	}
	return alias, file
}

// sweeper names the walk behind an access.
func (r *Report) sweeper(a *effect.Access) string {
	var name string
	if c := r.walker(a); c != nil {
		name = c.Name
	}
	root := code(r.path(a.Path))
	switch {
	case r.Search != nil, strings.HasSuffix(name, "grep"), name == "rg", name == "ag", name == "find":
		return "the search of " + root
	case name == "":
		return "the walk below " + root
	}
	return fmt.Sprintf("below %s, %s", root, code(r.Effects.Show(name)))
}

func mayBeDir(a *effect.Access) bool { return a.Kind&paths.Dir != 0 }
