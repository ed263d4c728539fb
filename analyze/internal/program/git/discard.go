package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// A revert puts files back as the index or a commit has them.
type revert struct {
	source  string // the commit, or "" for the index
	unstage bool   // the index is overwritten too
}

func (r revert) isFromCommit() bool { return r.source != "" && r.source != "HEAD" && r.source != "@" }

func (r revert) access() effect.Access {
	return effect.Access{Op: effect.Write, Discard: true, Unstage: r.unstage}
}

// changed selects the files whose changes are dropped.
func (r revert) changed(c *program.Call) paths.Tree {
	view := c.View
	return paths.Tree{Index: true, Confirm: func(e *paths.Entry) bool {
		if view.Modified(e.Path()) {
			return view.Class(e.Path()) != paths.Committed // by this call
		}
		return r.unstage && view.Class(e.Path()) >= paths.Staged && e.Tracked()
	}}
}

// all records that the whole working tree is put back.
func (r revert) all(c *program.Call) {
	markAccounted(c)
	if !isOwnRepository(c) {
		recordSelected(c, r.access(), wholeTree(c), r.changed(c))
		r.overwriteUntracked(c, wholeTree(c))
		recurseIntoSubmodules(c, nil)
	}
}

// named records that the files which the pathspecs select are put back.
func (r revert) named(c *program.Call, specs pathspecs) {
	if specs.include == nil {
		return
	}
	if !c.Has("--ours", "--theirs") {
		c.Traits |= effect.Discards
	}
	markAccounted(c)
	files := r.changed(c)
	if r.isFromCommit() {
		files = trackedFiles()
	}
	for _, p := range specs.include {
		a := r.access()
		switch kind := c.LinkKind(p.root.Text); {
		case p.glob != "":
		case kind == paths.Dir && path.Base(p.root.Text) != "." && p.root.Text != gitRoot(c):
			c.Touch(p.root) // a directory that is named counts as written, whether or not anything in it differs
		case kind == paths.File && !r.isFromCommit() && isUnknownToGit(c, c.Resolve(p.root.Text, false)[0].Path):
			a.Discard = false // the command fails
		}
		recordSelected(c, a, pathspecs{[]pathspec{p}, specs.exclude}, files)
	}
	r.overwriteUntracked(c, specs)
	recurseIntoSubmodules(c, specs.include)
	dropUndone(c)
}

// isUnknownToGit reports whether the file is in neither the index nor HEAD.
func isUnknownToGit(c *program.Call, file string) bool {
	if c.View.Class(file) < paths.Untracked {
		return false
	}
	_, inHead := c.View.Git(c.Dir).AtHead(file)
	return !inHead
}

// overwriteUntracked records the loss of untracked files where the commit has files of its own.
func (r revert) overwriteUntracked(c *program.Call, specs pathspecs) {
	repository := c.View.Git(c.Dir)
	if !r.isFromCommit() || repository == nil || !c.Is(effect.Accounted) {
		return
	}
	if stateOf(c).fetched {
		mayOverwrite(c, specs, mayBeCommitted(c.View, untracked|ignored))
	}
	a := r.access()
	a.Incidental = true
	files := untracked.files()
	if incoming, ok := untrackedIncoming(c.View, repository, r.source); ok {
		if len(incoming) == 0 {
			return
		}
		files = overlapping(incoming)
	}
	for _, p := range specs.include {
		if p.glob != "" || c.LinkKind(p.root.Text) == paths.Dir { // a file that is named has its access already
			recordSelected(c, a, pathspecs{[]pathspec{p}, specs.exclude}, files)
		}
	}
}

func runCheckout(c *program.Call) {
	source, specs := c.BeforeDashes(), c.AfterDashes()
	switch {
	case c.Dashes >= 0, c.Has("-b", "-B", "--orphan", "--detach", "--track"):
	case len(source) > 0 && namesPath(c, source[0].Text):
		source, specs = nil, source
	case len(source) > 0:
		source, specs = source[:1], source[1:]
	}
	if named := parsePathspecs(c, specs, impliedBy(c, ".", "-p")); named.include != nil {
		revert{source: program.Join(source).Text, unstage: len(source) > 0}.named(c, named)
	} else {
		runSwitch(c)
	}
}

func runSwitch(c *program.Call) {
	rev := c.Operand(0)
	if c.Has("--force") {
		revert{source: rev, unstage: true}.all(c)
		dropUndone(c)
	} else {
		overwriteIgnored(c, rev)
	}
	switchTo(c, rev)
}

func runReset(c *program.Call) {
	rev, words := c.Operand(0), c.OperandsFrom(1)
	if c.Dashes == 0 || c.Dashes < 0 && !c.Has("--hard") && namesPath(c, rev) {
		rev, words = "", c.Operands
	}
	switch {
	case c.Has("--hard"):
		revert{source: rev, unstage: true}.all(c)
		forceBranches(c, []string{""}, func(r *refs) {
			moved := r.resolve(rev)
			moved.undone = ""
			r.changed[r.current] = moved
		})
	case c.Has("--keep", "--merge"):
		dropStaged(c)
		overwriteIgnored(c, rev)
		resetKeeping(c, rev)
	default:
		if !c.Has("--soft") || rev != "" {
			unstage(c, parsePathspecs(c, words, ":/"))
		}
		if len(words) == 0 && (revert{source: rev}).isFromCommit() {
			onRefs(c, func(r *refs) { r.undo(rev) })
		}
	}
}

