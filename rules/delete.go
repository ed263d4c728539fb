package rules

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/stake"
	"github.com/bulkhead/bulkhead/paths"
)

// manyFiles is how many unsaved files make a wholesale loss, when a glob or a list names them.
const manyFiles = 10

// A deleteGroup is all the deletes of one command in the text, however often a loop runs it.
type deleteGroup struct {
	about    Finding
	accesses []*effect.Access
}

// deletes applies the rules about deleting trees and many files. Git's
// discards have rules of their own.
func (j *judge) deletes() {
	var groups []deleteGroup
	index := map[effect.Place]int{}
	for i := range j.fx.Accesses {
		a := &j.fx.Accesses[i]
		if a.Op != effect.Delete || a.Moved || a.Discard {
			continue
		}
		about := aboutDelete(a)
		n, seen := index[about.Place]
		if !seen {
			n, index[about.Place] = len(groups), len(groups)
			groups = append(groups, deleteGroup{about: about})
		}
		groups[n].accesses = append(groups[n].accesses, a)
	}
	for i := range groups {
		j.judgeGroup(&groups[i])
	}
}

func aboutDelete(a *effect.Access) Finding {
	about := Finding{Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place}
	if a.Command != nil {
		about.Place = cmp.Or(a.Command.Place, a.Word.Place)
	}
	return about
}

// A tally is what has been found of a group so far.
type tally struct {
	inTrees, cleared loss             // in directories that go whole, and in those that are emptied
	first            *effect.Access   // the first access to lose something in either way
	singles          []*effect.Access // of the files that are named or picked one by one
	committed        []string         // the trees that git holds all of
	harmless         []string         // the other trees
}

func (j *judge) judgeGroup(g *deleteGroup) {
	var t tally
	findings := len(j.findings)
	for _, a := range g.accesses {
		switch {
		case !j.disk.Spend(accessSteps):
			return
		case j.deletesRoot(a) && j.raise(deleteRoot, aboutDelete(a)):
			return
		case j.isBeyondDisk(a):
			j.deleteByPath(a)
		default:
			j.count(&t, a)
		}
	}
	var all loss
	if t.first != nil || len(t.singles) >= manyFiles || slices.ContainsFunc(t.singles, func(a *effect.Access) bool { return a.Tree != nil }) {
		all.add(t.inTrees.Loss)
		all.add(t.cleared.Loss)
		j.countSingles(&all, t.singles)
	}
	about, id := g.about, deleteMany
	if t.first != nil {
		about = aboutDelete(t.first)
	}
	switch {
	case t.first != nil || all.files() >= manyFiles:
		about.Reason = j.describe(&all)
		if !t.inTrees.isEmpty() {
			id = deleteTree
		}
	case len(t.committed) > 0 && len(j.findings) == findings: // unless the user must be asked anyway
		about.Decision, about.Path, about.Committed, id = Block, t.committed[0], t.committed, deleteTree
		about.Reason = "all of " + j.listFiles(t.committed, len(t.committed)) + " is committed, so it is for git to remove"
	default:
		if len(t.harmless) > 0 && len(t.singles) == 0 {
			j.losesNothing("no unsaved file is in " + j.listFiles(t.harmless, len(t.harmless)))
		}
		return
	}
	if !about.Access.Forced || !j.raise(forceRemove, about) {
		j.raise(id, about)
	}
}

// count adds an access to the tally.
func (j *judge) count(t *tally, a *effect.Access) {
	switch isTree := a.Tree != nil && a.Kind&(paths.Dir|paths.Missing) != 0; {
	case isTree && a.Whole:
		j.countTree(t, a, a.Tree)
	case isTree && isEachWhole(a):
		for top := range matchedDirs(a) {
			j.countTree(t, a, &paths.Tree{Root: top})
		}
		files := *a
		files.Tree = new(*a.Tree)
		picks := a.Tree.Pick
		files.Tree.Then, files.Tree.Pick = nil, func(e *paths.Entry) bool { return e.Kind != paths.Dir && (picks == nil || picks(e)) }
		t.singles = append(t.singles, &files)
	case a.Clears:
		if l := j.lossOf(a, new(stake.Files(a))); len(l.Names) > 0 {
			t.cleared.add(l)
			t.first = cmp.Or(t.first, a)
		}
	default:
		t.singles = append(t.singles, a)
	}
}

