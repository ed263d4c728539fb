package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A hiddenValue is text that came from the caller's environment.
type hiddenValue struct{ name, text string }

// Values this short are no secret, and would be found all over other text.
const minHidden = 3

// Hide records that text is, or was made from, the environment variable name.
func (e *Effects) Hide(name, text string) {
	add := func(piece string) {
		if v := (hiddenValue{name, piece}); len(piece) >= minHidden && !slices.Contains(e.hidden, v) {
			e.hidden = append(e.hidden, v)
		}
	}
	add(text)
	// Word splitting and path cleaning change a value before anything shows it.
	for field := range strings.FieldsSeq(text) {
		add(field)
		add(path.Clean(field))
	}
}

// HideDerived hides output too, if it was made from input that holds a hidden value.
func (e *Effects) HideDerived(input, output string) {
	for _, v := range e.hidden {
		if strings.Contains(input, v.text) && !strings.Contains(output, v.text) {
			e.Hide(v.name, strings.TrimSpace(output))
			return
		}
	}
}

// Show returns s as it may be shown: each hole by its label, and each value
// from the environment as $NAME.
func (e *Effects) Show(s string) string {
	if len(e.hidden) > 0 {
		longestFirst := slices.SortedStableFunc(slices.Values(e.hidden), func(a, b hiddenValue) int {
			return cmp.Compare(len(b.text), len(a.text))
		})
		var pairs []string
		for _, v := range longestFirst {
			pairs = append(pairs, v.text, "$"+v.name)
		}
		s = strings.NewReplacer(pairs...).Replace(s)
	}
	return ReplaceHoles(s, func(r rune) string {
		// Nested code can put a hole in a label; it is not looked up again.
		label := ReplaceHoles(e.Hole(r).Label, func(rune) string { return "…" })
		return cmp.Or(label, "…")
	})
}
