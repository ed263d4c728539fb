package feedback

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/lockfile"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/rules"
)

// readOnlyRemedy is for a change to a file that only a tool or the user may change.
func (r *Report) readOnlyRemedy(f *rules.Finding, giveUp string) remedy {
	switch command := lockfile.Update(path.Base(f.Path)); {
	case f.Command != nil && f.Command.Is(effect.Discards): // no tool would bring the old content back
		return remedy{fallback: giveUp}
	case command != "" && f.Category == rules.ReadOnly:
		return r.lockRemedy(f, command, giveUp)
	case f.Access.Op == effect.Delete:
		return remedy{fallback: giveUp}
	case strings.HasSuffix(f.Path, "/.git/config"):
		return remedy{fallback: "Let git make the change, with `git config` or `git remote`."}
	case r.ruleAdvice(f) != "":
		return remedy{fallback: r.ruleAdvice(f) + " Do not try to change the file another way."}
	}
	return remedy{fallback: "Leave the file as it is. If the task needs this change, describe it to the user, and do not try to make it another way."}
}

// lockRemedy leaves a lock file to the command that updates it.
func (r *Report) lockRemedy(f *rules.Finding, command, giveUp string) remedy {
	lead := "Make the change in the manifest, and let the lock file's own tool update it"
	if f.Access.Op == effect.Delete {
		lead = "Keep the lock file, and let its own tool update it"
	}
	if r.removesMore(f) {
		return remedy{offers: rewrite.Offering(lead, []rewrite.Edit{rewrite.Drop(f.Place)}), fallback: giveUp}
	}
	dir := path.Dir(f.Path)
	if !r.canSpell(dir) {
		return remedy{fallback: lead + ": run `" + command + "` beside it."}
	}
	if dir != r.Tool.Dir {
		command = "cd " + r.word(dir) + " && " + command
	}
	return remedy{offers: []rewrite.Offer{{Lead: lead, Command: command}}, fallback: giveUp}
}

// removesMore reports whether f is about a command such as rm that is also given a file which no path rule protects.
func (r *Report) removesMore(f *rules.Finding) bool {
	isFree := func(w effect.Word) bool {
		return !slices.ContainsFunc(r.Findings, func(other rules.Finding) bool { return other.Category.IsPath() && other.Place == w.Place })
	}
	return programs.Forms(f.Command).Separable && f.Place.Raw() == f.Access.Word.Text && slices.ContainsFunc(f.Command.Operands, isFree)
}
