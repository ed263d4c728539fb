package program

import "github.com/bulkhead/bulkhead/paths"

// runAck reads every text file, hidden or ignored.
func runAck(c *Call) {
	if c.Has("-f", "-g") {
		c.listDirs(c.Operands, nil)
		return
	}
	skipped, types := append(c.texts("--ignore-dir"), ".git", "node_modules"), c.typeGlobs("-t")
	for _, w := range c.searchRoots(c.operandsAfterFirst(c.Has("--match"))) {
		c.readTree(w, paths.Tree{
			Enter: func(e *paths.Entry) bool { return e.Depth == 0 || !matchAny(skipped, e.Name) },
			Pick:  func(e *paths.Entry) bool { return isSearchable(e) && (len(types) == 0 || matchAny(types, e.Name)) },
		})
	}
}

func runAg(c *Call) {
	if c.Has("-g") {
		c.listDirs(c.Operands, nil)
		return
	}
	hidden, ignores := c.Has("-u", "--hidden"), c.texts("--ignore")
	reaches := func(e *paths.Entry) bool {
		return e.Depth == 0 || (hidden || !isHidden(e)) && !e.Ignored() && !matchAny(ignores, e.Name)
	}
	tree := paths.Tree{Links: c.Has("-f"), Enter: reaches, Pick: both(isSearchable, reaches)}
	if only, ok := c.Value("-G"); ok {
		matches := regexTest(only.Text, false)
		tree.Pick = both(tree.Pick, func(e *paths.Entry) bool { return matches(e.Printed()) != no })
	}
	if !c.Has("-u", "-U", "-a", "-t") {
		tree.IgnoreFiles = []string{".gitignore", ".ignore"}
	}
	for _, w := range c.searchRoots(c.searched()) {
		c.readTree(w, tree)
	}
}
