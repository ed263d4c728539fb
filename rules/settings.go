package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
)

// keepsSecret reports whether an access to a settings file neither shows nor
// loses a secret. The built-in rules let it pass.
func (j *judge) keepsSecret(a *effect.Access, file string) bool {
	switch {
	case !secret.IsSettings(path.Base(file)):
		return false
	case a.Op == effect.Write && a.Change == effect.Attributes: // touch, chmod
		return a.Owner == "" && !a.Link && a.Tree == nil
	case a.Op == effect.Write && a.Change == effect.Append:
		return true
	case a.Command != nil && a.Command.Is(effect.Masks) && (a.Op == effect.Delete || a.Op == effect.Write && a.Change == effect.Edit):
		return true // bulkhead env's own change, as against a redirect of its output
	case a.Op == effect.Write && a.From != "" && !effect.IsKnown(file): // a backup with the time in its name
		name := path.Base(effect.KnownPrefix(file))
		return strings.Contains(name, ".bak") || strings.Contains(name, ".backup")
	}
	return j.madeFromTemplate(a, file) || a.Op == effect.Read && (j.copiesToSettings(a, file) || j.filtersToSettings(a, file))
}

// movesWithDirectory reports whether a is either end of the move of a directory
// that holds the file, within the project. The file keeps its name, and so its protection.
func (j *judge) movesWithDirectory(a *effect.Access, file string) bool {
	if a.Op < effect.Write || a.Path == file || !pathname.Within(file, a.Path) || !j.disk.Spend(len(j.fx.Accesses)/16) {
		return false
	}
	isPlain := func(dir string) bool {
		return effect.IsKnown(dir) && pathname.Within(dir, j.set.at.Root) && !j.set.leadsThrough(dir, places.IsDependency) && !j.set.isDisposable(dir)
	}
	return slices.ContainsFunc(j.fx.Accesses, func(move effect.Access) bool {
		isEnd := a.Moved && a.Path == move.Path && a.To == move.To || a.From == move.Path && a.Path == move.To
		return move.Moved && move.Command == a.Command && isEnd && isPlain(move.Path) && isPlain(move.To) &&
			j.disk.View().Kind(move.To+file[len(a.Path):]) == paths.Missing
	})
}

// showsChanges reports whether a reads a tracked file that has changes which no commit holds. They may be secrets.
func showsChanges(a *effect.Access, file string) bool {
	return a.Op == effect.Read && (a.View.Modified(file) || secret.IsSettings(path.Base(file)) && a.View.Class(file) == paths.Staged)
}

// madeFromTemplate reports whether the call itself made the file, from one that
// is no secret or from its own text, and has since only edited it.
func (j *judge) madeFromTemplate(a *effect.Access, file string) bool {
	if !a.View.Changed(file) || j.disk.View().Kind(file) != paths.Missing || !j.disk.Spend(len(j.fx.Accesses)/16) {
		return false
	}
	made := false
	for i := range j.fx.Accesses {
		switch w := &j.fx.Accesses[i]; {
		case w.Op == effect.Read && w.Path != file && j.set.Secret(j.disk, w.Path) && j.disk.View().Kind(w.Path) != paths.Missing:
			return false // that file's text may have found its way here
		case w.Op != effect.Write || w.Path != file || w.Change == effect.Attributes || made && w.Change != effect.Replace:
		case w.From != "" && !j.set.Secret(j.disk, w.From), w.From == "" && j.onlyPrints(w.Command):
			made = true
		default:
			return false
		}
	}
	return made
}

// onlyPrints reports whether c, or the one command that it wraps, passes on its words or its input.
func (j *judge) onlyPrints(c *effect.Command) bool {
	for c != nil && c.Is(effect.Wraps) {
		wrapped := slices.DeleteFunc(slices.Clone(j.fx.Commands), func(child *effect.Command) bool { return child.Parent != c })
		if len(wrapped) != 1 || !j.disk.Spend(len(j.fx.Commands)/16) {
			return false
		}
		c = wrapped[0]
	}
	return c != nil && c.Is(effect.Prints|effect.Filters)
}

// copiesToSettings reports whether all that a's command does with the file is to copy it to where settings belong.
func (j *judge) copiesToSettings(a *effect.Access, file string) (copies bool) {
	if !j.disk.Spend(len(j.fx.Accesses) / 16) {
		return false
	}
	for i := range j.fx.Accesses {
		if w := &j.fx.Accesses[i]; w.Command == a.Command && w.From == a.Path {
			if !j.isPlaceForSettings(w, file) {
				return false
			}
			copies = true
		}
	}
	return copies
}

// filtersToSettings reports whether the file's text goes through a line of filters into
// a file where settings belong, and nowhere else, as in grep -v PORT .env > .env.test.
func (j *judge) filtersToSettings(a *effect.Access, file string) bool {
	for c := a.Command; c != nil && j.disk.Spend(1+len(j.fx.Accesses)/16); {
		if !c.Is(effect.Filters) || c.Is(effect.Wraps|effect.Remote) || c.Out == nil || c.Out.Shown || c.Out.Capture.Source != nil {
			return false
		}
		writesOther := func(w effect.Access) bool { return w.Command == c && w.Op >= effect.Write && w.Path != c.Out.File }
		namesStream := func(w effect.Word) bool { return strings.Contains(w.Text, "/dev/") }
		if slices.ContainsFunc(j.fx.Accesses, writesOther) || slices.ContainsFunc(c.Words, namesStream) {
			return false
		}
		readers := slices.DeleteFunc(slices.Clone(c.Out.Readers), leavesInput)
		if len(readers) != 1 {
			i := slices.IndexFunc(j.fx.Accesses, func(w effect.Access) bool { return w.Op == effect.Write && w.Path == c.Out.File })
			return i >= 0 && j.isPlaceForSettings(&j.fx.Accesses[i], file)
		}
		c = readers[0]
	}
	return false
}

// leavesInput reports whether c has a pipe as its input only for the sake of another
// command: it is that command's wrapper, or makes one of its words, as $(date) does.
func leavesInput(c *effect.Command) bool {
	return c.Is(effect.Wraps) || c.Is(effect.Known|effect.Function) && !c.Is(effect.Filters) && c.Out != nil && c.Out.Capture.Source != nil
}

// isPlaceForSettings reports whether a copy of the file stays a secret where w puts it: in
// another worktree under the same name, or as a settings file beside it or in a package of the project.
func (j *judge) isPlaceForSettings(w *effect.Access, file string) bool {
	const manifests = "package.json pyproject.toml requirements.txt manage.py composer.json Gemfile go.mod Cargo.toml .env.example"
	fromTree, fromRepository := w.View.Worktree(file)
	toTree, toRepository := w.View.Worktree(w.Path)
	if toTree != fromTree {
		return toRepository == fromRepository && path.Base(w.Path) == path.Base(file)
	}
	dir := path.Dir(w.Path)
	isPackage := pathname.Within(dir, j.set.at.Root) && !j.set.isDisposable(dir) &&
		slices.ContainsFunc(strings.Fields(manifests), func(name string) bool { return w.View.Kind(dir+"/"+name) == paths.File })
	return secret.IsSettings(path.Base(w.Path)) && j.set.Secret(j.disk, w.Path) && (dir == path.Dir(file) || isPackage)
}
