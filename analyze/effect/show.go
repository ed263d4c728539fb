package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A hiddenValue is text that came from the caller's environment.
type hiddenValue struct {
	name, text string
	derived    bool // it was worked out from the variable, and is no part of it
}

const (
	// A shorter value would be found all over other text, so it is sought only as a word.
	minHidden = 3
	// A longer word is not searched for short values.
	longestWord = 64
	// A word that has this many letters in a row in common with a value is taken for a piece of it.
	minShared = 6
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

// A mask takes hidden values out of text. Bash has more ways to cut and respell
// a value than are worth following, so it also knows pieces by their letters.
type mask struct {
	whole  *strings.Replacer
	runs   map[string]string // the variable that each run of letters is in, in lower case
	short  map[string]string // likewise for the letters of each short value
	public map[string]bool   // words that tell nothing new
}

func newMask(hidden, short []hiddenValue, public []string) *mask {
	m := &mask{runs: make(map[string]string), short: make(map[string]string), public: make(map[string]bool)}
	longestFirst := slices.SortedStableFunc(slices.Values(hidden), func(a, b hiddenValue) int {
		return cmp.Compare(len(b.text), len(a.text))
	})
	var pairs []string
	for _, v := range longestFirst {
		pairs, public = append(pairs, v.text, "$"+v.name), append(public, v.name)
		if v.derived || v.name == "PATH" { // whose words are in any script or file name
			continue
		}
		for lower := strings.ToLower(v.text); len(lower) >= minShared; lower = lower[1:] {
			m.runs[lower[:minShared]] = v.name
		}
	}
	for _, v := range short {
		m.short[strings.ToLower(strings.TrimFunc(v.text, endsWord))], public = v.name, append(public, v.name)
	}
	m.whole = strings.NewReplacer(pairs...)
	for _, text := range public {
		for word := range strings.FieldsFuncSeq(text, endsWord) {
			m.public[word] = true
		}
	}
	return m
}

func (m *mask) apply(s string) string {
	s = m.whole.Replace(s)
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(s, endsWord) {
		before, after, _ := strings.Cut(s, word)
		b.WriteString(before)
		b.WriteString(m.word(word))
		s = after
	}
	return b.String() + s
}

func (m *mask) word(word string) string {
	if m.public[word] {
		return word
	}
	for lower := strings.ToLower(word); len(lower) >= minShared; lower = lower[1:] {
		if name, ok := m.runs[lower[:minShared]]; ok {
			return "$" + name
		}
	}
	// A short value is the whole word, or stands between words of the call, as in v${N}beta.
	isPublic := func(s string) bool { return s == "" || m.public[s] }
	for start := 0; start < len(word) && len(word) <= longestWord; start++ {
		for end := start + 1; end <= len(word) && end-start < minHidden; end++ {
			if name, ok := m.short[strings.ToLower(word[start:end])]; ok && isPublic(word[:start]) && isPublic(word[end:]) {
				return word[:start] + "$" + name + word[end:]
			}
		}
	}
	return word
}

func endsWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
