package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
)

// These forms save what a discard would lose, and leave the files and branches as the discard would.

const setAside = "Set the uncommitted work aside, so that it can be brought back"

// runFirst puts another git command in front of s, with the same -C and the like.
// If s is in a script, it goes in front of the command that runs the script.
func runFirst(s *rewrite.Stop, args string) rewrite.Edit {
	if runner := runnerOf(s); runner != nil {
		if s.Dir != s.Start || runner.Dir != s.Start {
			args = "-C " + shellwords.Quote(s.Dir) + " " + args
		}
		return rewrite.Before(runner.Place, "git "+args+" &&")
	}
	sub := subcommand(s.Command)
	git := strings.TrimSuffix(rewrite.Through(s.Words[0].Place, sub).Raw(), sub.Raw())
	return rewrite.Before(sub, args+" && "+strings.TrimSpace(git))
}

// runnerOf returns the command of the call itself that leads to the script which holds s, or nil if s is in none.
func runnerOf(s *rewrite.Stop) *effect.Command {
	if s.Place.Origin() == nil || s.Parent == nil {
		return nil
	}
	runner := s.Parent
	for runner.Parent != nil {
		runner = runner.Parent
	}
	return runner
}

// replaceWith replaces the subcommand and all that follows it.
func replaceWith(s *rewrite.Stop, args string) []rewrite.Edit {
	return []rewrite.Edit{{At: rewrite.Through(subcommand(s.Command), rewrite.LastWord(s.Command)), Text: args}}
}

// withCommitsKept offers the edits that save files, together with a ref for each
// branch whose commits would be left on none.
func withCommitsKept(s *rewrite.Stop, edits []rewrite.Edit) []rewrite.Offer {
	var refs []rewrite.Edit
	for _, move := range s.Effects.Branches {
		if move.Command != s.Command || s.Effects.Show(move.Branch) != move.Branch {
			continue
		}
		if commits, _ := move.Stranded(); commits > 0 {
			refs = append(refs, runFirst(s, keepCommits(s, move.Branch)))
		}
	}
	switch {
	case refs == nil:
		return rewrite.Offering(setAside, edits)
	case edits == nil:
		return rewrite.Offering("Keep the commits under another name first, and tell the user", refs)
	}
	return rewrite.Offering("Keep the commits under another name, set the uncommitted work aside, and tell the user", append(refs, edits...))
}

func keepCommits(s *rewrite.Stop, branch string) string {
	if s.Sub[0] == "branch" && s.Has("-d", "-D") {
		return "tag " + shellwords.Quote("archive/"+branch) + " " + shellwords.Quote(branch)
	}
	name := branch + "-backup"
	for a := range s.Accesses {
		for n := 2; a.View.Git(s.Dir).HasBranch(name); n++ {
			name = fmt.Sprintf("%s-backup-%d", branch, n)
		}
	}
	return "branch " + shellwords.Quote(name) + " " + shellwords.Quote(branch)
}

// needsStash reports whether s may drop uncommitted work, and a stash can take it.
func needsStash(s *rewrite.Stop) bool {
	if s.Any(func(a *effect.Access) bool { return a.Discard && a.View.Git(s.Dir).Conflicted(a.Path) }) {
		return false
	}
	_, worst := discardedFiles(s, 0) // one is enough
	return worst > paths.Committed || !s.Is(effect.Accounted) || !slices.ContainsFunc(s.Effects.Branches, func(move effect.BranchMove) bool {
		commits, _ := move.Stranded()
		return move.Command == s.Command && commits > 0
	})
}

// mostNamed is how many files an alternative spells out.
const mostNamed = 20

// discardedFiles returns words for the unsaved files that s drops, or nil if they
// are more than most, and the worst class among them.
func discardedFiles(s *rewrite.Stop, most int) (words []string, worst paths.Class) {
	for a := range s.Accesses {
		if !a.Discard {
			continue
		}
		tree, least := cmp.Or(a.Tree, &paths.Tree{Root: a.Path}), paths.Edited
		if a.Unstage {
			least = paths.Staged
		}
		for file := range a.View.Files(tree, least) {
			worst = max(worst, a.View.Class(file))
			name, err := filepath.Rel(s.Dir, file)
			// Were the script itself set aside, other code would run.
			isScript := slices.ContainsFunc(s.Effects.Sources, func(code *effect.Source) bool { return code.File == file })
			inSubmodule := a.View.Git(filepath.Dir(file)).GitDir() != a.View.Git(s.Dir).GitDir() // out of a stash's reach
			if err != nil || inSubmodule || len(words) == most || s.Effects.Show(name) != name || isScript {
				return nil, worst
			}
			words = append(words, shellwords.Quote(name))
		}
	}
	return words, worst
}