// resetKeeping records a reset that spares changes, but leaves commits behind as --hard does.
// It is the careful form, so it gets the benefit of the doubt.
func resetKeeping(c *program.Call, rev string) {
	if c.Has("--keep") {
		unstage(c, wholeTree(c))
	}
	move := func(r *refs) { r.point("", rev) }
	if !(revert{source: rev}).isFromCommit() || isMerging(c) {
		onRefs(c, move)
		return
	}
	first := len(c.Effects.Branches)
	forceBranches(c, []string{""}, move)
	for i := first; i < len(c.Effects.Branches); i++ {
		stranded := c.Effects.Branches[i].Stranded
		c.Effects.Branches[i].Stranded = func() (int, bool) {
			commits, _ := stranded()
			return commits, true
		}
	}
}

// dropStaged records that reset --merge drops what is staged. In a merge that is its job.
func dropStaged(c *program.Call) {
	view, repository := c.View, c.View.Git(c.Dir)
	if !c.Has("--merge") || repository == nil {
		return
	}
	if isMerging(c) {
		dropResolutions(c)
		return
	}
	c.Traits |= effect.Discards
	markAccounted(c)
	staged := paths.Tree{Index: true, Pick: func(e *paths.Entry) bool { return view.Class(e.Path()) == paths.Staged }}
	recordSelected(c, revert{unstage: true}.access(), wholeTree(c), staged)
}

func isMerging(c *program.Call) bool {
	r := c.View.Git(c.Dir)
	return r != nil && (r.Conflicted(r.Root) || c.Kind(r.GitDir()+"/MERGE_HEAD") != paths.Missing)
}

// dropOnAbort records what is dropped when a merge, a rebase or the like is given up.
func dropOnAbort(c *program.Call) {
	if c.Has("--abort", "--skip") {
		dropResolutions(c)
	}
}

func runRebase(c *program.Call) {
	dropOnAbort(c)
	checkOutIncoming(c)
}

// checkOutIncoming records what a merge or a rebase checks out.
func checkOutIncoming(c *program.Call) {
	revs := slices.Concat(c.Texts("--onto"), program.Texts(c.Operands))
	if len(revs) == 0 && !c.Has("--abort", "--skip", "--continue", "--quit") {
		revs = []string{upstream}
	}
	for _, rev := range revs {
		overwriteIgnored(c, rev)
	}
}

// dropResolutions records that any change to a tracked file may go. That is the
// way out of a conflict, so no rule stops it, but copies are kept.
func dropResolutions(c *program.Call) {
	a := revert{unstage: true}.access()
	a.Incidental, a.Bounded = true, true
	recordSelected(c, a, wholeTree(c), trackedFiles())
}

// runReadTree knows that, of the ways to update the working tree, only --reset loses changes.
func runReadTree(c *program.Call) {
	if c.Has("-u") && c.Has("--reset") {
		revert{source: program.Join(c.Operands).Text, unstage: true}.named(c, wholeTree(c))
		return
	}
	if c.Has("-u") {
		overwriteIgnored(c, c.Operand(len(c.Operands)-1))
	}
	unstage(c, wholeTree(c))
}

func runRestore(c *program.Call) {
	specs := parsePathspecs(c, c.Operands, impliedBy(c, ".", "-p", "--patch"))
	if c.Has("--worktree") || !c.Has("--staged") {
		revert{source: c.ValueText("--source"), unstage: c.Has("--staged")}.named(c, specs)
	} else {
		c.Traits |= effect.IndexOnly
		unstage(c, specs)
	}
}

func runCheckoutIndex(c *program.Call) {
	if c.Has("--force") && !c.Has("--prefix") {
		revert{}.named(c, parsePathspecs(c, c.Operands, impliedBy(c, ".", "--all")))
	}
}

func runRemove(c *program.Call) {
	specs := parsePathspecs(c, c.Operands, "")
	if c.Has("--cached") {
		c.Traits |= effect.IndexOnly
	} else {
		if c.Has("--force") { // without it, git keeps a file that has changes
			c.Traits |= effect.Discards
			markAccounted(c)
		}
		recordSelected(c, effect.Access{Op: effect.Delete, Discard: true, Unstage: true}, specs, trackedFiles())
	}
	unstage(c, specs)
}

// namesPath reports whether checkout takes its first operand for a path. As in
// git, a branch of the same name wins.
func namesPath(c *program.Call, name string) bool {
	if c.HoldsList(name) || c.Has("--ours", "--theirs") {
		return true
	}
	if name == "" || name == "-" || isRevision(name) {
		return false
	}
	// No branch can have such a name.
	if strings.IndexByte(":./", name[0]) >= 0 || strings.ContainsAny(name, "*?[ ") || strings.HasSuffix(name, "/") {
		return true
	}
	if program.HasHole(name) {
		return false
	}
	// The index is worth opening only for a name that may be a deleted file's.
	mayBeDeleted := path.Ext(name) != "" || c.View.HasChanges()
	if c.Kind(name) == paths.Missing && (!mayBeDeleted || !c.View.Tracked(path.Clean(c.Path(name)))) {
		return false
	}
	return !c.View.Git(c.Dir).HasBranch(name)
}
