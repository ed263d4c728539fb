package feedback

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// isSettings reports whether f is about a settings file that has a masked view: only a built-in rule protects it.
func (r *Report) isSettings(f *rules.Finding) bool {
	return f.Category == rules.ZeroAccess && secret.IsSettings(path.Base(f.Path)) && !r.isUsers(f.Path) && r.canSpell(f.Path)
}

// settingsRemedy is for a call that would read, change, delete or look for such a file.
func (r *Report) settingsRemedy(f *rules.Finding) remedy {
	a, file := f.Access, r.word(f.Path)
	isDotenv := secret.IsDotenv(path.Base(f.Path))
	edits := r.maskedForm(a)
	if edits != nil {
		edits = append(edits, r.maskedForms(f.Path)...)
	}
	m := remedy{guidance: "Do not try to read it another way."}
	switch own := programs.Forms(a.Command).WithoutSecret; {
	case a.Op == effect.Write && a.Change == effect.Attributes && a.Kind != paths.Missing:
		return remedy{fallback: "The file exists. Leave its owner as it is, and run the rest without that step."}
	case a.Op == effect.Delete:
		return remedy{offers: rewrite.Offering("Do it in a way that goes through only if no secret is lost", edits), fallback: stopAndAsk}
	case r.changes(a) || edits != nil && r.replacedBy(a) != nil:
		byKey := "Change or add a key with " + ticks(r.set(file)+" KEY=VALUE") + ", remove one with `unset` in place of `set`, or append to the file. "
		if !isDotenv {
			byKey = "Append to it, or put " + ticks(r.view("edit")) + " before a command that edits it, such as sed -i. "
		}
		return remedy{
			offers:   rewrite.Offering("Change it in a way that neither shows nor loses a secret", edits),
			fallback: "The secrets in it could be lost or shown. " + byKey + ticks(r.view(file)) + " shows its settings.",
		}
	case a.ShownBy != nil:
		m.guidance = "Loading it for a program is fine, but " + code(shorten(r.raw(a.ShownBy.Place), excerptSize)) +
			` would give a value away. Leave that out, or test the value with [ -n "$NAME" ].`
	case a.Kind == paths.Missing && a.Tree == nil:
		m.guidance = "That file does not exist now. You may create it."
	case own != "":
		m.guidance = own
	case isDotenv && r.copyOf(f.Path) != nil:
		m.guidance = "It may be copied to a new settings file beside it, or in a package of the project. Elsewhere, a symbolic link may do."
	case edits == nil && isDotenv && a.Command != nil && (a.Guessed || len(a.Command.Words) == 0):
		if !strings.Contains(file, "/") {
			file = "./" + file // or the shell would look for it on PATH
		}
		m.guidance += " To give its values to a program, run " + code("set -a; . "+file+"; set +a") + " before it."
	}
	const lead = "To carry on, run it on the masked view, where a mark stands for each secret that is set"
	m.offers = append(rewrite.Offering(lead, edits), r.wholeView(f))
	return m
}

// wholeView offers the masked view of f's file, and of any others that its access reaches.
func (r *Report) wholeView(f *rules.Finding) rewrite.Offer {
	var files []string
	for i := range r.Findings {
		if other := &r.Findings[i]; other == f || other.Access == f.Access && r.isSettings(other) {
			files = append(files, r.word(other.Path))
		}
	}
	return rewrite.Offer{Lead: "To carry on, see its settings with the secrets masked", Command: r.view(strings.Join(files, " ")), LastResort: true}
}

// view returns the command that prints the masked view of the files in a word.
func (r *Report) view(word string) string { return r.Bulkhead() + " env " + word }

// set returns the start of the command that sets keys in the file that a word names.
func (r *Report) set(word string) string {
	if word == ".env" {
		return r.view("set")
	}
	return r.view("set --file " + word)
}

// changes reports whether a, or the command that makes it, changes what the file holds, or deletes it.
func (r *Report) changes(a *effect.Access) bool {
	writes := func(w *effect.Access) bool { return w.Op >= effect.Write && w.Path == a.Path }
	return writes(a) || a.Command != nil && r.stop(a.Command).Any(writes)
}

// maskedForms gathers [Report.maskedForm] for each access to the file, since only the first has a finding.
func (r *Report) maskedForms(file string) (edits []rewrite.Edit) {
	count := 0
	for i := range r.Accesses {
		if a := &r.Accesses[i]; a.Path == file && count < maxRemedies {
			edits, count = append(edits, r.maskedForm(a)...), count+1
		}
	}
	return edits
}

// maskedForm returns the edits that make a's command do its job through bulkhead env, if any do.
func (r *Report) maskedForm(a *effect.Access) []rewrite.Edit {
	c := a.Command
	isHarmless := a.Op == effect.Load || a.Op == effect.List || a.Op == effect.Write && (a.Change >= effect.Append || a.Kind == paths.Missing)
	switch {
	case c == nil || isHarmless || a.Settings || c.Is(effect.Masks):
		return nil
	case a.Lister != nil && a.Op == effect.Read && r.onlyLooks(a):
		return []rewrite.Edit{rewrite.Before(c.Words[0].Place, r.view("view"))}
	case a.Lister != nil && r.stop(c).Any(func(w *effect.Access) bool { return w.Op == effect.Write && w.Change == effect.Edit }):
		return []rewrite.Edit{rewrite.Before(c.Words[0].Place, r.view("edit"))}
	case a.Tree != nil:
		return nil
	case len(c.Words) > 0 && a.Word.Place.Holds(c.Words[0].Place):
		return nil // no word of the call is the file's name, which comes from xargs or the like
	case r.changes(a):
		return r.asEdit(a)
	case r.replacedBy(a) != nil:
		return r.asOutput(a, rewrite.Through(rewrite.After(rewrite.LastWord(c), "").At, rewrite.LastWord(r.replacedBy(a))))
	case r.onlyLooks(a):
		return r.onView(a)
	}
	return nil
}

