package find

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/program/search"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

func runFd(c *program.Call) {
	operands, command := c.Operands, []effect.Word(nil)
	if c.Has("-x", "-X") {
		after := c.Options[len(c.Options)-1].After
		operands, command = operands[:after], operands[after:]
		if end := slices.IndexFunc(command, func(w effect.Word) bool { return w.Text == ";" }); end >= 0 {
			operands, command = slices.Concat(operands, command[end+1:]), command[:end]
		}
	}
	var pattern string
	if len(operands) > 0 {
		pattern, operands = operands[0].Text, operands[1:]
	}
	roots := slices.AppendSeq(slices.Clip(operands), c.Values("--search-path"))

	var names []string
	for w := range c.Values("-e") {
		names = append(names, "*."+strings.ToLower(strings.TrimPrefix(w.Text, ".")))
	}
	tree := fdTree(c, pattern, names)
	matchesAll := pattern == "" || program.HasField(". .* *", pattern)
	whole := len(names) == 0 && matchesAll && !c.Has("--newer", "--older", "-S", "-E")
	if c.Has("-g") {
		names = append(names, pattern)
	}
	files.ListDirs(c, roots, names)

	var lists []string
	for _, root := range c.OrHere(roots) {
		list := c.List(root.Text, true, tree)
		if whole {
			list = c.AsWhole(list)
		}
		lists = append(lists, list)
	}
	switch {
	case len(command) > 0:
		for _, list := range lists {
			c.Exec(fillPlaceholders(c, command, list))
		}
	case !c.Has("-l", "--format"):
		c.Output = func(*program.Call) string { return program.JoinLines(lists, program.Terminator(c.Has("-0"))) }
	}
}

func fdTree(c *program.Call, pattern string, extensions []string) paths.Tree {
	hidden, excludes := c.Has("-H", "-u"), c.Patterns("-E", "--ignore-file")
	exact := c.IntValue("--exact-depth", 0)
	minDepth, maxDepth := c.IntValue("--min-depth", max(exact, 1)), c.IntValue("-d", cmp.Or(exact, pick.AnyDepth))
	fold := c.Has("-i") || !c.Has("-s") && pattern == strings.ToLower(pattern)

	matches := func(s string) truth.Value {
		glob := pattern
		if fold {
			glob, s = strings.ToLower(glob), strings.ToLower(s)
		}
		return truth.Of(glob == "" || program.HasHole(glob) || wildcard.MatchIgnore(glob, strings.TrimPrefix(s, "/"), false))
	}
	if c.Has("-F") {
		matches = regex.Test(regex.Fixed.Translate(pattern), fold)
	} else if !c.Has("-g") {
		matches = regex.Test(pattern, fold)
	}
	var letters string
	for w := range c.Values("-t") {
		letters += fdTypeLetter(w.Text)
	}
	view, empty := c.View, strings.Contains(letters, "e")
	isKind := kindTest(cmp.Or(strings.ReplaceAll(letters, "e", ""), "fdlp"))

	reaches := func(e *paths.Entry) bool {
		return e.Depth == 0 || (hidden || !pick.IsHidden(e)) && !e.Ignored() && !pick.MatchAnyIgnore(excludes, e)
	}
	tree := paths.Tree{
		Links: c.Has("-L"),
		Enter: func(e *paths.Entry) bool { return e.Depth < maxDepth && reaches(e) },
		Pick: func(e *paths.Entry) bool {
			subject := e.Name
			if c.Has("-p") {
				subject = e.Path()
			}
			return e.Depth >= minDepth && isKind(e) != truth.No && matches(subject) != truth.No && reaches(e) &&
				(len(extensions) == 0 || pick.MatchAny(extensions, strings.ToLower(e.Name))) && (!empty || isEmpty(view, e) != truth.No)
		},
	}
	if !c.Has("-u") {
		tree.IgnoreFiles = search.IgnoreFiles(c, ".fdignore")
	}
	return tree
}

// fdTypeLetter returns find's letter for one of fd's types, or e for an empty file.
func fdTypeLetter(name string) string {
	switch name {
	case "symlink":
		return "l"
	case "x", "executable":
		return "f"
	}
	return name[:min(1, len(name))]
}
