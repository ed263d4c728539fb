package draft

import (
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A Hole stands for text that is not known, or not worked out yet.
// In a string it is one rune, which indexes the table of holes.
type Hole struct {
	Label string          // how to show it, such as "$name"
	From  *effect.Command // the command whose output it is

	// Text, if set, works the text out. It is called only when something
	// depends on the answer, because most output is never looked at.
	Text func() string

	// Files, if set, makes the hole stand for each path that the tree yields.
	Files *paths.Tree
	View  paths.View // the disk that Files is walked on
	Dir   string     // where its relative paths start

	// Spell, if set, turns each printed path into the text that the hole stands
	// for, as basename does. Holes with the same Files stand for the same path.
	Spell func(path string) string
	// Whole says that Files has no test of name, path, age or emptiness.
	Whole bool
	// Stages counts the filters that the list has been through.
	Stages int
}

const (
	firstHole = '\U00100000' // [effect.Unknown]
	holeSize  = len(effect.Unknown)
)

// NewHole returns the text that stands for h.
func (e *Effects) NewHole(h Hole) string {
	r := firstHole + 1 + rune(len(e.holes))
	if r > utf8.MaxRune {
		return effect.Unknown
	}
	e.holes = append(e.holes, h)
	return string(r)
}

// Hole returns what r stands for; the zero Hole if nothing is known.
func (e *Effects) Hole(r rune) Hole {
	if i := int(r - firstHole - 1); 0 <= i && i < len(e.holes) {
		return e.holes[i]
	}
	return Hole{}
}

// Files returns the list of files that s stands for, if s is just that.
func (e *Effects) Files(s string) (Hole, bool) {
	if len(s) != holeSize {
		return Hole{}, false
	}
	r, _ := utf8.DecodeRuneInString(s)
	h := e.Hole(r)
	return h, h.Files != nil
}

// The limits of [Effects.Force]: how many holes may wait on one another, which
// bounds the stack, and how much text all of them may come to.
const (
	maxForcing = 2000
	maxForced  = 16 << 20
)

// Force works out every hole in s that was only put off.
func (e *Effects) Force(s string) string {
	return ReplaceHoles(s, func(r rune) string {
		h := e.Hole(r)
		if h.Text == nil {
			return string(r)
		}
		if e.forcing >= maxForcing || e.forced > maxForced {
			e.overflow(h)
			return effect.Unknown
		}
		e.forcing++
		defer func() { e.forcing-- }()
		// Asking again while it is being worked out finds a plain hole.
		i := r - firstHole - 1
		e.holes[i].Text = nil
		text := strings.ReplaceAll(e.Force(h.Text()), effect.Unknown, e.NewHole(Hole{Label: h.Label, From: h.From}))
		e.holes[i].Text = func() string { return text }
		e.forced += len(text)
		return text
	})
}

// overflow records, once, that a hole is past the limits of [Effects.Force].
func (e *Effects) overflow(h Hole) {
	if e.overflowed {
		return
	}
	e.overflowed = true
	gap := effect.Gap{Kind: effect.TooLarge, Detail: "its pipes carry more than 16 MiB, or through more than 2,000 commands", Hint: "split it into smaller commands"}
	if h.From != nil {
		gap.Place = h.From.Place
	}
	e.Gaps = append(e.Gaps, gap)
}

// Producers returns the commands whose output fills the holes of s.
func (e *Effects) Producers(s string) []*effect.Command {
	var commands []*effect.Command
	for _, r := range s[len(effect.KnownPrefix(s)):] {
		if from := e.Hole(r).From; from != nil {
			commands = append(commands, from)
		}
	}
	return commands
}

// ReplaceHoles returns s with each hole replaced.
func ReplaceHoles(s string, with func(rune) string) string {
	if effect.IsKnown(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		known := effect.KnownPrefix(s)
		b.WriteString(known)
		r, size := utf8.DecodeRuneInString(s[len(known):])
		if effect.IsHole(r) {
			b.WriteString(with(r))
		} else {
			b.WriteString(s[len(known) : len(known)+size])
		}
		s = s[len(known)+size:]
	}
	return b.String()
}
