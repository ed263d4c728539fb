package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/lockfile"
	"github.com/bulkhead/bulkhead/internal/stake"
	"github.com/bulkhead/bulkhead/paths"
)

// matched applies a rule of which c has a form.
func (j *judge) matched(r *rule, c *effect.Command) {
	if !r.ifLoses {
		j.stop(r, c, c.Place)
		return
	}
	f := r.finding()
	f.Command, f.Place = c, c.Place
	switch l, complete := j.discardedBy(c); {
	case !l.isEmpty():
		f.Reason = j.describe(&l)
		j.add(f)
	case !complete:
		j.add(f)
	default:
		j.noteHarmlessDiscard(c)
	}
}

// discardedBy returns what c would lose, and whether that is sure to be all.
func (j *judge) discardedBy(c *effect.Command) (l loss, complete bool) {
	complete = c.Is(effect.Accounted)
	for _, a := range j.discardsOf(c) {
		if effect.IsKnown(a.Path) {
			l.add(discardedAt(a))
		} else {
			complete = complete && losesNothingAnywhere(a)
		}
	}
	for _, move := range j.fx.Branches {
		if move.Command != c {
			continue
		}
		commits, ok := move.Stranded()
		complete = complete && ok
		if commits > 0 {
			l.commits, l.branches = max(l.commits, commits), append(l.branches, move.Branch)
		}
	}
	return l, complete
}

// losesNothingAnywhere reports whether git may put back any tracked file as the access does, and lose nothing.
func losesNothingAnywhere(a *effect.Access) bool {
	repository := a.View.Git(a.Command.Dir)
	if a.Op != effect.Write || repository == nil {
		return false
	}
	all := *a
	all.Path, all.Tree = repository.Root, &paths.Tree{Root: repository.Root, Index: true}
	return len(discardedAt(&all).Names) == 0
}

func (j *judge) discardsOf(c *effect.Command) []*effect.Access {
	if j.discards == nil {
		j.discards = make(map[*effect.Command][]*effect.Access)
		for i := range j.fx.Accesses {
			if a := &j.fx.Accesses[i]; a.Discard {
				j.discards[a.Command] = append(j.discards[a.Command], a)
			}
		}
	}
	return j.discards[c]
}

// discardedAt returns what one access of a discard loses.
func discardedAt(a *effect.Access) paths.Loss {
	tree, least, repository := stake.DiscardedFiles(a), stake.LeastUnsaved(a), a.View.Git(a.Command.Dir)
	// To take one side of a conflict, or to give up, is the way out of it. What is
	// staged by then is the merge's own doing, and goes with --abort too.
	picks, resolves := tree.Pick, repository.Conflicted(a.Path)
	if resolves {
		least = paths.Edited
	}
	tree.Pick = func(e *paths.Entry) bool {
		isLockFile := a.Op == effect.Write && lockfile.Is(e.Name) // whose changes a tool makes again
		return (picks == nil || picks(e)) && !isLockFile && (!resolves || !repository.Conflicted(e.Path()))
	}
	return a.View.Loss(&tree, least)
}

func (j *judge) noteHarmlessDiscard(c *effect.Command) {
	for _, a := range j.discardsOf(c) {
		switch {
		case a.Op == effect.Delete:
			j.losesNothing("it deletes no unsaved file")
		case a.Incidental:
		case a.Tree != nil && a.Tree.Index && a.Word.Place == c.Place && !a.View.Modified(a.Path):
			j.losesNothing("no tracked file has changes")
		default:
			j.losesNothing("no file that it puts back has unsaved work")
		}
	}
	for _, move := range j.fx.Branches {
		if move.Command == c && len(j.discardsOf(c)) == 0 {
			j.losesNothing(j.fx.Show("no commit is only on " + move.Branch))
		}
	}
}
