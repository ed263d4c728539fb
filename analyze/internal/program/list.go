package program

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/paths"
)

// MaxValues is the most values that one expansion may have.
const MaxValues = 10_000

// TooManyValues is the detail of the gap past [MaxValues].
func TooManyValues() string { return fmt.Sprintf("one expansion has more than %d values", MaxValues) }

// List returns one word that stands for each path in the tree below root, as
// the program prints it. Nothing is walked until a later command needs the names.
func (c *Call) List(root string, follow bool, tree paths.Tree) string {
	if HasHole(c.Path(root)) {
		return root + "/" + c.UnknownContent()
	}
	tree.Root, tree.Name = c.Resolve(root, follow)[0].Path, root
	c.CountTests(&tree, len(c.Options))
	return c.Effects.NewHole(draft.Hole{Label: c.label(), From: c.Command, Dir: c.Dir, Files: &tree, View: c.View})
}

// CountTests makes a tree's tests count as work if they are made of so many
// parts that they are slow, as those of find with a thousand -name are.
func (c *Call) CountTests(tree *paths.Tree, parts int) {
	const partsPerStep, few = 8, 32
	if parts <= few {
		return
	}
	spend := c.Spend
	for _, test := range []*func(*paths.Entry) bool{&tree.Enter, &tree.Pick} {
		if uncounted := *test; uncounted != nil {
			*test = func(e *paths.Entry) bool { return spend(parts/partsPerStep) && uncounted(e) }
		}
	}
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

// HoldsList reports whether a list of files is anywhere in s.
func (w *World) HoldsList(s string) bool {
	_, ok := w.FirstList(s)
	return ok
}

// leadsToMembers reports whether the paths of a list, used here, name the files that were listed.
func (c *Call) leadsToMembers(list draft.Hole) bool {
	switch {
	case list.Spell != nil:
		return false
	case list.Files.Name == "":
		return list.Files.Root == c.Dir
	}
	return path.IsAbs(list.Files.Name) || list.Dir == "" || list.Dir == c.Dir
}

// ChangeList returns a copy of a list, after a change. Each change adds to the cost
// of every member, so after too many the list is no longer known.
func (w *World) ChangeList(hole string, change func(*draft.Hole)) string {
	const mostStages = 64
	list, ok := w.Effects.Files(hole)
	list.Stages++
	if !ok || list.Stages > mostStages {
		return effect.Unknown
	}
	change(&list)
	return w.Effects.NewHole(list)
}

// MapList returns a list that stands for f of text, for each member of the list
// in text. Any other hole in text makes the result unknown.
func (w *World) MapList(text string, f func(string) string) string {
	hole, ok := w.FirstList(text)
	if !ok || HasHole(strings.ReplaceAll(text, hole, "")) {
		return effect.Unknown
	}
	return w.ChangeList(hole, func(list *draft.Hole) {
		before := *list
		list.Spell = func(path string) string { return f(strings.ReplaceAll(text, hole, Spell(before, path))) }
	})
}

// Spell returns the text that a list stands for, for one of its paths.
func Spell(list draft.Hole, path string) string {
	if list.Spell == nil {
		return path
	}
	return list.Spell(path)
}

// Members returns the paths that a list stands for, unless there are more than
// limit, or it would take too long to tell.
func (w *World) Members(hole string, limit int) (members []string, ok bool) {
	list, _ := w.Effects.Files(hole)
	if list.Files.Confirm != nil {
		const mostOpened = 1000
		candidates, tree := list, *list.Files
		candidates.Files, tree.Confirm = &tree, nil
		if _, few := listed(candidates, max(limit, mostOpened), w.mayList); !few {
			return nil, false
		}
	}
	members, ok = listed(list, limit, w.mayList)
	for i := range members {
		members[i] = Spell(list, members[i])
	}
	return members, ok
}

// mayList reports whether one more directory may be read to spell a list out. A
// script may search the whole disk where a variable is empty, and a list that is
// not spelled out still stands for its files.
func (w *World) mayList() bool {
	const mostInScripts = 2000
	if n := len(w.Effects.Commands); n == 0 || w.Effects.Commands[n-1].Place.Origin() == nil {
		return true
	}
	w.listedDirs++
	return w.listedDirs <= mostInScripts
}

// listed walks a list's tree, and gives up past limit paths, or at a directory that it may not enter.
func listed(list draft.Hole, limit int, mayEnter func() bool) (printed []string, ok bool) {
	ok = true
	list.View.Walk(list.Files, paths.Search{
		Skip: func(*paths.Entry) bool {
			ok = ok && (mayEnter == nil || mayEnter())
			return !ok
		},
		Found: func(e *paths.Entry) bool {
			if !e.Followed {
				printed = append(printed, e.Printed())
			}
			ok = ok && len(printed) <= limit
			return ok
		},
	})
	return printed, ok
}

// ExpandLists spells out the lists in words: it returns them once for each member,
// the same member wherever a list is used twice. Words with no list come back as they are.
func (c *Call) ExpandLists(words []Word) [][]Word {
	cases := [][]Word{words}
	for i := range words {
		for len(cases) > 0 {
			hole, ok := c.FirstList(cases[0][i].Text)
			if !ok {
				break
			}
			list, _ := c.Effects.Files(hole)
			printed, ok := listed(list, MaxValues/len(cases), nil)
			if !ok {
				c.Gap(effect.TooMany, words[i], TooManyValues())
				return nil
			}
			cases = c.substitute(cases, list.Files, printed)
		}
	}
	return cases
}

// substitute returns each case once for each printed path, with that in place of the lists of files.
func (w *World) substitute(cases [][]Word, files *paths.Tree, printed []string) [][]Word {
	var out [][]Word
	for _, words := range cases {
		for _, path := range printed {
			filled := slices.Clone(words)
			for i, word := range words {
				for _, r := range word.Text {
					if list := w.Effects.Hole(r); list.Files == files {
						filled[i].Text = strings.Replace(filled[i].Text, string(r), Spell(list, path), 1)
					}
				}
			}
			out = append(out, filled)
		}
	}
	return out
}

// IsList reports whether s is a list of files, and nothing more.
func (w *World) IsList(s string) bool {
	_, ok := w.Effects.Files(s)
	return ok
}

// FilterList returns the members of a list that pass a further test.
func (w *World) FilterList(hole string, keep func(*paths.Entry) bool) string {
	return w.ChangeList(hole, func(list *draft.Hole) {
		tree := *list.Files
		tree.Pick = pick.Both(tree.Pick, keep)
		list.Files, list.Whole = &tree, false
	})
}

// AsWhole marks a list as all of its tree, if its root is or may become a directory.
func (c *Call) AsWhole(hole string) string {
	if list, ok := c.Effects.Files(hole); !ok || c.LinkKind(list.Files.Root)&(paths.Dir|paths.Missing) == 0 {
		return hole
	}
	return c.ChangeList(hole, func(list *draft.Hole) { list.Whole = true })
}

// MapText applies f to known text, or in time to each member of a list.
func (c *Call) MapText(text string, f func(string) string) string {
	if effect.IsKnown(text) {
		return f(text)
	}
	return c.MapList(text, f)
}

// MapName is like [Call.MapText], for an f that copes with holes other than lists.
func (c *Call) MapName(text string, f func(string) string) string {
	if c.HoldsList(text) {
		return c.MapList(text, f)
	}
	return f(text)
}
