package git

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/search"
	"github.com/bulkhead/bulkhead/paths"
)

func filesOutput(c *program.Call) string {
	if c.Has("-s", "-u", "-t", "-v", "--format", "--eol", "--full-name") {
		return effect.Unknown
	}
	files := trackedFiles()
	switch {
	case c.Has("-d") && !c.Has("-c", "-m"):
		if c.Has("-o") {
			return effect.Unknown
		}
		view := c.View
		files.Pick = func(e *paths.Entry) bool { return view.Resolve(e.Path(), false)[0].Kind&paths.Missing != 0 }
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
		files = changedFiles(c)
	}
	return listFiles(c, parsePathspecs(c, c.Operands, "."), files)
}

func treeOutput(c *program.Call) string {
	if !c.Has("-r") || !c.Has("--name-only") || c.Operand(0) != "HEAD" {
		return effect.Unknown
	}
	return listFiles(c, parsePathspecs(c, c.Operands[1:], "."), trackedFiles())
}

// betweenCommits reports whether a diff of the revisions leaves the working tree out.
func betweenCommits(revisions []effect.Word) bool {
	return len(revisions) > 1 || strings.Contains(program.Join(revisions).Text, "..")
}

// diffOutput knows the names of what differs from the index, where they need
// no prefix. Those files differ from a commit too, as may others.
func diffOutput(c *program.Call) string {
	revisions, specs := splitRevisions(c, c.Operands)
	filter, filtered := c.Value("--diff-filter")
	files := changedFiles(c)
	if repository := c.View.Git(c.Dir); filter.Text == "U" && !c.AfterUnseen() {
		files, filtered = paths.Tree{Index: true, Pick: func(e *paths.Entry) bool { return repository.Conflicted(e.Path()) }}, false
	}
	hidesModified := filtered && !strings.Contains(filter.Text, "M") && filter.Text != "d"
	if !c.Has("--name-only") || betweenCommits(revisions) || hidesModified || c.Has("--cached", "--no-index") ||
		!c.Has("--relative") && c.Dir != gitRoot(c) {
		return effect.Unknown
	}
	names := listFiles(c, parsePathspecs(c, specs, "."), files)
	if len(revisions) > 0 {
		names += effect.Unknown + program.Terminator(c.Has("-z"))
	}
	return names
}

func grepOutput(c *program.Call) string {
	revisions, specs := splitRevisions(c, search.Searched(c))
	if !c.Has("-l", "--name-only") || len(revisions) > 0 {
		return effect.Unknown
	}
	grep, files := search.New(c, search.GrepSyntax(c)), gitGrepFiles(c)
	files.Confirm = func(e *paths.Entry) bool { return pick.IsSearchable(e) && grep.Lists(e.Path()) }
	return listFiles(c, parsePathspecs(c, specs, "."), files)
}

// listFiles returns the names of the selected files, as git prints them.
func listFiles(c *program.Call, specs pathspecs, files paths.Tree) string {
	var lists []string
	for _, p := range specs.include {
		root := path.Clean(p.root.Text)
		if root == "." {
			root = ""
		}
		lists = append(lists, c.List(root, false, specs.filter(p, files)))
	}
	return program.JoinLines(lists, program.Terminator(c.Has("-z")))
}

func revParseOutput(c *program.Call) string {
	root := gitRoot(c)
	options := slices.DeleteFunc(slices.Clone(c.Options), func(o effect.Option) bool { return o.Is("-C") || o.Is("--path-format") })
	if c.View.Git(c.Dir) == nil || len(options) != 1 || len(c.Operands) > 0 {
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
