package tool

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

// roots returns the directories that a listing or search starts in.
func (c *call) roots() ([]string, error) {
	value := c.field("path", "paths", "dir_path", "directory", "directory_path", "target_directory", "folder", "file_path")
	roots := texts(value)
	if _, isList := value.([]any); roots == nil && value != nil && !isList {
		return nil, errors.New("has a path that is not a string")
	}
	if len(roots) == 0 {
		return []string{"."}, nil
	}
	for i, root := range roots {
		roots[i] = cmp.Or(root, ".")
	}
	return roots, nil
}

func (c *call) list() error {
	roots, err := c.roots()
	for _, root := range roots {
		c.record(effect.Access{Op: effect.List}, root)
	}
	return err
}

func (c *call) find() error {
	roots, err := c.roots()
	patterns := texts(c.field("pattern", "patterns", "glob_pattern", "query"))
	if patterns == nil {
		return c.list()
	}
	for _, pattern := range c.alternatives(patterns...) {
		start, rest := doublestar.SplitPattern(strings.TrimPrefix(pattern, "**/"))
		for _, root := range roots {
			switch {
			case path.IsAbs(start), strings.HasPrefix(start, "~"):
				root = start
			case start != ".":
				root += "/" + start
			}
			c.record(effect.Access{Op: effect.List, Names: []string{path.Base(rest)}}, root)
		}
	}
	return err
}

// alternatives spells out the braces of the globs, since matching them in place can take exponential time.
func (c *call) alternatives(globs ...string) (all []string) {
	for _, glob := range globs {
		expanded, ok := wildcard.ExpandBraces(glob)
		all = append(all, expanded...)
		if !ok || len(all) > program.MaxValues {
			c.gap(effect.TooMany, "a pattern has too many alternatives", "")
			return nil
		}
	}
	return all
}

// matches reports whether one of the globs matches all of the relative path.
func matches(globs []string, rel string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return wildcard.MatchIgnore("/"+glob, rel, false) })
}

// search takes the accesses of the run of rg that the tool would make.
func (c *call) search() error {
	roots, badRoot := c.roots()
	glob, badGlob := c.text("glob", "glob_pattern", "include_pattern", "include")
	pattern, _ := c.field("pattern", "query").(string)
	c.Search = &effect.Search{Pattern: pattern, Globs: c.globs(glob)}
	if include, _ := c.input["includePattern"].(string); include != "" {
		// VS Code's matches at any depth, and can name a directory or start at the root of the disk.
		include = strings.TrimSuffix(include, "/")
		if path.IsAbs(include) {
			roots = []string{""}
			roots[0], include = doublestar.SplitPattern(include)
		}
		c.Search.Globs = []string{"**/" + include, "**/" + include + "/**"}
	}

	rg := "rg --hidden -e ."
	if c.field("no_ignore", "include_ignored", "includeIgnoredFiles") == true {
		rg += " --no-ignore"
	}
	if fileType, _ := c.input["type"].(string); fileType != "" {
		rg += " -t " + shellwords.Quote(fileType)
	}
	for _, glob := range c.Search.Globs {
		rg += " -g " + shellwords.Quote(glob)
	}
	for _, root := range roots {
		c.searchFrom(root, rg, strings.Contains(glob, "/"))
	}
	return errors.Join(badRoot, badGlob)
}

// searchFrom takes the accesses of rg at one root. A glob with a slash starts
// where rg runs, and agents differ in where that is.
func (c *call) searchFrom(root, rg string, globHasSlash bool) {
	for _, target := range c.targets(root, effect.Read) {
		c.Search.Root = cmp.Or(c.Search.Root, target.Path)
		if target.Kind != paths.Dir {
			c.record(effect.Access{Op: effect.Read}, root)
			continue
		}
		c.takeAccessesOf(rg+" .", target.Path, root)
		if globHasSlash && target.Path != c.Dir {
			c.takeAccessesOf(rg+" "+shellwords.Quote(target.Path), c.Dir, root)
		}
	}
}

// globs returns the globs that the tool passes to rg.
func (c *call) globs(glob string) []string {
	if glob == "" {
		return nil
	}
	if c.name.given != "Grep" {
		if rest, negated := strings.CutPrefix(glob, "!"); negated {
			return []string{"!" + strings.TrimPrefix(rest, "./")}
		}
		return []string{strings.TrimPrefix(glob, "./")}
	}
	// Claude Code takes a list, split by spaces and by commas outside braces.
	depth := 0
	return strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && depth <= 0:
			return ' '
		}
		return r
	}, glob))
}

// takeAccessesOf takes over the accesses that the command would make in dir, as the tool's own.
func (c *call) takeAccessesOf(command, dir, name string) {
	fx := c.cfg.Helper(command, dir)
	for _, a := range fx.Accesses {
		a.Command, a.Word = nil, effect.Word{Text: name}
		c.Effects.Accesses = append(c.Effects.Accesses, a)
	}
	for _, gap := range fx.Gaps {
		c.gap(gap.Kind, gap.Detail, gap.Hint)
	}
}

// readMany is Gemini's tool that reads all that a list of globs selects.
func (c *call) readMany() {
	excluded := c.alternatives(texts(c.input["exclude"])...)
	filter := paths.Tree{Pick: func(e *paths.Entry) bool {
		return !e.Ignored() && !matches(excluded, strings.TrimPrefix(e.Path(), c.Dir+"/"))
	}}
	if options, _ := c.input["file_filtering_options"].(map[string]any); options["respect_git_ignore"] != false {
		filter.IgnoreFiles = []string{".gitignore"}
	}
	for _, name := range append(texts(c.input["include"]), texts(c.input["paths"])...) {
		if !c.glob(effect.Read, name, filter) {
			tree := filter
			tree.Pick = func(e *paths.Entry) bool { return e.Depth == 0 || filter.Pick(e) }
			c.record(effect.Access{Op: effect.Read, Tree: &tree}, name)
		}
	}
}

// glob notes an access to what the pattern matches and the filter picks, and
// reports whether it is a pattern at all.
func (c *call) glob(op effect.Op, pattern string, filter paths.Tree) bool {
	if !strings.ContainsAny(pattern, "*?[{") || !doublestar.ValidatePattern(pattern) {
		return false
	}
	root, rest := doublestar.SplitPattern(pattern)
	tree := pick.Glob(wildcard.Globstar, c.alternatives(rest)...)
	tree.IgnoreFiles, tree.Pick = filter.IgnoreFiles, pick.Both(filter.Pick, tree.Pick)
	c.record(effect.Access{Op: op, Tree: &tree}, root)
	return true
}