// stashDiscarded puts a stash of just the files that s would lose in front of it.
func stashDiscarded(s *rewrite.Stop) []rewrite.Edit {
	words, worst := discardedFiles(s, mostNamed)
	if words == nil || cmp.Or(runnerOf(s), s.Command).In != nil || !needsStash(s) {
		return nil
	}
	stash := "stash push"
	switch {
	case worst == paths.Ignored:
		stash += " --all"
	case worst == paths.Untracked:
		stash += " -u"
	case !s.Any(func(a *effect.Access) bool { return a.Unstage }):
		stash += " --keep-index"
	}
	return []rewrite.Edit{runFirst(s, stash+" -- "+strings.Join(words, " "))}
}

// stashAll puts a stash in front of s, with the edits that keep s from losing what a stash leaves.
func stashAll(s *rewrite.Stop, unforced []rewrite.Edit) []rewrite.Edit {
	if unforced == nil || !needsStash(s) {
		return nil
	}
	if _, worst := discardedFiles(s, mostNamed); worst >= paths.Untracked {
		return stashDiscarded(s)
	}
	return append(unforced, runFirst(s, "stash"))
}

func saferReset(s *rewrite.Stop) []rewrite.Offer {
	switch {
	case !s.Has("--hard"), runnerOf(s) != nil:
		return saferDiscard(s)
	case (len(s.Operands) == 0 || s.Operands[0].Text == "HEAD") && needsStash(s):
		return rewrite.Offering(setAside, replaceWith(s, "stash"))
	}
	return withCommitsKept(s, stashAll(s, rewrite.SwapFlag(s.Command, "--hard", "--keep")))
}

func saferCheckout(s *rewrite.Stop) []rewrite.Offer {
	if runnerOf(s) != nil {
		return saferDiscard(s)
	}
	if !s.Is(effect.Discards) && !s.Has("--ours", "--theirs") {
		return withCommitsKept(s, stashAll(s, rewrite.SwapFlag(s.Command, "--force", "")))
	}
	files := s.Operands
	if len(files) > 1 && files[0].Text == "HEAD" {
		files = files[1:]
	}
	source, _ := s.Value("--source")
	namesFiles := len(files) > 0 && rewrite.OptionsEnd(s.Command).End <= files[0].Place.Start &&
		s.Any(func(a *effect.Access) bool { return a.Word.Place == files[0].Place })
	if !namesFiles || (revert{source: source.Text}).isFromCommit() || s.Has("--ours", "--theirs", "--recurse-submodules") || !needsStash(s) {
		return withCommitsKept(s, stashDiscarded(s))
	}
	// A stash of the same files does all of the job.
	stash := "stash push --keep-index -- "
	if source.Text != "" || s.Any(func(a *effect.Access) bool { return a.Unstage }) {
		stash = "stash push -- "
	}
	upToFiles := rewrite.Through(subcommand(s.Command), files[0].Place)
	upToFiles.End = files[0].Place.Start
	return rewrite.Offering(setAside, []rewrite.Edit{{At: upToFiles, Text: stash}})
}

func saferDiscard(s *rewrite.Stop) []rewrite.Offer { return withCommitsKept(s, stashDiscarded(s)) }

func saferRemove(s *rewrite.Stop) []rewrite.Offer {
	return rewrite.Offering("Without force, git keeps files that have uncommitted changes", rewrite.SwapFlag(s.Command, "--force", ""))
}

func saferClean(s *rewrite.Stop) []rewrite.Offer {
	list := rewrite.Offering("List what it would delete, then remove by name only what you made", rewrite.SwapFlag(s.Command, "--force", "-n"))
	if _, worst := discardedFiles(s, mostNamed); worst == paths.Ignored { // such as a database, which is no matter for a stash
		return list
	}
	return append(saferDiscard(s), list...)
}

func saferBranch(s *rewrite.Stop) []rewrite.Offer {
	if offers := withCommitsKept(s, nil); offers != nil || !s.Has("-d", "-D") {
		return offers
	}
	edits := append(rewrite.SwapFlag(s.Command, "-D", "-d"), rewrite.SwapFlag(s.Command, "--force", "")...)
	return rewrite.Offering("Delete the branch only if it is merged", edits)
}

func saferWorktreeRemove(s *rewrite.Stop) []rewrite.Offer {
	// Forced or not, git deletes ignored files and a detached HEAD.
	hasIgnored := s.Any(func(a *effect.Access) bool { return a.Tree != nil && hasFiles(a.View, a.Tree, paths.Ignored) })
	if hasIgnored || withCommitsKept(s, nil) != nil {
		return nil
	}
	return rewrite.Offering("Without force, git keeps a worktree that has uncommitted changes", rewrite.SwapFlag(s.Command, "--force", ""))
}
