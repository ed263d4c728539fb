package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
)

func saferRm(s *rewrite.Stop) []rewrite.Offer {
	if !s.Has("-r") {
		return nil
	}
	if len(s.Operands) == 1 && s.Parent == nil && s.Any(isCleanWorktree) {
		return rewrite.Offering("Let git remove the worktree", []rewrite.Edit{{
			At:   rewrite.Through(s.Words[0].Place, rewrite.LastWord(s.Command)),
			Text: "git worktree remove " + s.Operands[0].Place.Raw(),
		}})
	}
	if defaults := spellDefaults(s); defaults != nil {
		return rewrite.Offering("The variable could be anything, so name the path that it defaults to", defaults)
	}
	unforced := rewrite.SwapFlag(s.Command, "-f", "")
	if unforced != nil && wouldBreakChain(s) {
		unforced = append(unforced, rewrite.Before(s.Place, "{"), rewrite.After(s.Place, "|| true; }"))
	}
	return rewrite.Offering("Leave out the force flag", unforced)
}

// spellDefaults puts its default in the place of each operand such as "${OUT:-dist}".
func spellDefaults(s *rewrite.Stop) (edits []rewrite.Edit) {
	for _, w := range s.Operands {
		raw, isVariable := strings.CutPrefix(strings.Trim(w.Place.Raw(), `"`), "${")
		_, fallback, hasDefault := strings.Cut(raw, ":-")
		fallback, isWhole := strings.CutSuffix(fallback, "}")
		if !effect.IsKnown(w.Text) && isVariable && hasDefault && isWhole && fallback != "" && shellwords.Quote(fallback) == fallback {
			edits = append(edits, rewrite.Edit{At: w.Place, Text: fallback})
		}
	}
	return edits
}

// isCleanWorktree reports whether a deletes a linked worktree of the command's repository, with no unsaved file in it.
func isCleanWorktree(a *effect.Access) bool {
	roots, _ := a.View.Git(a.Command.Dir).Worktrees()
	// A worktree that is on no branch may hold commits of its own.
	return a.Whole && slices.Index(roots, a.Path) > 0 && a.View.Git(a.Path).Branch() != "" && len(a.View.Loss(a.Tree, paths.Staged).Names) == 0
}

func rmByGit(s *rewrite.Stop) []rewrite.Offer {
	optionsEnd := rewrite.OptionsEnd(s.Command)
	if !s.Has("-r") || s.Parent != nil || len(s.Operands) == 0 || optionsEnd.End > s.Operands[0].Place.Start ||
		s.Any(func(a *effect.Access) bool { return a.Op == effect.Delete && !gitRemovesAlike(s, a) }) {
		return nil
	}
	return rewrite.Offering("Let git remove it, so that it can be brought back",
		[]rewrite.Edit{{At: rewrite.Through(s.Words[0].Place, optionsEnd), Text: "git rm -r"}})
}

// gitRemovesAlike reports whether git rm would leave the disk as the delete does.
func gitRemovesAlike(s *rewrite.Stop, a *effect.Access) bool {
	here, there := a.View.Git(s.Dir), a.View.Git(path.Dir(a.Path))
	if a.Clears || len(a.Aliases) > 0 || strings.Contains(a.Word.Place.Raw(), "$") || here == nil || there == nil || here.Root != there.Root {
		return false
	}
	// Git also removes a directory that it leaves empty, which a later command may need.
	if commands := s.Effects.Commands; commands[len(commands)-1] != s.Command && len(a.View.ReadDir(path.Dir(a.Path), 2)) == 1 {
		return false
	}
	return a.View.Loss(&paths.Tree{Root: a.Path}, paths.Edited).Committed
}

// wouldBreakChain reports whether && follows an rm that fails without -f, as a file of its is missing.
func wouldBreakChain(rm *rewrite.Stop) bool {
	rest := strings.TrimSpace(rm.Place.Source.Text[rm.Place.End:])
	isMissing := func(a *effect.Access) bool { return a.Op == effect.Delete && a.Kind == paths.Missing }
	return rm.Parent == nil && strings.HasPrefix(rest, "&&") && rm.Any(isMissing)
}

func saferChmod(s *rewrite.Stop) []rewrite.Offer {
	return rewrite.Offering("Let only the owner write", rewrite.SwapWord(s.Command, "755", "777", "0777"))
}
