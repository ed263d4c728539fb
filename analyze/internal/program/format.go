package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/paths"
)

// Format records that a formatter may rewrite what w names: a file, the source
// files in a directory or below a Go pattern such as ./..., or those that a
// quoted wildcard matches.
func (c *Call) Format(w Word) {
	var tree paths.Tree
	switch dir := strings.TrimSuffix(w.Text, "/..."); {
	case HasHole(w.Text):
		c.Alter(w, effect.Edit)
		return
	case c.Kind(dir) == paths.Dir:
		w.Text = dir
	case strings.ContainsAny(w.Text, "*?{") && c.Kind(w.Text) == paths.Missing:
		w.Text, tree = pick.GlobTree(w.Text, true)
	default:
		c.Alter(w, effect.Edit)
		return
	}
	c.Record(effect.Access{Op: effect.Write, Word: w, Change: effect.Edit, Tree: sourceFiles(tree), Bounded: true}, true)
}

// FormatsHere is the Run of a formatter that finds its own files in the current directory.
func FormatsHere(c *Call) {
	// The flag may be meant for the tool behind it, as in cargo fmt -- --check.
	if !slices.ContainsFunc(c.Words, func(w Word) bool { return HasField("--check --verify-no-changes --diff", w.Text) }) {
		c.Format(Word{Text: ".", Place: c.Place})
	}
}

// FixesHere is like [FormatsHere], for a linter that changes files only with --fix.
func FixesHere(c *Call) {
	if c.Has("--fix") {
		FormatsHere(c)
	}
}