// onlyLooks reports whether the file's text ends up before the agent or in a
// test, and nowhere that a mark in place of a secret would do harm.
func (r *Report) onlyLooks(a *effect.Access) bool {
	c := a.Command
	if len(c.Words) == 0 { // the input of a loop or a substitution
		return !slices.ContainsFunc(r.Commands, func(other *effect.Command) bool { return !looks(other) })
	}
	isInline := a.Word.Place.Source != c.Place.Source
	// One that passes on no value may save its output, as in making a template.
	saves := func(w *effect.Access) bool {
		return w.Op >= effect.Write && (!c.Is(effect.Consumes) || c.Out == nil || c.Out.File != w.Path)
	}
	if a.Guessed || !looks(c) && !isInline || r.stop(c).Any(saves) {
		return false
	}
	return !flow.Reaches(c, func(stage *effect.Command) bool {
		if stage.Out == nil {
			return false
		}
		if file := stage.Out.File; file != "" && !strings.HasPrefix(file, "/dev/") && !c.Is(effect.Consumes) && !stage.Is(effect.Consumes) {
			return true
		}
		takers := stage.Out.Readers
		if holder := r.Innermost(func(h *effect.Command) bool { return h.Place.Holds(stage.Out.Capture) }); holder != nil {
			takers = []*effect.Command{holder}
		}
		return slices.ContainsFunc(takers, func(taker *effect.Command) bool { return !looks(taker) && !taker.Is(effect.Wraps) })
	})
}

// looks reports whether c does nothing with its input but show, count or test it.
func looks(c *effect.Command) bool {
	return !c.Is(effect.Remote) && (c.Is(effect.Filters|effect.Prints) || programs.Forms(c).Looks)
}

// onView returns the edits that give a's command the masked view in place of the file.
func (r *Report) onView(a *effect.Access) []rewrite.Edit {
	c, word := a.Command, a.Word.Place
	view := r.view(word.Raw())
	substituted := []rewrite.Edit{{At: word, Text: "<(" + view + ")"}}
	if len(c.Words) == 0 {
		return substituted
	}
	isWrapped := c.Parent != nil && c.Parent.Place.Source == c.Place.Source
	takesPipe := c.In == nil && c.Here.Source == nil && !isWrapped && !slices.ContainsFunc(c.Operands, func(w effect.Word) bool { return w.Text == "-" })
	isOnlyFile := len(c.Operands) > 0 && c.Operands[len(c.Operands)-1].Place == word &&
		!r.stop(c).Any(func(other *effect.Access) bool { return other.Word.Place != word && other.Op == effect.Read })
	switch {
	case word.Source != c.Place.Source: // in the code of another language
		if !takesPipe || strings.Count(word.Raw(), a.Word.Text) != 1 || r.readsTwice(a) {
			return nil
		}
		word.Start += strings.Index(word.Raw(), a.Word.Text)
		word.End = word.Start + len(a.Word.Text)
		return []rewrite.Edit{rewrite.Before(c.Place, r.view(shellwords.Quote(a.Word.Text))+" |"), {At: word, Text: "/dev/stdin"}}
	case !isArgument(a):
		return substituted
	case !takesPipe || !isOnlyFile || !c.Is(effect.Filters) && len(c.Words) == 2 || fromGlob(a.Word) && !programs.Forms(c).Copies:
		return []rewrite.Edit{rewrite.Before(c.Words[0].Place, r.view("view"))} // under which files keep their names
	case programs.Forms(c).Copies && len(c.Options) == 0 && c.Operands[0].Place == word:
		return []rewrite.Edit{{At: rewrite.Through(c.Words[0].Place, word), Text: view}}
	}
	return []rewrite.Edit{rewrite.Before(c.Place, view+" |"), rewrite.Drop(word)}
}

// isArgument reports whether a word of a's command is the file's name, where another access comes from a redirect.
func isArgument(a *effect.Access) bool {
	return slices.ContainsFunc(a.Command.Words, func(w effect.Word) bool { return w.Place == a.Word.Place && w.Text == a.Word.Text })
}

// readsTwice reports whether another word of a's command names a secret too. One pipe cannot stand for both.
func (r *Report) readsTwice(a *effect.Access) bool {
	return r.stop(a.Command).Any(func(other *effect.Access) bool {
		isSecret := func(f rules.Finding) bool { return f.Path == other.Path }
		return other.Word.Place != a.Word.Place && slices.ContainsFunc(r.Findings, isSecret)
	})
}

// seeksSettings reports whether f's word stands for settings files alone, as .env* does, so that an exclusion would miss the point.
func (r *Report) seeksSettings(f *rules.Finding) bool {
	a := f.Access
	return r.isSettings(f) && a.Op == effect.Read && !f.Swept && !slices.ContainsFunc(r.Accesses, func(other effect.Access) bool {
		return other.Word.Place == a.Word.Place && other.Op == effect.Read && !secret.IsSettings(path.Base(other.Path))
	})
}
