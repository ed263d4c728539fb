package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func gitCheckout(c *Call) {
	source, specs := c.Operands, c.afterDashes()
	switch {
	case c.Dashes >= 0:
		source = source[:c.Dashes]
	case c.Has("-b", "-B", "--orphan", "--detach", "--track"):
		source = nil
	case len(source) > 0 && c.namesPath(source[0].Text):
		source, specs = nil, source
	case len(source) > 0:
		source, specs = source[:1], source[1:]
	}
	otherwise := ""
	if c.Has("-p") {
		otherwise = "."
	}
	if named := c.pathspecs(specs, otherwise); named.include != nil {
		c.overwrite(Join(source).Text, named)
	} else {
		gitDropChanges(c)
	}
}

// gitDropChanges records that a hard reset or a forced switch overwrites every changed file.
func gitDropChanges(c *Call) {
	if c.Has("--hard", "--force") {
		c.reach(effect.Access{Op: effect.Write}, c.pathspecs(nil, ":/"), c.changedFiles())
	}
}

// gitReadTree knows that, of the ways to update the working tree, only --reset loses changes.
func gitReadTree(c *Call) {
	if c.Has("-u") && c.Has("--reset") {
		c.overwrite(Join(c.Operands).Text, c.pathspecs(nil, ":/"))
	}
}

// namesPath reports whether checkout takes its first operand for a path. As in
// git, a branch of the same name wins.
func (c *Call) namesPath(name string) bool {
	if c.holdsList(name) || c.Has("--ours", "--theirs") {
		return true
	}
	if name == "" || name == "-" || isRevision(name) {
		return false
	}
	// No branch can have such a name.
	if strings.IndexByte(":./", name[0]) >= 0 || strings.ContainsAny(name, "*?[ ") || strings.HasSuffix(name, "/") {
		return true
	}
	if hasHole(name) {
		return false
	}
	// The index is worth opening only for a name that looks like a deleted file's.
	if c.Kind(name) == paths.Missing && (path.Ext(name) == "" || !c.View.Tracked(path.Clean(c.Path(name)))) {
		return false
	}
	dir, ref := c.gitRoot()+"/.git/", "refs/heads/"+name
	return c.Kind(dir+ref) != paths.File && !strings.Contains(c.Text(dir+"packed-refs"), " "+ref+"\n")
}

func gitRestore(c *Call) {
	if c.Has("--worktree") || !c.Has("--staged") {
		source, _ := c.Value("--source")
		c.overwrite(source.Text, c.pathspecs(c.Operands, ""))
	}
}

func gitCheckoutIndex(c *Call) {
	otherwise := ""
	if c.Has("--all") {
		otherwise = "."
	}
	if c.Has("--force") && !c.Has("--prefix") {
		c.overwrite("", c.pathspecs(c.Operands, otherwise))
	}
}

// overwrite records that files are put back as they are in a commit, or in the index.
func (c *Call) overwrite(source string, specs pathspecs) {
	if specs.include != nil && !c.Has("--ours", "--theirs") {
		c.Traits |= effect.Discards
	}
	// A directory that is named counts as written, whether or not anything in it differs.
	for _, p := range specs.include {
		if p.glob == "" && path.Base(p.root.Text) != "." && p.root.Text != c.gitRoot() && c.linkKind(p.root.Text) == paths.Dir {
			c.touch(p.root)
		}
	}
	files := trackedFiles()
	if source == "" || source == "HEAD" || source == "@" {
		files = c.changedFiles()
	}
	c.reach(effect.Access{Op: effect.Write}, specs, files)
}

func gitRemove(c *Call) {
	if c.Has("--cached") {
		return
	}
	specs := c.pathspecs(c.Operands, "")
	if c.Has("--force") && slices.ContainsFunc(specs.include, func(p pathspec) bool { return c.hasChanges(specs, p) }) {
		c.Traits |= effect.Discards
	}
	c.reach(effect.Access{Op: effect.Delete}, specs, trackedFiles())
}

// hasChanges reports whether p selects a file that differs from the index.
func (c *Call) hasChanges(specs pathspecs, p pathspec) bool {
	tree := specs.narrow(p, c.changedFiles())
	tree.Root = c.Resolve(p.root.Text, false)[0].Path
	return effect.IsKnown(tree.Root) && reachesAny(c.View, tree)
}

func gitClean(c *Call) {
	// Unforced, it refuses to run, unless a setting says otherwise.
	if !c.Has("--force", "--interactive", "--config") {
		return
	}
	set := untracked
	if c.Has("-X") {
		set = ignored
	} else if c.Has("-x") {
		set |= ignored
	}
	files := set.files()
	enter, pick := files.Enter, files.Pick
	descends := c.Has("-d") || len(c.Operands) > 0
	// -e adds to what is ignored, and with -X that is what goes.
	excludes := c.texts("--exclude")
	spared := func(e *paths.Entry) bool {
		return set != ignored && matchAnyIgnore(excludes, e)
	}
	files.Enter = func(e *paths.Entry) bool {
		if e.Depth == 0 {
			return true
		}
		if !enter(e) || e.IsRepository() || spared(e) {
			return false
		}
		// Otherwise it leaves a directory that would itself be removed.
		return descends || e.Tracked() || set == ignored && !e.GitIgnored()
	}
	files.Pick = func(e *paths.Entry) bool { return pick(e) && !spared(e) }
	specs := c.pathspecs(c.Operands, ".")
	for _, p := range specs.include {
		tree := specs.narrow(p, files)
		if specs.exclude != nil {
			// An untracked directory goes whole, with any excluded file in it.
			view, selected, included := c.View, tree.Pick, new(pathspecs).narrow(p, files).Pick
			tree.Pick = func(e *paths.Entry) bool {
				return selected(e) || e.Depth > 1 && included(e) && !view.Tracked(e.Dir) && !specs.excludes(e.Dir)
			}
		}
		c.sweep(effect.Delete, p.root, tree)
	}
}

func gitStash(c *Call) {
	words := c.afterDashes()
	if len(c.Sub) > 1 {
		words = c.Operands
	}
	specs := c.pathspecs(words, "")
	if specs.include == nil {
		stashEverything(c)
		return
	}
	c.reach(effect.Access{Op: effect.Write}, specs, c.changedFiles())
	if c.Has("--all") {
		c.stashAway(effect.Access{}, specs, untracked|ignored)
	} else if c.Has("--include-untracked") {
		c.stashAway(effect.Access{}, specs, untracked)
	}
}

// stashEverything records what a stash with no paths takes that git does not
// track. To set untracked files aside is routine, unlike the ignored ones.
func stashEverything(c *Call) {
	if c.Has("--include-untracked", "--all") {
		c.stashAway(effect.Access{Incidental: true}, c.pathspecs(nil, ":/"), untracked)
	}
	if c.Has("--all") {
		c.stashAway(effect.Access{}, c.pathspecs(nil, ":/"), ignored)
	}
}

func (c *Call) stashAway(a effect.Access, specs pathspecs, set workingSet) {
	for _, p := range specs.include {
		tree := specs.narrow(p, set.files())
		a.Op, a.Moved, a.Word, a.Tree = effect.Delete, true, p.root, &tree
		c.Record(a, false)
	}
}

func gitInit(c *Call) {
	for _, dir := range c.Operands {
		c.Change(c.Record(effect.Access{Op: effect.Write, Word: dir}, true), paths.View.Mkdir)
	}
}

func gitForEach(c *Call) {
	c.Dir = c.gitRoot() + "/" + c.product()
	if len(c.Operands) > 0 {
		c.bashWith(c.Operands[0], c.Operands[1:])
	}
}
