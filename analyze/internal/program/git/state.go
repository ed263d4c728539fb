package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// state is what the git commands of one call know of those before them.
type state struct {
	refSteps []refStep
	made     []string // the repositories that the call clones or starts
	stashes  int      // how many of its own stashes the call has not popped
	fetched  bool     // a remote's branches may have moved
	popped   bool     // an older stash may be back in the working tree, with work that nothing else holds
}

type stateKey struct{}

func stateOf(c *program.Call) *state {
	return program.Shared(c.World, stateKey{}, func() *state { return new(state) })
}

// onSuccess is [program.Call.IfSuccessful] for a command that changes this directory's repository.
func onSuccess(c *program.Call, change func(paths.View) paths.View) {
	if !c.Is(effect.DryRun|effect.Remote) && !usesOtherRepository(c) {
		c.IfSuccessful(change)
	}
}

// usesOtherRepository reports whether git is pointed at a repository or an index other than its directory's.
func usesOtherRepository(c *program.Call) bool {
	return c.Has("--git-dir", "--work-tree") || slices.ContainsFunc([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, c.Exports)
}

// markAccounted marks the command as one of which all that it could lose is recorded,
// unless its repository cannot be seen.
func markAccounted(c *program.Call) {
	if c.Is(effect.Remote) || program.HasHole(c.Dir) || usesOtherRepository(c) || stateOf(c).popped {
		return
	}
	if c.View.Git(c.Dir) != nil || isOwnRepository(c) {
		c.Traits |= effect.Accounted
	}
}

// isOwnRepository reports whether the command runs in a repository that the call
// has made or copied, with none but the call's own files in it.
func isOwnRepository(c *program.Call) bool {
	var root string
	if repository := c.View.Git(c.Dir); repository != nil {
		root = repository.Root
	}
	for dir := c.Dir; dir != root && path.IsAbs(dir) && dir != "/"; dir = path.Dir(dir) {
		if slices.Contains(stateOf(c).made, dir) || c.View.HasChanges() && c.View.Kind(dir+"/.git") != paths.Missing {
			return !hasFiles(c.View, &paths.Tree{Root: dir}, paths.Committed)
		}
	}
	return false
}

func hasFiles(v paths.View, tree *paths.Tree, least paths.Class) bool {
	for range v.Files(tree, least) {
		return true
	}
	return false
}

func noteMade(c *program.Call, dir string) {
	s := stateOf(c)
	s.made = append(s.made, c.Realpath(dir))
}

func runClone(c *program.Call) {
	url := strings.TrimSuffix(strings.TrimRight(c.Operand(0), "/"), ".git")
	if dir := cmp.Or(c.Operand(1), url[strings.LastIndexAny(url, "/:")+1:]); dir != "" {
		noteMade(c, dir)
		if made := c.Realpath(dir); !program.HasHole(made) && c.Kind(made) == paths.Missing {
			onSuccess(c, func(v paths.View) paths.View { return v.Mkdir(made) })
		}
	}
}

func runInit(c *program.Call) {
	for _, dir := range c.Operands {
		c.Change(c.Record(effect.Access{Op: effect.Write, Word: dir, Change: effect.Attributes}, true), paths.View.Mkdir)
	}
	noteMade(c, cmp.Or(c.Operand(0), "."))
}