func (j *judge) countTree(t *tally, a *effect.Access, tree *paths.Tree) {
	l := j.lossOf(a, tree)
	if tree == a.Tree {
		stake.NoteLoss(j.disk, a, l)
	}
	switch {
	case len(l.Names) > 0:
		t.inTrees.add(l)
		t.first = cmp.Or(t.first, a)
	case l.Committed && !j.isPutBack(a, tree.Root):
		t.committed = append(t.committed, tree.Root)
	case a.Word.Place.Origin() == nil:
		t.harmless = append(t.harmless, tree.Root)
	}
}

// isPutBack reports whether git restores files of the tree after the delete, as in
// rm -rf docs && git checkout docs. After git rm it would have none to restore.
func (j *judge) isPutBack(deletes *effect.Access, root string) bool {
	j.disk.Spend(len(j.fx.Accesses) / 16)
	for i := len(j.fx.Accesses) - 1; i >= 0 && &j.fx.Accesses[i] != deletes; i-- {
		a := &j.fx.Accesses[i]
		if a.Discard && a.Op == effect.Write && (pathname.Within(root, a.Path) || pathname.Within(a.Path, root)) {
			return true
		}
	}
	return false
}

func (j *judge) countSingles(l *loss, singles []*effect.Access) {
	seen := map[string]bool{}
	for _, a := range singles {
		if a.Tree != nil || !seen[a.Path] {
			seen[a.Path] = true
			lost := j.lossOf(a, new(stake.Files(a)))
			stake.NoteLoss(j.disk, a, lost)
			l.add(lost)
		}
	}
}

// lossOf returns what a delete loses of the tree.
func (j *judge) lossOf(a *effect.Access, tree *paths.Tree) paths.Loss {
	least := paths.Edited
	if j.restagesAfter(a.Command) {
		least = paths.Staged
	}
	l := a.View.Loss(tree, least)
	// The project's own scripts may clear out the committed or ignored files that they name.
	if (l.Committed || l.Count[paths.Ignored] > 0 && l.Count[paths.Ignored] == filesIn(l)) && j.owns(a.Word.Place) {
		return paths.Loss{}
	}
	return l
}

// restagesAfter reports whether a later command may take a deleted file out of git's index too.
func (j *judge) restagesAfter(c *effect.Command) bool {
	j.disk.Spend(len(j.fx.Commands) / 64)
	for _, later := range slices.Backward(j.fx.Commands) {
		if later == c || later.Is(effect.Restages) {
			return later != c
		}
	}
	return false
}

func (j *judge) deletesRoot(a *effect.Access) bool {
	return a.Op == effect.Delete && a.Whole && !a.Moved && !a.Discard && j.set.isVital(a.Path)
}

// isBlockedWhole reports whether a delete is blocked so firmly that its tree is not worth a walk.
func (j *judge) isBlockedWhole(a *effect.Access) bool {
	return j.deletesRoot(a) && !pathname.Within(a.Path, j.set.at.Root) &&
		slices.ContainsFunc(j.findings, func(f Finding) bool { return f.id == deleteRoot && f.Command == a.Command && f.Decision == Block })
}

// isBeyondDisk reports whether the disk cannot tell what a delete would lose. Outside
// the project, a missing path may be a mistake, or on a disk that is mounted by then.
func (j *judge) isBeyondDisk(a *effect.Access) bool {
	return j.disk == nil || !effect.IsKnown(a.Path) || a.Kind == paths.Missing && !pathname.Within(a.Path, j.set.at.Root)
}

