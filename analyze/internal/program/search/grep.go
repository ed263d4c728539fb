// Package search knows grep and the programs like it.
package search

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/paths"
)

// MatchOptions are spelled alike by grep and ripgrep.
const MatchOptions = `-n|--line-number -i|--ignore-case -v|--invert-match -l|--files-with-matches -c|--count
	-A|--after-context=text -B|--before-context=text -C|--context=text -o|--only-matching -q|--quiet|--silent
	-e|--regexp=prose:text... -f|--file=read:text... -F|--fixed-strings -w|--word-regexp -x|--line-regexp
	-m|--max-count=text -H|--with-filename -b|--byte-offset `

// Programs look for text in files.
var Programs = []program.Entry{
	{
		Names: "grep|ggrep egrep fgrep rgrep zgrep zegrep zfgrep bzgrep xzgrep zstdgrep", Forms: &grepForms, Style: program.Abbreviated,
		Operands: "prose", Traits: effect.Filters, Run: runGrep, Output: grepOutput,
		Options: `-r|--recursive -E|--extended-regexp ` + MatchOptions + `-R|--dereference-recursive -P|--perl-regexp
			--include=text --exclude=text --exclude-dir=text --exclude-from=read -L|--files-without-match -h|--no-filename
			-Z|--null -z|--null-data -d|--directories=text -D|--devices=text --binary --binary-files=text --label=text
			--color|--colour?=text --group-separator=text --include-dir=text`,
	},
	{
		Names: "rg", Forms: &ripgrepForms, Operands: "prose", Traits: effect.Filters, Run: runRipgrep, Output: ripgrepOutput,
		Options: MatchOptions + `-g|--glob=text --iglob=text -t|--type=text -T|--type-not=text --files:text... -.|--hidden
			-u|--unrestricted -L|--follow -d|--max-depth|--maxdepth=text -S|--smart-case -I|--no-filename -0|--null
			-r|--replace=prose -M|--max-columns=text -j|--threads=text -E|--encoding=text -U|--multiline --type-add=text
			--type-clear=text --ignore-file=read --max-filesize=text --sort=text --sortr=text --color=text --colors=text
			--pre=text --pre-glob=text --engine=text --context-separator=text --path-separator=text
			--field-match-separator=text --field-context-separator=text --dfa-size-limit|--regex-size-limit=text
			--hyperlink-format|--hostname-bin=text -V|-h|--type-list:dry`,
	},
	{
		Names: "ag", Forms: &agForms, Operands: "prose", Traits: effect.Filters, Run: runAg,
		Options: `-u|--unrestricted -U|--skip-vcs-ignores -a|--all-types -t|--all-text -f|--follow -G|--file-search-regex=text
			-g=text:text... --ignore|--ignore-dir=text --depth=text -m|--max-count=text -p|--path-to-ignore=read
			-A|--after?=text -B|--before?=text -C|--context?=text`,
	},
	{
		Names: "ack|ack-grep", Operands: "prose", Traits: effect.Filters, Run: runAck,
		Options: "-f:text... -g=text:text... --match=prose:text... --ignore-dir=text -t|--type=text -m|--max-count=text -A=text -B=text -C=text",
	},
}

func grepRecurses(c *program.Call) bool {
	return c.Has("-r", "-R") || c.ValueText("-d") == "recurse" || c.Program == "rgrep"
}

// picksNames reports whether grep shows only the start of each line, short of any "=".
func picksNames(c *program.Call) bool {
	if !c.Has("-o") || c.Has("-e", "-f") || len(c.Operands) == 0 {
		return false
	}
	pattern := strings.TrimSuffix(strings.ReplaceAll(c.Operands[0].Text, "[^=]", "x"), "=")
	return strings.HasPrefix(pattern, "^") && !strings.ContainsAny(pattern[1:], `.=^|:\`)
}

func runGrep(c *program.Call) {
	if c.Has("-q", "-c", "-l") || picksNames(c) {
		c.HideInput()
	}
	files, recurses := Searched(c), grepRecurses(c)
	if recurses {
		files = c.OrHere(files)
	}
	if len(files) == 0 {
		return
	}
	tree, included := grepTree(c)
	for _, w := range files {
		switch kind := c.Kind(w.Text); {
		case recurses && kind&paths.Dir != 0:
			c.Sweep(effect.Read, w, tree)
		case kind == paths.Dir:
		case c.IsList(w.Text):
			c.Read(w.With(c.FilterList(w.Text, func(e *paths.Entry) bool { return included(e.Name) })))
		case w.Text != "-" && (program.HasHole(w.Text) || included(w.Text[strings.LastIndexByte(w.Text, '/')+1:])):
			c.Read(w)
		}
	}
}

// grepTree returns what a recursive grep reaches, and its test of a file's name:
// the last filter that matches decides, or else the opposite of the first.
func grepTree(c *program.Call) (tree paths.Tree, included func(name string) bool) {
	var filters []pick.NameFilter
	for i := range c.Options {
		switch o := &c.Options[i]; o.Spellings {
		case "--include", "--exclude":
			filters = append(filters, pick.NameFilter{Pattern: o.Value.Text, Include: o.Spellings == "--include"})
		case "--exclude-from":
			for _, pattern := range program.SplitLines(c.Content(o.Value.Text), "\n") {
				filters = append(filters, pick.NameFilter{Pattern: pattern})
			}
		}
	}
	included = func(name string) bool {
		for _, f := range slices.Backward(filters) {
			if pick.Match(f.Pattern, name) || f.Include && program.HasHole(f.Pattern) {
				return f.Include
			}
		}
		return len(filters) == 0 || !filters[0].Include
	}
	excludedDirs := c.Texts("--exclude-dir")
	return paths.Tree{
		Links: c.Has("-R", "-S"),
		Pick:  func(e *paths.Entry) bool { return pick.IsSearchable(e) && included(e.Name) },
		Enter: func(e *paths.Entry) bool {
			name := e.Name
			if e.Depth == 0 {
				name = path.Base(e.Printed())
				if name == "." || name == ".." || strings.HasSuffix(e.Printed(), "/") {
					return true
				}
			}
			return !slices.ContainsFunc(excludedDirs, func(pattern string) bool { return pick.Match(strings.TrimRight(pattern, "/"), name) })
		},
	}, included
}

// GrepSyntax returns the syntax of the patterns of grep, and of git grep.
func GrepSyntax(c *program.Call) regex.Syntax {
	switch {
	case c.Has("-P"):
		return regex.Perl
	case c.Has("-E") || strings.HasSuffix(c.Name, "egrep"):
		return regex.Extended
	case strings.HasSuffix(c.Name, "fgrep"):
		return regex.Fixed
	}
	return regex.Basic
}

func grepOutput(c *program.Call) string {
	if !grepRecurses(c) {
		return New(c, GrepSyntax(c)).output(Searched(c), nil)
	}
	tree, _ := grepTree(c)
	return New(c, GrepSyntax(c)).output(c.OrHere(Searched(c)), &tree)
}
