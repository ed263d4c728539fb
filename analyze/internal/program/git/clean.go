package git

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

func runClean(c *program.Call) {
	// Unforced, it refuses to run, unless a setting says otherwise.
	if !c.Has("--force", "--interactive") && !isSet(c, "clean.requireForce", settingOff) {
		return
	}
	markAccounted(c)
	if isOwnRepository(c) {
		return
	}
	set := untracked
	if c.Has("-X") {
		set = ignored
	} else if c.Has("-x") {
		set |= ignored
	}
	files, root := set.files(), gitRoot(c)
	enter, inSet := files.Enter, files.Pick
	descends := c.Has("-d") || len(c.Operands) > 0
	// -e adds to what is ignored, and with -X that is what goes. There, "!" spares
	// a file, unless it goes with a directory in which git tracks nothing.
	var excludes, negations []string
	for _, pattern := range c.Texts("--exclude") {
		if name, negated := strings.CutPrefix(pattern, "!"); negated {
			negations = append(negations, name)
		} else {
			excludes = append(excludes, pattern)
		}
	}
	view := c.View
	spared := func(e *paths.Entry) bool {
		if set == ignored {
			return pick.MatchAnyIgnore(negations, e) && !pick.MatchAnyIgnore(excludes, e) && view.Tracked(e.Dir)
		}
		return pick.MatchAnyIgnore(excludes, e) && !pick.MatchAnyIgnore(negations, e)
	}
	files.Enter = func(e *paths.Entry) bool {
		if e.Depth == 0 {
			return e.Path() == root || !e.IsRepository()
		}
		if !enter(e) || e.IsRepository() || spared(e) {
			return false
		}
		// Otherwise it leaves a directory that would itself be removed.
		return descends || e.Tracked() || set == ignored && !e.GitIgnored()
	}
	files.Pick = func(e *paths.Entry) bool {
		return (inSet(e) || set == ignored && pick.MatchAnyIgnore(excludes, e) && !e.Tracked()) && !spared(e)
	}
	specs := parsePathspecs(c, c.Operands, ".")
	for _, p := range specs.include {
		tree := specs.filter(p, files)
		if specs.exclude != nil {
			// An untracked directory goes whole, with any excluded file in it. With -X, so does one that is itself excluded.
			selected, included := tree.Pick, new(pathspecs).filter(p, files).Pick
			tree.Pick = func(e *paths.Entry) bool {
				return selected(e) || e.Depth > 1 && included(e) && !view.Tracked(e.Dir) && (set == ignored || !specs.excludes(e.Dir))
			}
		}
		targets := c.Record(effect.Access{Op: effect.Delete, Discard: true, Word: p.root, Tree: &tree}, false)
		if c.Count("--force") > 1 && descends {
			c.Record(effect.Access{Op: effect.Delete, Discard: true, Word: p.root, Tree: nestedRepositories(c, set, files.Enter)}, false)
		}
		if len(targets) == 1 && view.Changed(targets[0].Path) && !view.Tracked(targets[0].Path) {
			c.View = c.View.Join(c.View.Remove(targets[0].Path)) // so that it does not count as a backup
		}
	}
}

// nestedRepositories selects all of each repository in the set, which a second -f lets clean delete.
func nestedRepositories(c *program.Call, set workingSet, enter func(*paths.Entry) bool) *paths.Tree {
	root := gitRoot(c)
	kept := append(submodules(c, root, false), root)
	inSet := func(e *paths.Entry) bool {
		in := untracked
		if e.GitIgnored() {
			in = ignored
		}
		return set&in != 0 && e.IsRepository() && !slices.Contains(kept, e.Path())
	}
	return &paths.Tree{IgnoreFiles: []string{".gitignore"}, Enter: enter, Pick: inSet, Then: new(paths.Tree)}
}
