package feedback

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
)

// asEdit returns the edits that make a's command change a settings file through bulkhead env.
func (r *Report) asEdit(a *effect.Access) []rewrite.Edit {
	c, stop := a.Command, r.stop(a.Command)
	// bulkhead env would refuse to move .env away, to copy the template over it, or to bring in another directory's secrets.
	isRefused := func(w *effect.Access) bool {
		from := path.Base(w.From)
		if secret.IsTemplate(from) || w.Moved {
			return path.Base(w.Path) == ".env"
		}
		return secret.IsSettings(from) && path.Dir(w.From) != path.Dir(w.Path)
	}
	if len(c.Words) == 0 || c.Is(effect.Function) || stop.Any(isRefused) || a.Moved && !secret.IsSettings(path.Base(a.To)) {
		return nil
	}
	if i := slices.IndexFunc(r.Accesses, func(read effect.Access) bool { return read.Op == effect.Read && r.replacedBy(&read) == c }); i >= 0 {
		return r.maskedForm(&r.Accesses[i])
	}
	isBackup := func(w effect.Access) bool {
		return w.Path == a.Path && w.From != "" && r.changes(&effect.Access{Target: paths.Target{Path: w.From}, Command: w.Command})
	}
	if i := slices.IndexFunc(r.Accesses, isBackup); i >= 0 && a.Op == effect.Delete {
		return r.withoutBackup(r.Accesses[i].Command)
	}
	if c.Out != nil && c.Out.File == a.Path {
		if stop.Any(func(other *effect.Access) bool { return other.Op == effect.Read && other.Path == a.Path }) {
			return nil // the shell would have emptied it first
		}
		return r.asOutput(a, redirectTo(a.Word.Place))
	}
	another := func(other *effect.Access) bool { return other.Op == effect.Read && other.Path != a.Path }
	edit := rewrite.Before(c.Words[0].Place, r.view("edit"))
	if sets := programs.Forms(c).Sets; sets != nil && secret.IsDotenv(path.Base(a.Path)) && !stop.Any(another) && sets(stop) != nil {
		// This can also replace a secret, which a pattern cannot match in the masked view.
		edit = rewrite.Edit{At: rewrite.Through(c.Words[0].Place, rewrite.LastWord(c)), Text: r.set(a.Word.Place.Raw()) + " " + strings.Join(sets(stop), " ")}
	}
	return append(r.withoutBackup(c), edit)
}

// asOutput returns the edits that make the output of a's command the file's new text, in place of the code at how.
func (r *Report) asOutput(a *effect.Access, how effect.Place) []rewrite.Edit {
	if how.Source == nil {
		return nil
	}
	return []rewrite.Edit{rewrite.Before(a.Command.Words[0].Place, r.view("edit --output "+a.Word.Place.Raw())), {At: how}}
}

// redirectTo widens the place of a file's name to the > before it, and the space before that. It is nowhere if there is none.
func redirectTo(p effect.Place) effect.Place {
	before, isPlain := strings.CutSuffix(strings.TrimRight(p.Source.Text[:p.Start], " "), ">")
	if !isPlain || !strings.HasSuffix(before, " ") {
		return effect.Place{}
	}
	p.Start = len(before) - 1
	return p
}

// replacedBy returns the next command, if that moves the output of a's command over the
// file that a reads, as in grep -v OLD .env > tmp && mv tmp .env.
func (r *Report) replacedBy(a *effect.Access) *effect.Command {
	c := a.Command
	if c == nil || c.Out == nil || c.Out.File == "" || len(c.Out.Writers) > 1 || !secret.IsSettings(path.Base(a.Path)) || !isArgument(a) {
		return nil
	}
	next := slices.Index(r.Commands, c) + 1
	if next == 0 || next == len(r.Commands) {
		return nil
	}
	if r.stop(r.Commands[next]).Any(func(w *effect.Access) bool { return w.Moved && w.Path == c.Out.File && w.To == a.Path }) {
		return r.Commands[next]
	}
	return nil
}

// withoutBackup returns the edits that drop each command which only deletes the
// backup of an edit such as sed -i.bak. Through bulkhead env, there is none.
func (r *Report) withoutBackup(editor *effect.Command) (edits []rewrite.Edit) {
	for backup := range r.stop(editor).Accesses {
		isOther := func(a *effect.Access) bool { return a.Op != effect.Delete || a.Moved || a.Path != backup.Path }
		for i := range r.Accesses {
			if a := &r.Accesses[i]; backup.From != "" && !isOther(a) && a.Command != nil && !r.stop(a.Command).Any(isOther) {
				edits = append(edits, rewrite.Edit{At: rewrite.Through(a.Command.Words[0].Place, rewrite.LastWord(a.Command)), Text: "true"})
			}
		}
	}
	return edits
}
