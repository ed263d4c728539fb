package analyze

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// Expansion never handles a set of values. Where there are several it chooses
// one, and the command is replayed until every combination has had its turn.
// A variable keeps its chosen value for the rest of the replay, so that
// mv "$f" "$f.bak" never mixes two files.

// choices is the combination that the current replay follows.
type choices struct {
	taken   []choice
	made    int // how many of those this replay has used
	product int // how many combinations those allow
	column  int // if not 0, the replay takes this alternative of every choice, counting from 1
	widest  int // the most alternatives of one choice

	assumed  assumption
	onlyText bool // the words are only text, so a flood of combinations may be left unknown
	guesses  int  // how many had been used when the replay began
}

// A choice is the alternative that a replay takes, of so many.
type choice struct{ index, count int }

// An assumption is what a replay takes variables that are set nowhere to hold.
// All go together, so that any number of them costs one more replay.
type assumption uint8

const (
	undecided assumption = iota
	anything
	nothing
)

// maxTextReplays bounds the replays of a command whose words are only text.
const maxTextReplays = 64

// each runs a command once for every combination of the choices that it makes.
// A script may have more of those than any budget allows. There, past a few,
// each alternative still gets a replay, but not with each of the others.
func (in *interp) each(run func() outcome) outcome {
	start, outer := in.state, in.choices
	result, widest := outcome{nowhere, nowhere}, 0
	replay := func(taken []choice, column int) {
		in.state, in.choices = start, choices{taken: taken, product: 1, column: column, assumed: outer.assumed, guesses: in.guesses}
		if column > 0 || in.skimming() {
			in.guess()
		}
		result, widest = in.joinOutcomes(result, run()), max(widest, in.choices.widest)
	}
	replay(nil, 0)
	taken := advance(in.choices.taken)
	for n := 1; len(taken) > 0 && !in.halted && n < in.mostReplays(); n++ {
		replay(taken, 0)
		taken = advance(in.choices.taken)
	}
	for column := 2; len(taken) > 0 && column <= widest && !in.halted && !in.skimming(); column++ {
		replay(nil, column)
	}
	if len(taken) > 0 {
		result = result.changed(func(s state) state { return in.doubt(s, start) })
	}
	in.choices = outer
	return result
}

// advance returns the next combination, or none after the last.
func advance(taken []choice) []choice {
	for len(taken) > 0 {
		last := &taken[len(taken)-1]
		last.index++
		if last.index < last.count {
			break
		}
		taken = taken[:len(taken)-1]
	}
	return taken
}

// choose returns which of count alternatives this replay follows. It reports
// false if there are too many, and the caller must then assume anything.
func (in *interp) choose(count int) (index int, ok bool) {
	c := &in.choices
	switch {
	case count == 1, in.skimming():
		return 0, true
	case c.column > 0:
		c.widest = max(c.widest, count)
		return (c.column - 1) % count, true
	case c.onlyText && c.product > 1 && c.product*count > maxTextReplays:
		return 0, false
	case c.product*count > program.MaxValues && !in.inScript():
		in.tooMany(in.here())
		return 0, false
	}
	if c.made == len(c.taken) {
		c.taken = append(c.taken, choice{0, count})
	}
	c.made++
	c.product, c.widest = min(c.product*count, program.MaxValues), max(c.widest, count)
	// A replay can see more of the disk than the one before, and so other counts.
	return min(c.taken[c.made-1].index, count-1), true
}

// chooseText returns one of the texts, or a hole.
func (in *interp) chooseText(texts []string) string {
	if i, ok := in.choose(len(texts)); ok {
		return texts[i]
	}
	return effect.Unknown
}

// chooseBool returns false in one replay and true in another.
func (in *interp) chooseBool() bool {
	i, _ := in.choose(2)
	return i == 1
}

// withFallback returns a hole that may be anything, but is fallback if no
// variable is set beyond the known ones.
func (in *interp) withFallback(label, fallback string) string {
	hole := in.fx.NewHole(draft.Hole{Label: label})
	if in.fallbacks == nil {
		in.fallbacks = make(map[rune]string)
	}
	if hole != effect.Unknown {
		in.fallbacks[[]rune(hole)[0]] = fallback
	}
	return hole
}

func (in *interp) hasFallback(r rune) bool {
	_, ok := in.fallbacks[r]
	return ok
}

// underAssumption returns s under this replay's assumption.
func (in *interp) underAssumption(s string) string {
	if effect.IsKnown(s) || !strings.ContainsFunc(s, in.hasFallback) {
		return s
	}
	if in.choices.assumed == undecided {
		in.choices.assumed = anything
		if in.chooseBool() {
			in.choices.assumed = nothing
		}
	}
	if in.choices.assumed == anything {
		return s
	}
	return in.fallBack(s)
}

// fallBack returns s as it is if no variable is set beyond the known ones.
func (in *interp) fallBack(s string) string {
	return draft.ReplaceHoles(s, func(r rune) string {
		if fallback, ok := in.fallbacks[r]; ok {
			return fallback
		}
		return string(r)
	})
}
