package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func gitFilesOutput(c *Call) string {
	if c.Has("-s", "-u", "-d", "-t", "-v", "--format", "--eol", "--full-name") {
		return effect.Unknown
	}
	files := trackedFiles()
	switch {
	case c.Has("-o"):
		set := untracked | ignored
		if c.Has("-i") {
			set = ignored
		} else if c.Has("--exclude-standard") {
			set = untracked
		}
		if c.Has("-c", "-m") {
			set |= tracked
		}
		files = set.files()
	case c.Has("-i"):
		return effect.Unknown
	case c.Has("-m") && !c.Has("-c"):
		files = c.changedFiles()
	}
	return c.listFiles(c.pathspecs(c.Operands, "."), files)
}

func gitTreeOutput(c *Call) string {
	if !c.Has("-r") || !c.Has("--name-only") || len(c.Operands) == 0 || c.Operands[0].Text != "HEAD" {
		return effect.Unknown
	}
	return c.listFiles(c.pathspecs(c.Operands[1:], "."), trackedFiles())
}

// betweenCommits reports whether a diff of the revisions leaves the working tree out.
func betweenCommits(revisions []Word) bool {
	return len(revisions) > 1 || strings.Contains(Join(revisions).Text, "..")
}

// gitDiffOutput knows the names of what differs from the index, where they need
// no prefix. Those files differ from a commit too, as may others.
func gitDiffOutput(c *Call) string {
	revisions, specs := c.splitRevisions(c.Operands)
	filter, filtered := c.Value("--diff-filter")
	hidesModified := filtered && !strings.Contains(filter.Text, "M") && filter.Text != "d"
	if !c.Has("--name-only") || betweenCommits(revisions) || hidesModified || c.Has("--cached", "--no-index") ||
		!c.Has("--relative") && c.Dir != c.gitRoot() {
		return effect.Unknown
	}
	names := c.listFiles(c.pathspecs(specs, "."), c.changedFiles())
	if len(revisions) > 0 {
		names += effect.Unknown + terminator(c.Has("-z"))
	}
	return names
}

func gitGrepOutput(c *Call) string {
	revisions, specs := c.splitRevisions(c.searched())
	if !c.Has("-l", "--name-only") || len(revisions) > 0 {
		return effect.Unknown
	}
	syntax := basicRegex
	if c.Has("-P") {
		syntax = perlRegex
	} else if c.Has("-E") {
		syntax = extendedRegex
	}
	search, files := c.newSearch(syntax), c.gitGrepFiles()
	files.Confirm = func(e *paths.Entry) bool { return isSearchable(e) && search.names(e.Path()) }
	return c.listFiles(c.pathspecs(specs, "."), files)
}

// listFiles returns the names of the selected files, as git prints them.
func (c *Call) listFiles(specs pathspecs, files paths.Tree) (out string) {
	end := terminator(c.Has("-z"))
	for _, p := range specs.include {
		root := path.Clean(p.root.Text)
		if root == "." {
			root = ""
		}
		out += c.List(root, false, specs.narrow(p, files)) + end
	}
	return out
}

func gitRevParseOutput(c *Call) string {
	root, ok := c.View.Repository(c.Dir)
	options := slices.DeleteFunc(slices.Clone(c.Options), func(o effect.Option) bool { return o.Is("-C") || o.Is("--path-format") })
	if !ok || len(options) != 1 || len(c.Operands) > 0 {
		return effect.Unknown
	}
	below := strings.TrimPrefix(strings.TrimPrefix(c.Dir, root)+"/", "/")
	switch o := options[0]; o.Name {
	case "--show-toplevel":
		return root + "\n"
	case "--show-prefix":
		return below + "\n"
	case "--show-cdup":
		return strings.Repeat("../", strings.Count(below, "/")) + "\n"
	case "--git-dir", "--git-common-dir", "--absolute-git-dir", "--git-path":
		// A linked worktree keeps these elsewhere, but under the same name.
		return path.Join(root, ".git", o.Value.Text) + "\n"
	}
	return effect.Unknown
}
