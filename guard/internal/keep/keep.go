// Package keep works out which files a call could destroy, and stores copies of them before it runs.
package keep

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/stake"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/undo"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// Copies are the files to keep before a call runs.
type Copies struct {
	rules  *rules.Set
	fx     *effect.Effects
	disk   *paths.Disk
	stored state.Dir
	temp   *places.Temp // nil until it is needed

	sources []undo.Source
	reached []reached      // for each source, how the call gets at it
	index   map[string]int // into both, by path

	sought           map[string]bool // the patterns of the unknown paths so far
	inTrees, ignored int             // how many files whole trees have added, and how many ignored ones were in reach
	overflowed       bool            // there were more files than could ever be kept
}

// A reached file is one that an access gets at, under the name that it has by then.
type reached struct {
	by   *effect.Access
	name string
}

// Plan works out what to keep of a call with these effects, and writes nothing.
// It returns nil if the call can destroy nothing, or copies are switched off.
// The findings say that it destroys more unsaved work than can be kept.
func Plan(fx *effect.Effects, disk *paths.Disk, set *rules.Set, stored state.Dir) (*Copies, []rules.Finding) {
	if !mayKeep(fx) || !set.Keeps() {
		return nil, nil
	}
	c := &Copies{rules: set, fx: fx, disk: disk, stored: stored, index: make(map[string]int), sought: make(map[string]bool)}
	for i := range fx.Accesses {
		// The rest cannot make a call ask, so only a real call pays to list them.
		if a := &fx.Accesses[i]; endangers(a) && destroys(a) {
			c.addAll(a)
		}
	}
	switch {
	case len(c.sources) == 0:
		return c, nil
	case c.overflowed || disk.Err() != nil:
		return c, c.unkept(len(c.sources)-1, 0, errors.New("there are too many files"))
	}
	// These come before the files that Keep adds. Telling the unsaved ones from
	// those in git is costly, and matters only if not all of them fit.
	fit := len(undo.Oversize(c.sources)) == 0
	for i := range c.sources {
		c.sources[i].KeepFirst = fit || c.isLost(i)
	}
	if fit {
		return c, nil
	}
	return c, c.findings(undo.Oversize(c.sources))
}

func mayKeep(fx *effect.Effects) bool {
	for i := range fx.Accesses {
		if a := &fx.Accesses[i]; endangers(a) || isHandedOver(a) {
			return true
		}
	}
	return len(fx.AtRisk) > 0
}

// endangers reports whether an access may take the bytes of a file from where they are.
// Git's own work, such as a stash, keeps them itself.
func endangers(a *effect.Access) bool {
	switch {
	case a.Kind&(paths.File|paths.Dir|paths.Link) == 0, a.Incidental && !a.Discard:
		return false
	case a.Op == effect.Write:
		// An agent cannot see that a settings file lacks its last line break, so an append may spoil the last value.
		spoils := a.Change == effect.Append && secret.IsSettings(path.Base(a.Path))
		return a.Change == effect.Replace || a.Change == effect.Edit || spoils
	}
	return a.Op == effect.Delete
}

// isHandedOver reports whether the access gives one file to code that cannot be seen, which may do anything to it.
func isHandedOver(a *effect.Access) bool {
	return a.Guessed && a.Kind&paths.File != 0
}

// destroys reports whether an access that endangers files deletes or replaces ones that are known.
func destroys(a *effect.Access) bool {
	return !a.Bounded && !a.Moved && effect.IsKnown(a.Path) && (a.Op == effect.Delete || a.Change == effect.Replace)
}

