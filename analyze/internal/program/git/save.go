package git

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// trees returns what the pathspecs select of files, and whether all of that is known.
func (s *pathspecs) trees(c *program.Call, files paths.Tree) (trees []*paths.Tree, complete bool) {
	for _, p := range s.include {
		if !program.HasHole(c.Path(p.root.Text)) {
			tree := files
			if p.glob != "" || s.exclude != nil { // a tree with no tests is quicker to look into
				tree = s.filter(p, files)
			}
			tree.Root = c.Resolve(p.root.Text, false)[0].Path
			trees = append(trees, &tree)
		}
	}
	return trees, len(trees) == len(s.include)
}

// save records that, if the command succeeds, git takes the files in one of the ways that a view knows.
func save(c *program.Call, specs pathspecs, files paths.Tree, take func(paths.View, *paths.Tree) paths.View) {
	if c.Has("-p", "--patch", "--interactive") { // the user picks the parts
		return
	}
	trees, _ := specs.trees(c, files)
	onSuccess(c, func(v paths.View) paths.View {
		for _, tree := range trees {
			v = take(v, tree)
		}
		return v
	})
}

// unstage records that the index may let go of what it holds for the files.
func unstage(c *program.Call, specs pathspecs) {
	if c.Is(effect.DryRun | effect.Remote) {
		return
	}
	c.Traits |= effect.Restages
	trees, complete := specs.trees(c, paths.Tree{})
	if !complete {
		trees = []*paths.Tree{{Root: gitRoot(c)}}
	}
	for _, tree := range trees {
		c.View = c.View.Unstage(tree)
	}
}

// wholeTree selects the whole working tree.
func wholeTree(c *program.Call) pathspecs {
	p, _ := parsePathspec(c, effect.Word{Text: ":/", Place: c.Place})
	return pathspecs{include: []pathspec{p}}
}

// saveAdded records what git add stages, given the files that it looks at.
func saveAdded(c *program.Call, specs pathspecs, files paths.Tree) {
	c.Traits |= effect.Restages
	files.Confirm = nil
	if !c.Has("-N", "-i", "-e", "--refresh") {
		save(c, specs, files, paths.View.Stage)
	}
}

// saveCommitted records what git commit saves.
func saveCommitted(c *program.Call) {
	named, committed := parsePathspecs(c, c.Operands, ""), wholeTree(c)
	if c.Has("--all") {
		named = committed
	}
	if named.include != nil {
		c.Traits |= effect.Restages
		save(c, named, trackedFiles(), paths.View.Stage)
		if !c.Has("-i", "--include") {
			committed = named
		}
	}
	save(c, committed, paths.Tree{}, paths.View.Commit)
	onRefs(c, (*refs).commit)
}

func runStash(c *program.Call) {
	words := c.AfterDashes()
	switch {
	case len(c.Sub) == 1 && len(c.Operands) > len(words): // list, show and the like
		return
	case len(c.Sub) > 1 && c.Sub[1] == "push":
		words = c.Operands
	case len(c.Sub) > 1:
		words = nil
	}
	set := tracked
	if c.Has("--all") {
		set |= untracked | ignored
	} else if c.Has("--include-untracked") {
		set |= untracked
	}
	specs := parsePathspecs(c, words, "")
	if specs.include != nil {
		recordSelected(c, effect.Access{Op: effect.Write}, specs, changedFiles(c))
		stashAway(c, effect.Access{}, specs, set&^tracked)
	} else {
		// To set untracked files aside is routine, unlike the ignored ones.
		specs = wholeTree(c)
		stashAway(c, effect.Access{Incidental: true}, specs, set&untracked)
		stashAway(c, effect.Access{}, specs, set&ignored)
	}
	files := trackedFiles()
	if set != tracked {
		files = set.files()
	}
	if !c.Has("--staged") {
		save(c, specs, files, paths.View.Stage)
	}
	save(c, specs, paths.Tree{}, paths.View.Commit)
	c.Traits |= effect.Restages
	stateOf(c).stashes++
}

func stashAway(c *program.Call, a effect.Access, specs pathspecs, set workingSet) {
	if set == 0 {
		return
	}
	for _, p := range specs.include {
		tree := specs.filter(p, set.files())
		a.Op, a.Moved, a.Word, a.Tree = effect.Delete, true, p.root, &tree
		c.Record(a, false)
	}
}

// runStashPop records that the work of a stash is in the working tree again, and only there.
func runStashPop(c *program.Call) {
	s := stateOf(c)
	s.popped = s.popped || s.stashes == 0 || len(c.Operands) > 0
	s.stashes = max(s.stashes-1, 0)
	unstage(c, wholeTree(c))
}
