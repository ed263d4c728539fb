package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/gitconfig"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

func runWorktreeAdd(c *program.Call) {
	if dir := c.Operand(0); dir != "" {
		noteMade(c, dir)
		linkWorktree(c, c.Realpath(dir))
	}
	start := c.Operand(1)
	for name := range c.Values("-B") {
		forceBranches(c, []string{name.Text}, func(r *refs) { r.point(name.Text, start) })
	}
}

// linkWorktree puts a new worktree's .git file on the disk, which tells later commands whose it is.
func linkWorktree(c *program.Call, dir string) {
	repository := c.View.Git(c.Dir)
	if repository == nil || c.Is(effect.DryRun|effect.Remote) || program.HasHole(dir) {
		return
	}
	worktrees := repository.GitDir() + "/worktrees"
	if above := path.Dir(repository.GitDir()); path.Base(above) == "worktrees" {
		worktrees = above
	}
	c.View = c.View.Mkdir(dir).Write(dir+"/.git", "gitdir: "+path.Join(worktrees, path.Base(dir)))
}

// runWorktreeRemove knows that git refuses to lose changes and untracked files
// unless it is forced, but deletes ignored files either way.
func runWorktreeRemove(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	w := c.Operands[0]
	if c.Kind(w.Text) == paths.Missing { // the last part of its path is enough to name it
		if link := c.Content(c.View.Git(c.Dir).GitDir() + "/worktrees/" + path.Base(w.Text) + "/gitdir"); path.IsAbs(link) {
			w.Text = path.Dir(strings.TrimSpace(link))
		}
	}
	files, dir := ignored.files(), c.Realpath(w.Text)
	if c.Has("--force") {
		files = paths.Tree{}
	}
	if c.Kind(dir) != paths.Missing || pathname.Within(dir, gitRoot(c)) || slices.Contains(stateOf(c).made, dir) {
		markAccounted(c)
	}
	c.Record(effect.Access{Op: effect.Delete, Word: w, Tree: &files, Discard: true, Unstage: true, Incidental: true}, false)
	if r := c.View.Git(dir); r != nil && r.Root == dir && r.Branch() == "" {
		c.Effects.Branches = append(c.Effects.Branches, effect.BranchMove{
			Branch: detached, Command: c.Command, Stranded: func() (int, bool) { return r.Stranded(detached, nil) },
		})
	}
}

// discardInSubmodules records what a forced update or deinit drops in each submodule that it names.
func discardInSubmodules(c *program.Call) {
	if !c.Has("--force") {
		return
	}
	markAccounted(c)
	discardIn(c, submodules(c, gitRoot(c), c.Has("--recursive")), c.Operands)
}

// recurseIntoSubmodules records that a discard of the pathspecs, or with none of everything, goes on into submodules if it is told to.
func recurseIntoSubmodules(c *program.Call, specs []pathspec) {
	dirs := submodules(c, gitRoot(c), true)
	if dirs == nil || c.Has("--no-recurse-submodules") || !c.Has("--recurse-submodules") && !isSet(c, "submodule.recurse", settingOn) {
		return
	}
	var roots []effect.Word
	for _, p := range specs {
		roots = append(roots, p.root)
		dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == c.Realpath(p.root.Text) }) // it has its access already
	}
	discardIn(c, dirs, roots)
}

// discardIn records a discard in those of the submodules that are below one of the words, or in all if there is no word.
func discardIn(c *program.Call, dirs []string, words []effect.Word) {
	a, files := effect.Access{Op: effect.Write, Discard: true, Unstage: true, Incidental: true}, trackedFiles()
	if slices.Contains(c.Sub, "deinit") {
		a.Op, files = effect.Delete, paths.Tree{}
	}
	for _, dir := range dirs {
		names := func(w effect.Word) bool { return program.HasHole(w.Text) || pathname.Within(dir, c.Realpath(w.Text)) }
		if len(words) == 0 || slices.ContainsFunc(words, names) {
			a.Word, a.Tree = effect.Word{Text: dir, Place: c.Place}, &files
			c.Record(a, false)
		}
	}
}

// submodules returns the directories of the submodules that are checked out in a working tree.
func submodules(c *program.Call, root string, recursive bool) (dirs []string) {
	for _, setting := range gitconfig.Parse(c.Content(root + "/.gitmodules")) {
		if !strings.HasSuffix(setting.Key, ".path") {
			continue
		}
		dir := c.Realpath(path.Join(root, setting.Value))
		if dir != root && pathname.Within(dir, root) && c.Kind(dir+"/.git") != paths.Missing {
			dirs = append(dirs, dir)
			if recursive {
				dirs = append(dirs, submodules(c, dir, true)...)
			}
		}
	}
	return dirs
}

// runForEach runs the command in each submodule. After a command that may have
// checked one out, or where none is found, the directory is not known.
func runForEach(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	dirs := submodules(c, gitRoot(c), c.Has("--recursive"))
	if dirs == nil || c.AfterUnseen() {
		dirs = []string{gitRoot(c) + "/" + c.UnknownContent()}
	}
	for _, c.Dir = range dirs {
		c.BashWith(c.Operands[0], c.Operands[1:])
	}
}
