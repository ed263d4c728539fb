package program

import (
	"path"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/paths"
)

// ExpandShortLists is [Call.ExpandLists], but leaves the words as they are if the first holds a long list.
func (c *Call) ExpandShortLists(words ...Word) [][]Word {
	if c.holdsLongList(words[0].Text) {
		return [][]Word{words}
	}
	return c.ExpandLists(words)
}

// holdsLongList reports whether the first list in s has too many members to spell out.
func (w *World) holdsLongList(s string) bool {
	hole, ok := w.FirstList(s)
	if !ok {
		return false
	}
	list, _ := w.Effects.Files(hole)
	_, few := listed(list, MaxValues, w.mayList)
	return !few
}

// recordLongList notes one access for all the names that a word makes of a long
// list, as "out/$(basename "$f")" does. They are worked out one at a time, when
// the access is judged. It reports false if the word has two different lists.
func (c *Call) recordLongList(a effect.Access, follow bool) bool {
	hole, _ := c.FirstList(a.Word.Text)
	list, _ := c.Effects.Files(hole)
	at, word := Call{World: c.World, Command: &effect.Command{Dir: c.Dir}}, [][]Word{{a.Word}}
	spell := func(printed string) string { return at.substitute(word, list.Files, []string{printed})[0][0].Text }
	if c.HoldsList(spell("x")) || HasHole(c.Dir) {
		return false
	}
	tree := paths.Tree{Enter: pick.Never}
	if a.Tree != nil {
		tree = *a.Tree
	}
	tree.Root, tree.Deref = c.Realpath(path.Dir(effect.KnownPrefix(a.Word.Text)+"x")), follow
	tree.Paths = func(yield func(string) bool) {
		list.View.Walk(list.Files, paths.Search{Found: func(e *paths.Entry) bool {
			return e.Followed || yield(at.Path(spell(e.Printed())))
		}})
	}
	a.Target, a.Tree, a.View, a.Lister = paths.Target{Path: tree.Root, Kind: paths.Dir}, &tree, c.View, list.From
	c.Effects.Accesses = append(c.Effects.Accesses, a)
	return true
}
