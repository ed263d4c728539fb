package packages

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// A workspace is the packages of a monorepo. It is empty where none is found.
type workspace struct {
	c       *program.Call
	root    *pkg
	members []*pkg
}

// openWorkspace reads the nearest workspace at or above the command's
// directory. A package that is in none is the root of an empty one.
func openWorkspace(c *program.Call) *workspace {
	for dir := range pathname.Upward(c.Dir) {
		w, patterns := &workspace{c: c}, []string(nil)
		if d := recipe.ReadIn(c, dir, manifest.JSON, "package.json"); d != nil {
			w.root, patterns = &pkg{Document: d}, cmp.Or(d.Get("workspaces", "packages"), d.Get("workspaces")).Strings()
		}
		if d := recipe.ReadIn(c, dir, manifest.YAML, "pnpm-workspace.yaml"); d != nil {
			patterns = append(patterns, d.Get("packages").Strings()...)
		}
		if len(patterns) > 0 {
			w.readMembers(dir, patterns)
			return w
		}
	}
	return &workspace{c: c, root: nearestPackage(c)}
}

func (w *workspace) readMembers(root string, patterns []string) {
	seen := map[string]bool{root + "/package.json": true}
	for _, pattern := range patterns {
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		for _, file := range w.c.Glob(path.Join(wildcard.Escape(root), pattern, "package.json"), false) {
			excludes := func(p string) bool {
				return strings.HasPrefix(p, "!") && matchesDir(path.Join(root, p[1:]), path.Dir(file))
			}
			if seen[file] || slices.ContainsFunc(patterns, excludes) {
				continue
			}
			seen[file] = true
			if p := readPackage(w.c, file); p != nil {
				w.members = append(w.members, p)
			}
		}
	}
}

func matchesDir(pattern, dir string) bool { return doublestar.MatchUnvalidated(pattern, dir) }

// selects reports whether a package manager's options name the packages to work in.
func selects(c *program.Call) bool {
	return c.Has("--workspace", "--workspaces", "--filter", "--recursive", "--workspace-root", "--top-level")
}

// selected returns the packages that a package manager's command is for.
func selected(c *program.Call) []*pkg {
	if prefix, ok := c.Value("--prefix"); ok {
		defer func(start string) { c.Dir = start }(c.Dir)
		c.Chdir(prefix)
	}
	if !selects(c) {
		return here(c)
	}
	w := openWorkspace(c)
	filters := c.Texts("--filter", "--workspace")
	alone := len(w.members) == 0
	if len(filters) > 0 && w.root != nil && c.Program == "pnpm" && !alone { // whose filters may choose the root
		w.members = append(w.members, w.root)
	}
	var packages []*pkg
	if len(filters) > 0 || c.Has("--workspaces", "--recursive") {
		packages = w.filter(filters)
	}
	if w.root != nil && (alone || c.Has("--include-workspace-root", "--workspace-root", "--top-level")) {
		packages = append(packages, w.root)
	}
	return packages
}

// selectors returns the selectors that choose some packages and leave others out.
func selectors(included, excluded []string) []string {
	for _, name := range excluded {
		included = append(included, "!"+name)
	}
	return included
}

// filter returns the members that selectors in pnpm's syntax choose, of which
// the other managers' are a part. With none, it returns them all.
func (w *workspace) filter(selectors []string) []*pkg {
	chosen, excluded, all := make(map[*pkg]bool), make(map[*pkg]bool), true
	for _, s := range selectors {
		if rest, excludes := strings.CutPrefix(s, "!"); !excludes {
			all = false
			maps.Copy(chosen, w.choose(s))
		} else if effect.IsKnown(s) {
			maps.Copy(excluded, w.choose(rest))
		}
	}
	return slices.DeleteFunc(slices.Clone(w.members), func(p *pkg) bool { return excluded[p] || !all && !chosen[p] })
}

// choose reads one selector: a name or a directory, with wildcards. "..." after
// it adds what the packages depend on, and before it what depends on them.
func (w *workspace) choose(selector string) map[*pkg]bool {
	pattern, withDependents := strings.CutPrefix(selector, "...")
	pattern, withDependencies := strings.CutSuffix(pattern, "...")
	pattern, _, _ = strings.Cut(pattern, "[") // what has changed since a commit may be any of them
	chosen := make(map[*pkg]bool)
	var queue []*pkg
	for _, p := range w.members {
		if w.matches(strings.Trim(pattern, "^"), p) {
			chosen[p], queue = !strings.Contains(pattern, "^"), append(queue, p)
		}
	}
	for i := 0; i < len(queue) && (withDependents || withDependencies) && w.c.Spend(len(w.members)); i++ {
		for _, p := range w.members {
			if !chosen[p] && (withDependencies && queue[i].dependsOn(p) || withDependents && p.dependsOn(queue[i])) {
				chosen[p], queue = true, append(queue, p)
			}
		}
	}
	maps.DeleteFunc(chosen, func(_ *pkg, is bool) bool { return !is })
	return chosen
}

func (w *workspace) matches(pattern string, p *pkg) bool {
	if pattern == "" || program.HasHole(pattern) || pick.Match(pattern, p.name()) || pick.Match(pattern, path.Base(p.name())) {
		return true
	}
	if strings.HasPrefix(pattern, "{") && !strings.Contains(pattern, ",") {
		pattern = strings.Trim(pattern, "{}")
	}
	dir := path.Join(wildcard.Escape(w.c.Dir), pattern)
	return doublestar.MatchUnvalidated(pattern, p.name()) || matchesDir(dir, p.Dir) || dir == path.Dir(p.Dir)
}

func (p *pkg) dependsOn(other *pkg) bool {
	name := other.Get("name").String()
	return cmp.Or(p.Get("dependencies", name), p.Get("devDependencies", name), p.Get("peerDependencies", name)) != nil
}
