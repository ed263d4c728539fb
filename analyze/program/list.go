package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// MaxValues is the most values that one expansion may have.
const MaxValues = 10_000

// TooManyValues is the detail of the gap past [MaxValues].
func TooManyValues() string { return fmt.Sprintf("one expansion has more than %d values", MaxValues) }

// List returns one word that stands for each path in the tree below root, as
// the program prints it. Nothing is walked until a later command needs the names.
func (c *Call) List(root string, follow bool, tree paths.Tree) string {
	if !effect.IsKnown(c.Path(root)) {
		return root + "/" + c.Product()
	}
	tree.Root, tree.Name = c.Resolve(root, follow)[0].Path, root
	return c.Effects.NewHole(effect.Hole{Label: "$(" + c.Name + " …)", From: c.Command, Files: &tree, View: c.View})
}

// FirstList returns the first hole in s that stands for a list of files.
func (w *World) FirstList(s string) (hole string, ok bool) {
	if effect.IsKnown(s) {
		return "", false
	}
	for _, r := range s {
		if effect.IsHole(r) && w.Effects.Hole(r).Files != nil {
			return string(r), true
		}
	}
	return "", false
}

func (w *World) holdsList(s string) bool {
	_, ok := w.FirstList(s)
	return ok
}

// Members returns the paths that a list stands for, unless there are more than limit.
func (w *World) Members(hole string, limit int) (members []string, ok bool) {
	list, _ := w.Effects.Files(hole)
	list.View.Walk(list.Files, paths.Search{Found: func(e *paths.Entry) bool {
		members = append(members, e.Printed())
		return len(members) <= limit
	}})
	return members, len(members) <= limit
}

// Cases spells out the lists in words: it returns them once for each member,
// the same member wherever a list is used twice. Words with no list come back as they are.
func (c *Call) Cases(words []Word) [][]Word {
	cases := [][]Word{words}
	for i := range words {
		for len(cases) > 0 {
			hole, ok := c.FirstList(cases[0][i].Text)
			if !ok {
				break
			}
			members, ok := c.Members(hole, MaxValues/len(cases))
			if !ok {
				c.Gap(effect.TooMany, words[i], TooManyValues())
				return nil
			}
			cases = substitute(cases, hole, members)
		}
	}
	return cases
}

func substitute(cases [][]Word, hole string, members []string) [][]Word {
	var out [][]Word
	for _, words := range cases {
		for _, member := range members {
			filled := slices.Clone(words)
			for i := range filled {
				filled[i].Text = strings.ReplaceAll(filled[i].Text, hole, member)
			}
			out = append(out, filled)
		}
	}
	return out
}
