package analyze

import (
	"slices"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
	"github.com/bulkhead/bulkhead/paths"
)

// A step is about the time and memory of one word.
const (
	maxSteps     = 2_000_000
	commandSteps = 12
	bytesPerStep = 64
	maxDepth     = 200

	// Parsing cannot be interrupted, so it is paid for in advance.
	codeBytesPerStep = 4

	// Past loopSteps, loops stop going through their items one by one.
	loopSteps = maxSteps / 2
	// Past hurrySteps, a script that git tracks is only skimmed.
	hurrySteps = maxSteps / 40
	// The clock is read once in clockSteps.
	clockSteps = 1024
)

// spend counts work, and reports whether the analysis goes on.
func (in *interp) spend(steps int) bool {
	if in.steps += steps; in.steps-in.nextCheck < clockSteps {
		return !in.halted
	}
	in.nextCheck = in.steps
	switch {
	case in.steps > maxSteps:
		in.halt("following it takes more than the budget of 2,000,000 steps")
	case !in.deadline.IsZero() && time.Now().After(in.deadline):
		in.halt("following it takes more than the time limit")
	}
	return !in.halted
}

// hurried reports whether the code in hand is only skimmed: with one value for
// each variable, one pass of each loop and a few calls of each function. A long
// script of the project's own, such as configure, has more combinations than
// any budget allows, and what is unresolved in it passes anyway.
func (in *interp) hurried() bool { return in.steps > hurrySteps && in.inTrackedScript() }

// keep counts text that is built and kept, and returns it unless it is too long.
func (in *interp) keep(s string) string {
	if len(s) > program.MaxText {
		in.tooLong()
	}
	if !in.spend(len(s) / bytesPerStep) {
		return ""
	}
	return s
}

// match matches text against a pattern, and counts the work. Nothing matches once the analysis has stopped.
func (in *interp) match(pattern, s string) bool {
	return in.spend(len(s)/bytesPerStep) && paths.Extended.Match(pattern, s)
}

// descend enters one more level of nesting, and reports whether that is allowed.
// If it is, the caller ascends afterwards.
func (in *interp) descend() bool {
	if in.depth >= maxDepth {
		in.halt("it nests more than 200 levels deep")
	}
	if !in.spend(1) {
		return false
	}
	in.depth++
	return true
}

func (in *interp) ascend() { in.depth-- }

// halt ends the analysis at a limit.
func (in *interp) halt(detail string) {
	if !in.halted {
		in.halted = true
		in.gap(effect.Gap{Kind: effect.TooLarge, Detail: detail, Hint: "split it into smaller commands", Place: in.here()})
	}
}

func (in *interp) tooLong() { in.halt("one value grows past 1 MiB") }

func (in *interp) tooMany(at effect.Place) {
	in.gap(effect.Gap{Kind: effect.TooMany, Detail: program.TooManyValues(), Place: at})
}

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
