package effect

import "strings"

// A Source is a piece of code that the call runs: its own text, the argument
// of bash -c, a script file, inline Python and so on.
type Source struct {
	Text   string
	Parent Place   // the words that hold or name it; zero for the call's own text
	File   string  // the script file that Text is, if it is one
	Origin *Origin // the innermost file or fragment that it belongs to
	Inputs []Input // recorded only if it has an origin

	Inert []Span // comments, and other text that its syntax shows to be data

	sought bool // offset has been worked out
	offset int  // where Text stands within Parent, or -1
}

// A Span is a range of byte offsets.
type Span struct{ Start, End int }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// A Place is a span of one source. The zero Place is nowhere.
type Place struct {
	Source *Source
	Span
}

// Holds reports whether inner lies within p.
func (p Place) Holds(inner Place) bool { return p.Source == inner.Source && p.Contains(inner.Span) }

// Raw returns the text at p, as it was written.
func (p Place) Raw() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Text[p.Start:p.End]
}

// Outer returns the part of the call's own text that p comes from. It is exact
// if that part is p's very text, and not just the words that hold or name it.
func (p Place) Outer() (span Span, exact bool) {
	exact = p.Source != nil
	for p.Source != nil && p.Source.Parent.Source != nil {
		var found bool
		p, found = p.Up()
		exact = exact && found
	}
	return p.Span, exact
}

// maxSearched is the longest holder that is searched for each piece of code in
// it, which takes quadratic time.
const maxSearched = 32 << 10

// Up finds p's text in the source that holds p's source.
func (p Place) Up() (parent Place, found bool) {
	s := p.Source
	parent = s.Parent
	if s.File != "" {
		return parent, false
	}
	holder := parent.Raw()
	if !s.sought {
		s.offset, s.sought = strings.Index(holder, s.Text), true
	}
	at := s.offset + p.Start
	if s.offset < 0 {
		// Quoting has changed the code, but may have left this piece as it was.
		if len(holder) > maxSearched || strings.Count(holder, p.Raw()) != 1 {
			return parent, false
		}
		at = strings.Index(holder, p.Raw())
	}
	parent.Span = Span{parent.Start + at, parent.Start + at + p.End - p.Start}
	return parent, true
}
