package program

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A search is what grep or ripgrep looks for.
type search struct {
	*Call
	regex func() *regexp.Regexp // nil if it is not known
}

func (c *Call) newSearch(syntax regexSyntax) search {
	if c.Has("-F") {
		syntax = fixedString
	}
	return search{c, sync.OnceValue(func() *regexp.Regexp {
		patterns := c.patterns("--regexp", "--file")
		if len(patterns) == 0 && len(c.Operands) > 0 {
			patterns = strings.Split(c.Operands[0].Text, "\n")
		}
		for i, p := range patterns {
			patterns[i] = "(?:" + syntax.translate(p) + ")"
		}
		pattern := strings.Join(patterns, "|")
		fold := c.Has("-i") || c.Has("--smart-case") && pattern == strings.ToLower(pattern)
		switch {
		case c.Has("-x"):
			pattern = "^(?:" + pattern + ")$"
		case c.Has("-w") && !c.Has("-o"):
			pattern = `(?:^|\W)(?:` + pattern + `)(?:\W|$)`
		}
		return compileRegex(pattern, fold)
	})}
}

// keeps reports whether the line may be selected.
func (s search) keeps(line string) bool {
	return s.regex() == nil || hasHole(line) || s.regex().MatchString(line) != s.Has("-v")
}

// names reports whether -l, or its opposite, may print the file at the absolute path.
func (s search) names(file string) bool {
	texts, err := s.View.ReadFile(file, MaxText)
	return err != nil || s.regex() == nil || s.Has("--multiline") || slices.ContainsFunc(texts, func(text string) bool {
		text = s.Effects.Force(text)
		return hasHole(text) || slices.ContainsFunc(splitLines(text, "\n"), s.keeps) != s.Has("--files-without-match")
	})
}

// output returns what the search prints. With no tree, it stays out of directories.
func (s search) output(files []Word, tree *paths.Tree) string {
	switch {
	case s.Has("-q"):
		return ""
	case len(files) > 0 && s.Has("-l", "--files-without-match", "--files"):
		return s.fileNames(files, tree)
	case s.Has("-l", "-c", "-n", "-b", "-H", "--replace", "--json"), len(files) > 1 && !s.Has("--no-filename"):
		return effect.Unknown
	}
	return s.lines(s.contents(files))
}

// lines returns what the search selects from text.
func (s search) lines(text string) string {
	var out []string
	for _, line := range splitLines(text, s.lineEnd()) {
		hole, isList := s.FirstList(line)
		switch {
		case s.Has("-A", "-B", "-C"):
			out = append(out, line)
		case s.Has("-o") && (s.regex() == nil || hasHole(line)):
			out = append(out, effect.Unknown)
		case s.Has("-o"):
			out = append(out, s.regex().FindAllString(line, -1)...)
		case isList:
			list, _ := s.Effects.Files(hole)
			out = append(out, strings.ReplaceAll(line, hole, s.narrow(hole, func(e *paths.Entry) bool {
				return s.keeps(strings.ReplaceAll(line, hole, spell(list, e.Printed())))
			})))
		case s.keeps(line):
			out = append(out, line)
		}
	}
	return joinLines(out, s.lineEnd())
}

// fileNames returns the files that the search names. Those in a tree are opened only if a rule cares.
func (s search) fileNames(files []Word, tree *paths.Tree) string {
	confirm := func(list *effect.Hole) {
		narrowed := *list.Files
		if !s.Has("--files") {
			narrowed.Confirm = both(narrowed.Confirm, func(e *paths.Entry) bool { return s.names(e.Path()) })
		}
		list.Files, list.Whole = &narrowed, false
	}
	var out []string
	for _, w := range files {
		switch kind := s.Kind(w.Text); {
		case s.isList(w.Text):
			out = append(out, s.derive(s.narrow(w.Text, notDir), confirm))
		case hasHole(s.Path(w.Text)):
			out = append(out, w.Text)
		case kind != paths.File && tree != nil:
			root := w.Text
			if len(s.searched()) == 0 {
				root = "" // no ./ is printed
			}
			out = append(out, s.derive(s.List(root, true, *tree), confirm))
		case kind != paths.Dir && (s.Has("--files") || s.names(s.Path(w.Text))):
			out = append(out, w.Text)
		}
	}
	return joinLines(out, terminator(s.Has("--null")))
}
