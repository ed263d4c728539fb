package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// searchRoots returns where a recursive search looks; nowhere if it reads standard input.
func (c *Call) searchRoots(files []Word) []Word {
	if c.isFed() && !c.Has("--files") {
		return files
	}
	return c.orHere(files)
}

func runRipgrep(c *Call) {
	if c.Has("-q", "-c", "-l") {
		c.hideInput()
	}
	switch {
	case c.Is(effect.DryRun), len(c.Operands) == 0 && !c.Has("-e", "-f", "--files"):
	case c.Has("--files"):
		var names []string
		for _, g := range c.ripgrepGlobs() {
			if g.include {
				names = append(names, strings.TrimPrefix(g.pattern, "**/"))
			}
		}
		c.listDirs(c.Operands, names)
	default:
		roots := c.searchRoots(c.searched())
		if len(roots) == 0 {
			return
		}
		tree := c.ripgrepTree()
		for _, w := range roots {
			c.readTree(w, tree)
			if pre, ok := c.Value("--pre"); ok && pre.Text != "" {
				c.Exec([]Word{pre, w.With(c.List(w.Text, true, tree))})
			}
		}
	}
}

func ripgrepOutput(c *Call) string {
	tree := c.ripgrepTree()
	return c.newSearch(perlRegex).output(c.searchRoots(c.searched()), &tree)
}

func (c *Call) ripgrepGlobs() (globs []nameFilter) {
	for i := range c.Options {
		if o := &c.Options[i]; o.Is("-g") || o.Is("--iglob") {
			pattern, negated := strings.CutPrefix(o.Value.Text, "!")
			globs = append(globs, nameFilter{pattern, !negated})
		}
	}
	return globs
}

// ripgrepTree applies ripgrep's filters in its order: a glob has the last word,
// then come the ignore files, the types, and whether the name is hidden.
func (c *Call) ripgrepTree() paths.Tree {
	level := c.count("-u")
	hidden := level >= 2 || c.Has("--hidden")
	depth := c.intValue("-d", anyDepth)
	globs, fold := c.ripgrepGlobs(), c.Has("--iglob", "--glob-case-insensitive")
	globsOnly := slices.ContainsFunc(globs, func(g nameFilter) bool { return g.include })
	types, notTypes := c.typeGlobs("-t"), c.typeGlobs("-T")
	extraIgnores := c.patterns("", "--ignore-file")

	reaches := func(e *paths.Entry) bool {
		if e.Depth == 0 {
			return true
		}
		if len(globs) > 0 {
			rel := strings.TrimPrefix(strings.TrimPrefix(e.Printed(), c.Dir+"/"), "./")
			for _, g := range slices.Backward(globs) {
				if paths.MatchIgnore(g.pattern, rel, isDir(e)) || g.include && hasHole(g.pattern) ||
					fold && paths.MatchIgnore(strings.ToLower(g.pattern), strings.ToLower(rel), isDir(e)) {
					return g.include
				}
			}
		}
		switch {
		case isDir(e):
		case globsOnly, matchAny(notTypes, e.Name):
			return false
		case len(types) > 0:
			return matchAny(types, e.Name) && !e.Ignored()
		}
		return (hidden || !isHidden(e)) && !e.Ignored() && !matchAnyIgnore(extraIgnores, e)
	}
	tree := paths.Tree{
		Links: c.Has("-L"),
		Enter: func(e *paths.Entry) bool { return e.Depth < depth && reaches(e) },
		Pick:  both(isSearchable, reaches),
	}
	if level == 0 {
		tree.IgnoreFiles = c.ignoreFiles(".rgignore")
	}
	return tree
}

// ignoreFiles returns the ignore files that ripgrep and fd heed, given the program's own.
func (c *Call) ignoreFiles(own string) []string {
	switch {
	case c.Has("--no-ignore"):
		return nil
	case c.Has("--no-ignore-vcs"):
		return []string{".ignore", own}
	}
	return []string{".gitignore", ".ignore", own}
}
