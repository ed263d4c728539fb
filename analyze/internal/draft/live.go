package draft

import (
	"cmp"
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// A liveMark says whether a span is inert. The smallest mark over a byte decides.
type liveMark struct {
	effect.Span
	inert bool
}

// live is [effect.Effects.Live]. By it, a pattern over commands does not match a comment or a commit message.
func (e *Effects) live(s *effect.Source) string {
	if e.liveTexts == nil {
		e.liveTexts = e.blankInert()
	}
	if text, ok := e.liveTexts[s]; ok {
		return text
	}
	return s.Text
}

// blankInert returns the live text of every source, at the cost of a pass over all commands.
func (e *Effects) blankInert() map[*effect.Source]string {
	marks := make(map[*effect.Source][]liveMark)
	add := func(p effect.Place, inert bool) {
		for p, ok := unquoted(p), p.Source != nil; ok; p, ok = p.Up() {
			marks[p.Source] = append(marks[p.Source], liveMark{p.Span, inert})
			if p.Source.Parent.Source == nil {
				break
			}
		}
	}
	for _, s := range e.Sources {
		for _, span := range s.Inert {
			add(effect.Place{Source: s, Span: span}, true)
		}
	}
	for _, at := range e.Expansions {
		add(at, false)
	}
	stored := e.storedProse()
	prose := e.proseWords(stored)
	for _, at := range stored {
		add(at, true)
	}
	for _, c := range e.Commands {
		if c.Is(effect.Wraps) {
			continue
		}
		data := c.Is(effect.Prints|effect.Filters) && onlyData(c, prose)
		for i, w := range c.Words {
			add(w.Place, w.Inert || i > 0 && data && c.Is(effect.Prints))
		}
		add(c.Here, c.Is(effect.Consumes) || data && c.Is(effect.Filters))
	}
	live := make(map[*effect.Source]string, len(e.Sources))
	for _, s := range e.Sources {
		live[s] = blank(s.Text, marks[s])
	}
	return live
}

// proseWords returns, by source, the spans of the words that are prose or are
// printed straight to the agent or a file, and of the stored ones, in order.
func (e *Effects) proseWords(stored []effect.Place) map[*effect.Source][]effect.Span {
	prose := make(map[*effect.Source][]effect.Span)
	for _, c := range e.Commands {
		printed := printsData(c)
		for _, w := range c.Words {
			if w.Inert || printed {
				prose[w.Place.Source] = append(prose[w.Place.Source], w.Place.Span)
			}
		}
	}
	for _, at := range stored {
		prose[at.Source] = append(prose[at.Source], at.Span)
	}
	for _, spans := range prose {
		slices.SortFunc(spans, func(a, b effect.Span) int { return cmp.Compare(a.End, b.End) })
	}
	return prose
}

// printsData reports whether c prints its arguments straight to the agent or a file.
func printsData(c *effect.Command) bool { return c.Is(effect.Prints) && onlyData(c, nil) }

// onlyData reports whether c's output ends up shown, stored or used as prose,
// without passing a program that might act on it.
func onlyData(c *effect.Command, prose map[*effect.Source][]effect.Span) bool {
	return !flow.Reaches(c, func(stage *effect.Command) bool {
		if stage.Out == nil {
			return false
		}
		if at := stage.Out.Capture; at.Source != nil {
			spans := prose[at.Source]
			i, _ := slices.BinarySearchFunc(spans, at.End, func(s effect.Span, end int) int { return cmp.Compare(s.End, end) })
			return i == len(spans) || !spans[i].Contains(at.Span)
		}
		return slices.ContainsFunc(stage.Out.Readers, func(r *effect.Command) bool {
			return !r.Is(effect.Filters | effect.Consumes | effect.Prints | effect.Wraps)
		})
	})
}

func blank(text string, marks []liveMark) string {
	// Where one span is both, as in a function that is called twice, live wins.
	slices.SortFunc(marks, func(a, b liveMark) int {
		return cmp.Or(cmp.Compare(b.End-b.Start, a.End-a.Start), cmp.Compare(a.Start, b.Start), compareBool(b.inert, a.inert))
	})
	out := []byte(text)
	for _, m := range slices.Compact(marks) {
		copy(out[m.Start:m.End], text[m.Start:m.End])
		for i := m.Start; m.inert && i < m.End; i++ {
			if out[i] != '\n' {
				out[i] = ascii.Blank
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

// unquoted returns p without its double quotes if it is in nested code, whose
// holder may have a backslash before each.
func unquoted(p effect.Place) effect.Place {
	if raw := p.Raw(); len(raw) > 2 && raw[0] == '"' && raw[len(raw)-1] == '"' && p.Source.Parent.Source != nil {
		p.Span = effect.Span{Start: p.Start + 1, End: p.End - 1}
	}
	return p
}
