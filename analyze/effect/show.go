package effect

import (
	"cmp"
	"path"
	"strings"
)

// A hiddenValue is text that came from the caller's environment.
type hiddenValue struct {
	name, text string
	derived    bool // it was worked out from the variable, and is no part of it
}

const (
	// A shorter value would be found all over other text, so it is sought only as a word.
	minHidden = 3
	// Past this many values, any input is taken to hold one, which keeps the work linear.
	maxSought = 128
	// Past this many, derived text is a file's content or the like, and is hidden only as a whole.
	maxPieces = 10_000
)

// Hide records that text is the value of the environment variable name.
func (e *Effects) Hide(name, text string) { e.hide(hiddenValue{name: name, text: text}) }

func (e *Effects) hide(v hiddenValue) {
	e.hidePiece(v, v.text)
	// Word splitting and path cleaning change a value before anything shows it.
	for field := range strings.FieldsSeq(v.text) {
		if v.derived && len(e.hidden) > maxPieces {
			return
		}
		e.hidePiece(v, field)
		e.hidePiece(v, path.Clean(field))
	}
}

func (e *Effects) hidePiece(of hiddenValue, piece string) {
	if e.isHidden[piece] || strings.TrimFunc(piece, IsHole) == "" {
		return
	}
	if e.isHidden == nil {
		e.isHidden = make(map[string]bool)
	}
	e.isHidden[piece], e.mask = true, nil
	if of.text = piece; len(piece) < minHidden {
		e.short = append(e.short, of)
	} else {
		e.hidden = append(e.hidden, of)
	}
}

// HideDerived hides output too, if it was made from input that holds a hidden value.
func (e *Effects) HideDerived(input, output string) {
	if len(e.hidden) == 0 {
		return
	}
	input = e.Force(input)
	for i, v := range e.hidden {
		if i == maxSought || strings.Contains(input, v.text) && !strings.Contains(output, v.text) {
			e.hide(hiddenValue{v.name, strings.TrimSpace(output), true})
			return
		}
	}
}

// Show returns s as it may be shown: each hole by its label, and each value
// from the environment, or piece of one, as $NAME.
func (e *Effects) Show(s string) string {
	if len(e.isHidden) > 0 {
		if e.mask == nil {
			e.mask = newMask(e.hidden, e.short, e.Public[:])
		}
		s = e.mask.apply(s)
	}
	return ReplaceHoles(s, func(r rune) string {
		// Nested code can put a hole in a label; it is not looked up again.
		label := ReplaceHoles(e.Hole(r).Label, func(rune) string { return "…" })
		return cmp.Or(label, "…")
	})
}
