package parse

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// A source is the text as it was given, or text derived from it by edits.
type source struct {
	text   string
	parent *source
	base   int // where in the parent it starts
	edits  []edit
}

// An edit replaces a range of a source.
type edit struct {
	start, end int
	text       string
	at         int // where text is in the derived source
}

// derive returns a range of s with the edits, which are in order, applied.
func (s *source) derive(start, end int, edits []edit) *source {
	if len(edits) == 0 {
		if end-start == len(s.text) {
			return s
		}
		return &source{text: s.text[start:end], parent: s, base: start}
	}
	size := end - start
	for _, e := range edits {
		size += len(e.text) - (e.end - e.start)
	}
	var b strings.Builder
	b.Grow(size)
	from := start
	for i, e := range edits {
		b.WriteString(s.text[from:e.start])
		edits[i].at = b.Len()
		b.WriteString(e.text)
		from = e.end
	}
	b.WriteString(s.text[from:end])
	return &source{text: b.String(), parent: s, base: start, edits: edits}
}

// up returns where in the parent the byte at offset comes from. The first and
// last bytes of an edit's text stand for those of the range that it replaces.
func (s *source) up(offset int) int {
	i := sort.Search(len(s.edits), func(i int) bool { return s.edits[i].at > offset })
	if i == 0 {
		return s.base + offset
	}
	e := s.edits[i-1]
	if offset == e.at && e.text != "" {
		return e.start
	}
	return max(e.start, e.end+offset-e.at-len(e.text))
}

// givenOffset returns where in the text as given the byte at offset comes from.
func (s *source) givenOffset(offset int) int {
	for ; s.parent != nil; s = s.parent {
		offset = s.up(offset)
	}
	return min(offset, len(s.text))
}

// A byte that the grammar would misread is given to it as a private-use rune, which
// it takes for a plain letter. The plane is the one below that of holes.
const (
	firstByteLetter = '\U000F0000'
	byteLetterLead  = 0xF3 // starts its UTF-8
)

func asLetter(b byte) string { return string(firstByteLetter + rune(b)) }

func isLetterForByte(r rune) bool { return firstByteLetter <= r && r <= firstByteLetter+0xFF }

// restoreBytes undoes [asLetter] throughout s.
func restoreBytes(s string) string {
	if strings.IndexByte(s, byteLetterLead) < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for _, r := range s {
		if isLetterForByte(r) {
			out = append(out, byte(r-firstByteLetter))
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// readable makes letters of the bytes that are word characters to the shell but not to the
// grammar, carriage returns and invalid UTF-8, and drops NULs as the shell does.
func readable(text string) *source {
	given := &source{text: text}
	if strings.IndexByte(text, '\r') < 0 && strings.IndexByte(text, 0) < 0 &&
		strings.IndexByte(text, byteLetterLead) < 0 && utf8.ValidString(text) {
		return given
	}
	var edits []edit
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == 0:
			edits = append(edits, edit{start: i, end: i + 1})
		case r == '\r', r == utf8.RuneError && size == 1, isLetterForByte(r):
			edits = append(edits, edit{start: i, end: i + 1, text: asLetter(text[i])})
			size = 1
		}
		i += size
	}
	return given.derive(0, len(text), edits)
}