// Keep stores the copies, under the call that describe gives for the first file at stake.
// The findings say that unsaved work which the call destroys could not be kept after all.
func (c *Copies) Keep(describe func(first *effect.Access) undo.Call) []rules.Finding {
	accesses := c.fx.Accesses
	restages := slices.ContainsFunc(c.fx.Commands, func(c *effect.Command) bool { return c.Is(effect.Restages) })
	for i := range accesses {
		a := &accesses[i]
		if isHandedOver(a) {
			c.addHandedOver(a)
		}
		if !endangers(a) || a.Moved {
			continue
		}
		// Which files a search finds is only a good guess, as it turns on what they
		// hold by then. So is a list of what git tracks, once the call has changed that.
		switch {
		case a.Lister == nil:
		case restages:
			c.addInReach(a, &paths.Tree{Root: a.Tree.Root})
		case a.Tree.Confirm != nil:
			searched := *a.Tree
			searched.Confirm = nil
			c.addInReach(a, &searched)
		}
		if !destroys(a) {
			c.addAll(a)
		}
	}
	c.addMoved()
	for i := range c.fx.AtRisk {
		if a := &c.fx.AtRisk[i]; a.Tree != nil {
			c.addInReach(a, a.Tree)
		} else {
			c.addHandedOver(a)
		}
	}
	if len(c.sources) == 0 {
		return nil
	}
	for i := range c.sources {
		c.sources[i].Secret = c.rules.Secret(c.disk, c.sources[i].Path)
	}
	missed := c.stored.Copies().Keep(describe(c.reached[0].by), c.sources)
	// Those that are too large have had their finding.
	missed = slices.DeleteFunc(missed, func(m undo.Miss) bool { return errors.Is(m.Err, undo.ErrTooLarge) })
	for i := range missed {
		missed[i].KeepFirst = c.isLost(c.index[missed[i].Path])
	}
	return c.findings(missed)
}

// addMoved adds the files that are moved, unless the move is a plain one, which loses nothing and is in no undo's way.
func (c *Copies) addMoved() {
	var moves []*effect.Access
	arrivals, lastWrite := make(map[string]int), make(map[string]int) // by path
	order := make(map[*effect.Access]int)
	for i := range c.fx.Accesses {
		switch a := &c.fx.Accesses[i]; {
		case a.Op == effect.Write:
			lastWrite[a.Path] = i
		case a.Moved && endangers(a):
			moves, order[a] = append(moves, a), i
			arrivals[a.To]++
		}
	}
	for _, move := range moves {
		_, replaces := c.index[move.To]
		isReplaced := lastWrite[move.Path] > order[move] || arrivals[move.To] > 1
		if replaces || isReplaced || c.movesOutOfSight(move) {
			c.addAll(move)
		}
	}
}

// movesOutOfSight reports whether a move takes a file out of sight, or to where a later call could delete it with no copy.
func (c *Copies) movesOutOfSight(move *effect.Access) bool {
	isDisposable := func(name string) bool { return places.IsDependency(name) || places.IsBuildOutput(name) }
	return effect.KnownPrefix(move.To) == "" || c.isTemporary(move.To) || pathname.LeadsThrough(move.To, c.disk.Project, isDisposable)
}

// isLost reports whether the call destroys the only copy of a source.
func (c *Copies) isLost(i int) bool {
	r := c.reached[i]
	return r.name != "" && destroys(r.by) && viewOf(r.by).Class(r.name) >= stake.LeastUnsaved(r.by)
}

// findings returns one finding for all the unsaved files that were missed, if any.
func (c *Copies) findings(missed []undo.Miss) []rules.Finding {
	missed = slices.DeleteFunc(missed, func(m undo.Miss) bool { return !m.KeepFirst })
	if len(missed) == 0 {
		return nil
	}
	return c.unkept(c.index[missed[0].Path], len(missed)-1, missed[0].Err)
}

// LosesWork reports whether a call deletes or replaces an unsaved file, which the
// rules may allow because a copy is kept.
func LosesWork(fx *effect.Effects) bool {
	for i := range fx.Accesses {
		// Git's own commands either save the files or have been judged by what they lose.
		if a := &fx.Accesses[i]; endangers(a) && destroys(a) && !a.Discard && !stake.RestoresFromGit(a) {
			for range a.View.Files(new(stake.Files(a)), paths.Edited) {
				return true
			}
		}
	}
	return false
}

// unkept returns the finding that a source cannot be kept, nor some others.
func (c *Copies) unkept(source, others int, cause error) []rules.Finding {
	file := c.sources[source].Path
	what := undo.Name(file, c.disk.Project)
	if others > 0 {
		what += fmt.Sprintf(" and %d more", others)
	}
	reason := fmt.Sprintf("it would destroy unsaved work (%s), and no copy can be kept: %v", what, cause)
	return c.rules.Unkept(c.fx, c.disk, c.reached[source].by, file, reason)
}

// isTemporary reports whether the path lies in a temporary directory.
func (c *Copies) isTemporary(path string) bool {
	if c.temp == nil {
		c.temp = new(places.NewTemp(environ.Get(c.disk.Env, "TMPDIR"), c.disk.Home, c.disk.Project))
	}
	return c.temp.Contains(path)
}
