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

// settingsRemedy is for a call that would read, change or look for such a file.
func (r *Report) settingsRemedy(f *rules.Finding) remedy {
	a, file := f.Access, r.word(f.Path)
	isDotenv := secret.IsDotenv(path.Base(f.Path))
	whole := rewrite.Offer{Lead: "To carry on, see its settings with the secrets masked", Command: r.view(file), LastResort: true}
	var edits []rewrite.Edit
	if r.maskedForm(a) != nil {
		edits = r.maskedForms(f.Path)
	}
	m := remedy{guidance: "Do not try to read it another way.", offers: []rewrite.Offer{whole}}
	switch own := rewrite.Catalog.Forms(a.Command).WithoutSecret; {
	case a.Op == effect.Write && a.Change == effect.Attributes && a.Kind != paths.Missing:
		return remedy{fallback: "The file exists. Leave its mode and times as they are, and run the rest without that step."}
	case r.changes(a) && !isDotenv:
		return remedy{fallback: "Leave the file as it is, or append to it. Tell the user what else should change, and carry on."}
	case r.changes(a):
		return remedy{
			offers: rewrite.Offering("Change the keys without opening the file", edits),
			fallback: "The secrets in it could be lost or shown. Change or add a key with " + ticks(r.set(file)+" KEY=VALUE") +
				", or append to the file. " + ticks(whole.Command) + " shows its settings.",
		}
	case isDotenv && a.Kind != paths.Missing && r.backsUp(f.Path):
		return remedy{fallback: "It needs no backup: " + ticks(r.set(file)+" KEY=VALUE") + " changes a key, and keeps a copy that the user can put back. " +
			"To start another settings file, copy the template, or append to the new file."}
	case a.ShownBy != nil:
		m.guidance = "Loading it for a program is fine, but " + code(shorten(r.raw(a.ShownBy.Place), excerptSize)) +
			` would give a value away. Leave that out, or test the value with [ -n "$NAME" ].`
	case a.Kind == paths.Missing && a.Tree == nil:
		m.guidance = "That file does not exist now. You may create it."
	case own != "":
		m.guidance = own
	case edits == nil && isDotenv && a.Command != nil && (a.Guessed || len(a.Command.Words) == 0):
		if !strings.Contains(file, "/") {
			file = "./" + file // or the shell would look for it on PATH
		}
		m.guidance += " To give its values to a program, run " + code("set -a; . "+file+"; set +a") + " before it."
	}
	const lead = "To carry on, run it on the masked view, where a mark stands for each secret that is set"
	m.offers = append(rewrite.Offering(lead, edits), m.offers...)
	return m
}

// backsUp reports whether the call copies the file to another settings file beside it.
func (r *Report) backsUp(file string) bool {
	w := r.copyOf(file)
	return w != nil && path.Dir(w.Path) == path.Dir(file) && secret.IsSettings(path.Base(w.Path))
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

// changes reports whether a, or the command that makes it, writes the file.
func (r *Report) changes(a *effect.Access) bool {
	writes := func(w *effect.Access) bool { return w.Op == effect.Write && w.Path == a.Path }
	return writes(a) || a.Command != nil && r.stop(a.Command).Any(writes)
}

// maskedForms gathers [Report.maskedForm] for each read of the file, since only the first has a finding.
func (r *Report) maskedForms(file string) (edits []rewrite.Edit) {
	reads := 0
	for i := range r.Accesses {
		if a := &r.Accesses[i]; a.Path == file && a.Op == effect.Read && reads < maxRemedies {
			edits, reads = append(edits, r.maskedForm(a)...), reads+1
		}
	}
	return edits
}

// maskedForm returns the edits that make a's command do its job through bulkhead env, if any do.
func (r *Report) maskedForm(a *effect.Access) []rewrite.Edit {
	c := a.Command
	switch {
	case c == nil || a.Op != effect.Read || a.Tree != nil || a.Settings:
		return nil
	case len(c.Words) > 0 && a.Word.Place.Holds(c.Words[0].Place):
		return nil // no word of the call is the file's name, which comes from xargs or the like
	case !r.changes(a) && r.onlyLooks(a):
		return r.onView(a)
	}
	sets := rewrite.Catalog.Forms(c).Sets
	another := func(other *effect.Access) bool { return other.Op == effect.Read && other.Path != a.Path }
	if sets == nil || !r.changes(a) || r.stop(c).Any(another) || sets(r.stop(c)) == nil {
		return nil
	}
	command := r.set(a.Word.Place.Raw()) + " " + strings.Join(sets(r.stop(c)), " ")
	return []rewrite.Edit{{At: rewrite.Through(c.Words[0].Place, rewrite.LastWord(c)), Text: command}}
}

// onlyLooks reports whether the file's text ends up before the agent or in a
// test, and nowhere that a mark in place of a secret would do harm.
func (r *Report) onlyLooks(a *effect.Access) bool {
	c := a.Command
	if len(c.Words) == 0 { // the input of a loop or a substitution
		return !slices.ContainsFunc(r.Commands, func(other *effect.Command) bool { return !looks(other) })
	}
	isInline := a.Word.Place.Source != c.Place.Source
	if a.Guessed || !looks(c) && !isInline || r.stop(c).Any(func(w *effect.Access) bool { return w.Op >= effect.Write }) {
		return false
	}
	return !flow.Reaches(c, func(stage *effect.Command) bool {
		if stage.Out == nil {
			return false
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
	return !c.Is(effect.Remote) && (c.Is(effect.Filters|effect.Prints) || rewrite.Catalog.Forms(c).Looks)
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
	case takesPipe && !isOnlyFile && !r.readsTwice(a) && word.Source != r.Sources[0]: // a nested shell may be sh, which has no <(…)
		return []rewrite.Edit{rewrite.Before(c.Place, view+" |"), {At: word, Text: "/dev/stdin"}}
	case !takesPipe || !isOnlyFile:
		return substituted
	case rewrite.Catalog.Forms(c).Copies && len(c.Options) == 0 && c.Operands[0].Place == word:
		return []rewrite.Edit{{At: rewrite.Through(c.Words[0].Place, word), Text: view}}
	}
	return []rewrite.Edit{rewrite.Before(c.Place, view+" |"), rewrite.Drop(word)}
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
		return other.Word.Place == a.Word.Place && !secret.IsSettings(path.Base(other.Path))
	})
}
