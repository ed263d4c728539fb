package effect

import (
	"cmp"
	"slices"
)

// Blank replaces each byte of inert text in [Effects.LiveText]. It is no word
// character and no space, so a pattern neither finds words in it nor joins
// those on either side.
const Blank = '\x1a'

// A mark says whether a span is inert. The smallest mark over a byte decides.
type mark struct {
	Span
	inert bool
}

// LiveText returns the text of every source with what is proven inert blanked
// out: comments, prose, search patterns, and data that is compared, printed or
// written to a file. Offsets are kept. It costs a pass over all commands.
func (e *Effects) LiveText() map[*Source]string {
	marks := make(map[*Source][]mark)
	add := func(p Place, inert bool) {
		for p, ok := p.unquoted(), p.Source != nil; ok; p, ok = p.up() {
			marks[p.Source] = append(marks[p.Source], mark{p.Span, inert})
			if p.Source.Parent.Source == nil {
				break
			}
		}
	}
	for _, s := range e.Sources {
		for _, span := range s.Inert {
			add(Place{s, span}, true)
		}
		for _, span := range s.Expansions {
			add(Place{s, span}, false)
		}
	}
	kept := e.keptProse()
	prose := e.proseWords(kept)
	for _, at := range kept {
		add(at, true)
	}
	for _, c := range e.Commands {
		if c.Is(Wraps) {
			continue
		}
		data := c.Is(Prints|Filters) && c.onlyData(prose)
		for i, w := range c.Words {
			add(w.Place, w.Inert || i > 0 && data && c.Is(Prints))
		}
		add(c.Here, c.Is(Consumes) || data && c.Is(Filters))
	}
	live := make(map[*Source]string, len(e.Sources))
	for _, s := range e.Sources {
		live[s] = blank(s.Text, marks[s])
	}
	return live
}

// proseWords returns, by source, the spans of the words that are prose or are
// printed straight to the agent or a file, and of the kept ones, in order.
func (e *Effects) proseWords(kept []Place) map[*Source][]Span {
	prose := make(map[*Source][]Span)
	for _, c := range e.Commands {
		printed := c.printsData()
		for _, w := range c.Words {
			if w.Inert || printed {
				prose[w.Place.Source] = append(prose[w.Place.Source], w.Place.Span)
			}
		}
	}
	for _, at := range kept {
		prose[at.Source] = append(prose[at.Source], at.Span)
	}
	for _, spans := range prose {
		slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.End, b.End) })
	}
	return prose
}

// printsData reports whether c prints its arguments straight to the agent or a file.
func (c *Command) printsData() bool { return c.Is(Prints) && c.onlyData(nil) }

// onlyData reports whether c's output ends up shown, stored or used as prose,
// without passing a program that might act on it.
func (c *Command) onlyData(prose map[*Source][]Span) bool {
	return !c.flows(func(stage *Command) bool {
		if stage.Out == nil {
			return false
		}
		if at := stage.Out.Capture; at.Source != nil {
			spans := prose[at.Source]
			i, _ := slices.BinarySearchFunc(spans, at.End, func(s Span, end int) int { return cmp.Compare(s.End, end) })
			return i == len(spans) || !spans[i].Contains(at.Span)
		}
		return slices.ContainsFunc(stage.Out.Readers, func(r *Command) bool { return !r.Is(Filters | Consumes | Prints | Wraps) })
	})
}

func blank(text string, marks []mark) string {
	// Where one span is both, as in a function that is called twice, live wins.
	slices.SortFunc(marks, func(a, b mark) int {
		return cmp.Or(cmp.Compare(b.End-b.Start, a.End-a.Start), cmp.Compare(a.Start, b.Start), compareBool(b.inert, a.inert))
	})
	out := []byte(text)
	for _, m := range slices.Compact(marks) {
		copy(out[m.Start:m.End], text[m.Start:m.End])
		for i := m.Start; m.inert && i < m.End; i++ {
			if out[i] != '\n' {
				out[i] = Blank
			}
		}
	}
	return string(out)
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
