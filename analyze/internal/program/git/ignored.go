package git

import (
	"slices"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// Git refuses to overwrite an untracked file, but not one that it ignores. No
// rule stops the commands here, since that is rare, but copies are kept.

// upstream is the revision that merge and rebase take if they are given none.
const upstream = "@{upstream}"

// overwriteIgnored records that the files of a commit take the place of any ignored ones.
func overwriteIgnored(c *program.Call, rev string) {
	view, repository := c.View, c.View.Git(c.Dir)
	if repository == nil || !(revert{source: rev}).isFromCommit() || rev == repository.Branch() {
		return
	}
	if rev == "-" {
		rev = "@{-1}"
	}
	if program.HasHole(rev) || stateOf(c).fetched {
		overwriteAnyIgnored(c)
		return
	}
	// Git is asked only when copies are kept, not for a verdict.
	files := sync.OnceValue(func() paths.Tree {
		if incoming, ok := untrackedIncoming(view, repository, rev); ok {
			return overlapping(incoming)
		}
		return mayBeCommitted(view, ignored)
	})
	mayOverwrite(c, wholeTree(c), paths.Tree{
		IgnoreFiles: []string{".gitignore"},
		Enter:       func(e *paths.Entry) bool { return files().Enter(e) },
		Pick:        func(e *paths.Entry) bool { return files().Pick(e) },
	})
}

// overwriteAnyIgnored records that commits which are yet to be fetched may have files in the place of any ignored ones.
func overwriteAnyIgnored(c *program.Call) {
	mayOverwrite(c, wholeTree(c), mayBeCommitted(c.View, ignored))
}

// mayBeCommitted selects those files of the set that somebody else may have
// committed. To copy all bulk data before each pull would cost too much, and so
// would a walk through all of a huge repository. The tree is good for one walk.
func mayBeCommitted(view paths.View, set workingSet) paths.Tree {
	const (
		mostBytes                  = 32 << 20
		mostInOne, mostInAll       = 100, 1000 // entries of ignored directories
		shallowDepth, mostDeepDirs = 2, 500
	)
	deepDirs, inAll := 0, 0
	files := set.files()
	files.Enter = pick.Both(files.Enter, func(e *paths.Entry) bool {
		if e.Depth > shallowDepth {
			deepDirs++
			if deepDirs > mostDeepDirs {
				return false
			}
		}
		if !e.GitIgnored() {
			return true
		}
		n := len(view.ReadDir(e.Path(), mostInOne+1))
		if n > mostInOne || inAll+n > mostInAll {
			return false
		}
		inAll += n
		return true
	})
	files.Pick = pick.Both(files.Pick, func(e *paths.Entry) bool {
		info, ok := e.Info()
		return !ok || info.Size() <= mostBytes
	})
	return files
}

// untrackedIncoming returns the untracked paths at which a commit has files of its own.
func untrackedIncoming(view paths.View, repository *paths.Repository, rev string) (files []string, ok bool) {
	files, ok = repository.Differing("HEAD", rev)
	if !ok { // a branch that only the remote has
		files, ok = repository.Differing("HEAD", "origin/"+rev)
	}
	return slices.DeleteFunc(files, func(file string) bool { return view.Kind(file) == paths.Missing || view.Tracked(file) }), ok
}

// overlapping selects the files, and all that is below them.
func overlapping(files []string) paths.Tree {
	overlaps := func(e *paths.Entry) bool {
		return slices.ContainsFunc(files, func(file string) bool { return pathname.Within(e.Path(), file) || pathname.Within(file, e.Path()) })
	}
	return paths.Tree{Enter: overlaps, Pick: overlaps}
}

// noteFetch notes that from here on, a revision may not be what it is on the disk.
func noteFetch(c *program.Call) { stateOf(c).fetched = true }

// RunPull is the Run of the commands that fetch commits and check them out.
func RunPull(c *program.Call) {
	noteFetch(c)
	overwriteIgnored(c, "FETCH_HEAD")
}

// runCherryPick is the Run of cherry-pick and revert, whose changes no one commit shows.
func runCherryPick(c *program.Call) {
	dropOnAbort(c)
	if len(c.Operands) > 0 && c.View.Git(c.Dir) != nil {
		overwriteAnyIgnored(c)
	}
}

// runSparseCheckout knows that a directory which leaves the checkout goes with its ignored files.
func runSparseCheckout(c *program.Call) { mayOverwrite(c, wholeTree(c), ignored.files()) }

// mayOverwrite records that some of the files below the pathspecs may be overwritten.
func mayOverwrite(c *program.Call, specs pathspecs, files paths.Tree) {
	c.Risk(func() { recordSelected(c, effect.Access{Op: effect.Write, Bounded: true}, specs, files) })
}
