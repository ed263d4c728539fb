package search

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/paths"
)

// A Search is what grep or ripgrep looks for.
type Search struct {
	*program.Call
	Regex func() *regexp.Regexp // nil if it is not known
}

// New returns the search for the command's patterns, which are in the syntax unless -F is given.
func New(c *program.Call, syntax regex.Syntax) Search {
	if c.Has("-F") {
		syntax = regex.Fixed
	}
	return Search{c, sync.OnceValue(func() *regexp.Regexp {
		patterns := c.Patterns("--regexp", "--file")
		if len(patterns) == 0 && len(c.Operands) > 0 {
			patterns = strings.Split(c.Operands[0].Text, "\n")
		}
		for i, p := range patterns {
			patterns[i] = "(?:" + syntax.Translate(p) + ")"
		}
		pattern := strings.Join(patterns, "|")
		fold := c.Has("-i") || c.Has("--smart-case") && pattern == strings.ToLower(pattern)
		switch {
		case c.Has("-x"):
			pattern = "^(?:" + pattern + ")$"
		case c.Has("-w") && !c.Has("-o"):
			pattern = `(?:^|\W)(?:` + pattern + `)(?:\W|$)`
		}
		return regex.Compile(pattern, fold)
	})}
}

// keeps reports whether the line may be selected.
func (s Search) keeps(line string) bool {
	return s.Regex() == nil || program.HasHole(line) || s.Regex().MatchString(line) != s.Has("-v")
}

// Lists reports whether -l, or its opposite, may print the file at the absolute path.
func (s Search) Lists(file string) bool {
	texts, err := s.View.ReadFile(file, program.MaxText)
	return err != nil || s.Regex() == nil || s.Has("--multiline") || slices.ContainsFunc(texts, func(text string) bool {
		text = s.Effects.Force(text)
		return program.HasHole(text) || slices.ContainsFunc(program.SplitLines(text, "\n"), s.keeps) != s.Has("--files-without-match")
	})
}

// output returns what the search prints. With no tree, it stays out of directories.
func (s Search) output(files []effect.Word, tree *paths.Tree) string {
	switch {
	case s.Has("-q"):
		return ""
	case len(files) > 0 && s.Has("-l", "--files-without-match", "--files"):
		return s.fileNames(files, tree)
	case s.Has("-l", "-c", "-n", "-b", "-H", "--replace", "--json"), len(files) > 1 && !s.Has("--no-filename"):
		return effect.Unknown
	}
	return s.Lines(s.Contents(files))
}

// Lines returns what the search selects from text.
func (s Search) Lines(text string) string {
	var out []string
	for _, line := range program.SplitLines(text, s.LineEnd()) {
		hole, isList := s.FirstList(line)
		switch {
		case s.Has("-A", "-B", "-C"):
			out = append(out, line)
		case s.Has("-o") && (s.Regex() == nil || program.HasHole(line)):
			out = append(out, effect.Unknown)
		case s.Has("-o"):
			out = append(out, s.Regex().FindAllString(line, -1)...)
		case isList:
			list, _ := s.Effects.Files(hole)
			out = append(out, strings.ReplaceAll(line, hole, s.FilterList(hole, func(e *paths.Entry) bool {
				return s.keeps(strings.ReplaceAll(line, hole, program.Spell(list, e.Printed())))
			})))
		case s.keeps(line):
			out = append(out, line)
		}
	}
	return program.JoinLines(out, s.LineEnd())
}

// fileNames returns the files that the search names. Those in a tree are opened only if a rule cares.
func (s Search) fileNames(files []effect.Word, tree *paths.Tree) string {
	confirm := func(list *draft.Hole) {
		narrowed := *list.Files
		if !s.Has("--files") {
			narrowed.Confirm = pick.Both(narrowed.Confirm, func(e *paths.Entry) bool { return s.Lists(e.Path()) })
		}
		list.Files, list.Whole = &narrowed, false
	}
	var out []string
	for _, w := range files {
		switch kind := s.Kind(w.Text); {
		case s.IsList(w.Text):
			out = append(out, s.ChangeList(s.FilterList(w.Text, pick.NotDir), confirm))
		case program.HasHole(s.Path(w.Text)):
			out = append(out, w.Text)
		case kind != paths.File && tree != nil:
			root := w.Text
			if len(Searched(s.Call)) == 0 {
				root = "" // no ./ is printed
			}
			out = append(out, s.ChangeList(s.List(root, true, *tree), confirm))
		case kind != paths.Dir && (s.Has("--files") || s.Lists(s.Path(w.Text))):
			out = append(out, w.Text)
		}
	}
	return program.JoinLines(out, program.Terminator(s.Has("--null")))
}

// Searched returns the operands that follow the pattern.
func Searched(c *program.Call) []effect.Word {
	return c.OperandsAfterFirst(c.Has("--regexp", "--file", "--files"))
}
