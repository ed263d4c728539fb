package analyze

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// gap records what could not be worked out, once for all replays.
func (in *interp) gap(g effect.Gap) {
	const recent = 8
	gaps := in.fx.Gaps
	if !slices.ContainsFunc(gaps[max(0, len(gaps)-recent):], func(seen effect.Gap) bool {
		return seen.Kind == g.Kind && seen.Place == g.Place && len(g.From) == 0
	}) {
		in.fx.Gaps = append(in.fx.Gaps, g)
	}
}

// here returns the place of the command in hand, as near as it is known.
func (in *interp) here() effect.Place {
	if n := len(in.fx.Commands); n > 0 {
		return in.fx.Commands[n-1].Place
	}
	return effect.Place{Source: in.source}
}

// place returns where a node stands in the current source.
func (in *interp) place(n syntax.Node) effect.Place { return in.between(n.Pos(), n.End()) }

// between clamps, because the parser's offsets are inexact in nested backticks.
func (in *interp) between(from, to syntax.Pos) effect.Place {
	end := min(int(to.Offset()), len(in.source.Text))
	return effect.Place{Source: in.source, Span: effect.Span{Start: min(int(from.Offset()), end), End: end}}
}

// markLive notes an expansion, which may run even within prose.
func (in *interp) markLive(n syntax.Node) {
	in.fx.Expansions = append(in.fx.Expansions, in.place(n))
}

// markInert notes words that are only compared.
func (in *interp) markInert(words ...syntax.Node) {
	for _, w := range words {
		in.source.Inert = append(in.source.Inert, in.place(w).Span)
	}
}
