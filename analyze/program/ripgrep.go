package program

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// isFed reports whether standard input is a pipe or a file, which a search with no path then reads.
func (c *Call) isFed() bool { return c.In != nil || c.Stdin != "" }

// searchRoots returns where a recursive search looks; nowhere if it reads standard input.
func (c *Call) searchRoots(files []Word) []Word {
	if c.isFed() && !c.Has("--files") {
		return files
	}
	return c.orHere(files)
}

// count returns how often the option was given.
func (c *Call) count(option string) (n int) {
	for i := range c.Options {
		if c.Options[i].Is(option) {
			n++
		}
	}
	return n
}

// intValue returns the option's value as a number, or otherwise if it has none that is known.
func (c *Call) intValue(option string, otherwise int) int {
	if w, ok := c.Value(option); ok {
		if n, err := strconv.Atoi(w.Text); err == nil {
			return n
		}
	}
	return otherwise
}

const anyDepth = 1 << 30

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

func matchAnyIgnore(patterns []string, e *paths.Entry) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return paths.MatchIgnore(p, e.Rel(), isDir(e)) })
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

// typeGlobs returns the names that the file types given to the option stand for.
func (c *Call) typeGlobs(option string) (globs []string) {
	for w := range c.Values(option) {
		globs = append(globs, strings.Fields(fileTypeGlobs(w.Text))...)
		for added := range c.Values("--type-add") {
			if glob, ok := strings.CutPrefix(added.Text, w.Text+":"); ok {
				globs = append(globs, expandAlternatives(glob)...)
			}
		}
	}
	return globs
}

// fileTypeGlobs has those of ripgrep's common types that are not just named for their extension.
func fileTypeGlobs(name string) string {
	switch name {
	case "c":
		return "*.[chH] *.[chH].in *.cats"
	case "clojure":
		return "*.clj *.clj[csx]"
	case "cmake":
		return "*.cmake CMakeLists.txt"
	case "config":
		return "*.cfg *.conf *.config *.ini"
	case "cpp":
		return "*.[ChH] *.cc *.hh *.[ch]pp *.[ch]xx *.inl"
	case "csharp":
		return "*.cs"
	case "css":
		return "*.css *.scss"
	case "docker":
		return "*Dockerfile*"
	case "elixir":
		return "*.ex *.exs *.eex *.heex"
	case "haskell":
		return "*.hs *.lhs *.hsc"
	case "html":
		return "*.htm *.html *.ejs"
	case "java":
		return "*.java *.jsp *.jspx *.properties"
	case "js":
		return "*.js *.jsx *.[cm]js *.vue"
	case "json":
		return "*.json *.sarif composer.lock"
	case "kotlin":
		return "*.kt *.kts"
	case "license":
		return "LICEN[CS]E* *[.-]LICEN[CS]E* COPYING* COPYRIGHT* NOTICE*"
	case "lock":
		return "*.lock package-lock.json"
	case "make":
		return "*.mak *.mk [Mm]akefile [Mm]akefile.* GNUmakefile"
	case "md", "markdown":
		return "*.md *.mdx *.markdown *.mdown *.mkdn"
	case "perl":
		return "*.pl *.pm *.perl *.t"
	case "protobuf":
		return "*.proto"
	case "py", "python":
		return "*.py *.pyi"
	case "readme":
		return "README* *README"
	case "ruby":
		return "*.rb *.rbw *.gemspec Gemfile Rakefile config.ru .irbrc"
	case "rust":
		return "*.rs"
	case "sh":
		return "*.sh *.bash *.[ckz]sh *.bashrc *.env .bash_* .profile .zshrc .zshenv .zprofile"
	case "tf":
		return "*.tf *.tf.json *.tfvars *.tfvars.json .terraformrc"
	case "toml":
		return "*.toml Cargo.lock"
	case "ts", "typescript":
		return "*.ts *.tsx *.[cm]ts"
	case "xml":
		return "*.xml *.xsd *.xsl *.xslt *.dtd *.xhtml"
	case "yaml":
		return "*.yaml *.yml"
	case "all":
		return "[!.]*"
	}
	return "*." + name
}

func runAg(c *Call) {
	if c.Has("-g") {
		c.listDirs(c.Operands, nil)
		return
	}
	hidden, ignores := c.Has("-u", "--hidden"), c.patterns("--ignore", "")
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

// regexTest returns a test that compiles its pattern when first used.
func regexTest(pattern string, fold bool) func(string) truth {
	compiled := sync.OnceValue(func() func(string) bool {
		if re := compileRegex(pattern, fold); re != nil {
			return re.MatchString
		}
		return nil
	})
	return func(s string) truth {
		if matches := compiled(); matches != nil {
			return truthOf(matches(s))
		}
		return maybe
	}
}

// runAck reads every text file, hidden or ignored.
func runAck(c *Call) {
	if c.Has("-f", "-g") {
		c.listDirs(c.Operands, nil)
		return
	}
	skipped, types := append(c.patterns("--ignore-dir", ""), ".git", "node_modules"), c.typeGlobs("-t")
	for _, w := range c.searchRoots(c.operandsAfterFirst(c.Has("--match"))) {
		c.readTree(w, paths.Tree{
			Enter: func(e *paths.Entry) bool { return e.Depth == 0 || !matchAny(skipped, e.Name) },
			Pick:  func(e *paths.Entry) bool { return isSearchable(e) && (len(types) == 0 || matchAny(types, e.Name)) },
		})
	}
}