// deleteByPath judges the delete of a tree by its path alone.
func (j *judge) deleteByPath(a *effect.Access) {
	known := effect.IsKnown(a.Path)
	isTree := a.Whole || a.Forced || isEachWhole(a)
	if !isTree || j.set.isTemporary(a) || known && (j.set.isDisposable(a.Path) || j.owns(a.Word.Place)) || j.isAmongRebuildable(a) {
		return
	}
	if (!a.Forced || !j.raise(forceRemove, aboutDelete(a))) && known && a.Whole {
		j.raise(deleteTree, aboutDelete(a))
	}
}

// isAmongRebuildable reports whether a path that is partly known, such as
// dist/$name, lies in a directory of the project's that holds only rebuildable files.
func (j *judge) isAmongRebuildable(a *effect.Access) bool {
	dir := path.Dir(effect.KnownPrefix(a.Path))
	if effect.IsKnown(a.Path) || !pathname.Within(dir, j.set.at.Root) || !j.set.isDisposable(dir) {
		return false
	}
	for range a.View.Files(&paths.Tree{Root: dir}, paths.Committed) {
		return false
	}
	return true
}

// isEachWhole reports whether all below each match of a search goes, as in find … -exec rm -r.
func isEachWhole(a *effect.Access) bool {
	return a.Tree != nil && a.Tree.Then != nil && a.Tree.Then.Pick == nil
}

// matchedDirs yields the outermost directories that the search behind an access matches.
func matchedDirs(a *effect.Access) iter.Seq[string] {
	return func(yield func(string) bool) {
		search, last := *a.Tree, ""
		search.Then = nil
		a.View.Walk(&search, paths.Search{
			Skip: func(e *paths.Entry) bool { return last != "" && pathname.Within(e.Path(), last) },
			Found: func(e *paths.Entry) bool {
				if e.Kind&paths.Dir == 0 || last != "" && pathname.Within(e.Path(), last) {
					return true
				}
				last = e.Path()
				return yield(last)
			},
		})
	}
}

// unknownDelete asks about a delete whose target could not be worked out.
func (j *judge) unknownDelete(a *effect.Access) {
	if j.set.isTemporary(a) || isScratchFile(a) {
		return
	}
	j.add(Finding{
		Decision: Ask, Category: Unresolved, Rule: "unknown-target", Source: BuiltIn,
		Reason: "what it would delete cannot be worked out",
		Advice: "List the files first, then name them in the command.",
		Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place,
	})
}

// isScratchFile reports whether a takes a file that the call itself has surely
// written, under a name that it made up, such as data.json.$$.
func isScratchFile(a *effect.Access) bool {
	name := path.Base(a.Path)
	stem := effect.KnownPrefix(name)
	return a.Kind == paths.File && stem != "" && stem != name && !strings.Contains(a.Path, effect.Unknown)
}

// remote judges a change on another machine by its words, as that disk cannot be seen.
func (j *judge) remote(a *effect.Access) {
	about := Finding{Command: a.Command, Place: cmp.Or(a.Command.Place, a.Word.Place)}
	target, forced := path.Clean(a.Word.Text), a.Forced
	switch {
	case a.Op == effect.Write:
		if isDisk(target) {
			j.raise(writeDisk, about)
		}
	case !a.Whole && !forced, a.Discard:
	case !strings.HasPrefix(target, "/tmp/") && !strings.HasPrefix(target, "/var/tmp/"):
		blocksRoot := (target == "/*" || target == "~" || j.set.isVital(target)) && j.raise(deleteRoot, about)
		mayHoldWork := !j.set.isDisposable(target)
		blocksForce := forced && mayHoldWork && j.raise(forceRemove, about)
		if !blocksRoot && !blocksForce && mayHoldWork {
			j.raise(deleteTree, about)
		}
	}
}
