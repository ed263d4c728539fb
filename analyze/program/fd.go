package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/paths"
)

func runFd(c *Call) {
	operands, command := c.Operands, []Word(nil)
	if c.Has("-x", "-X") {
		after := c.Options[len(c.Options)-1].After
		operands, command = operands[:after], operands[after:]
		if end := slices.IndexFunc(command, func(w Word) bool { return w.Text == ";" }); end >= 0 {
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
		names = append(names, "*."+strings.TrimPrefix(w.Text, "."))
	}
	tree := c.fdTree(pattern, names)
	matchesAll := pattern == "" || hasField(". .* *", pattern)
	whole := len(names) == 0 && matchesAll && !c.Has("--newer", "--older", "-S", "-E")
	if c.Has("-g") {
		names = append(names, pattern)
	}
	c.listDirs(roots, names)

	var lists []string
	for _, root := range c.orHere(roots) {
		list := c.List(root.Text, true, tree)
		if whole {
			list = c.asWhole(list)
		}
		lists = append(lists, list)
	}
	switch {
	case len(command) > 0:
		for _, list := range lists {
			c.Exec(c.fillPlaceholders(command, list))
		}
	case c.Has("-0"):
		c.Output = func(*Call) string { return joinLines(lists, "\x00") }
	case !c.Has("-l", "--format"):
		c.Output = func(*Call) string { return joinLines(lists, "\n") }
	}
}

func (c *Call) fdTree(pattern string, extensions []string) paths.Tree {
	hidden, excludes := c.Has("-H", "-u"), c.patterns("-E", "--ignore-file")
	exact := c.intValue("--exact-depth", 0)
	minDepth, maxDepth := c.intValue("--min-depth", max(exact, 1)), c.intValue("-d", cmp.Or(exact, anyDepth))
	fold := c.Has("-i") || !c.Has("-s") && pattern == strings.ToLower(pattern)

	matches := func(s string) truth {
		if fold {
			s = strings.ToLower(s)
		}
		return truthOf(pattern == "" || hasHole(pattern) || paths.MatchIgnore(pattern, strings.TrimPrefix(s, "/"), false))
	}
	if c.Has("-F") {
		matches = regexTest(fixedString.translate(pattern), fold)
	} else if !c.Has("-g") {
		matches = regexTest(pattern, fold)
	}
	var letters string
	for w := range c.Values("-t") {
		letters += fdTypeLetter(w.Text)
	}
	view, empty := c.View, strings.Contains(letters, "e")
	isKind := kindTest(cmp.Or(strings.ReplaceAll(letters, "e", ""), "fdlp"))

	reaches := func(e *paths.Entry) bool {
		return e.Depth == 0 || (hidden || !isHidden(e)) && !e.Ignored() && !matchAnyIgnore(excludes, e)
	}
	tree := paths.Tree{
		Links: c.Has("-L"),
		Enter: func(e *paths.Entry) bool { return e.Depth < maxDepth && reaches(e) },
		Pick: func(e *paths.Entry) bool {
			subject := e.Name
			if c.Has("-p") {
				subject = e.Path()
			}
			return e.Depth >= minDepth && isKind(e) != no && matches(subject) != no && reaches(e) &&
				(len(extensions) == 0 || matchAny(extensions, strings.ToLower(e.Name))) && (!empty || isEmpty(view, e) != no)
		},
	}
	if !c.Has("-u") {
		tree.IgnoreFiles = c.ignoreFiles(".fdignore")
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
