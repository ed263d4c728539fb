// Package draft holds the effects of an analysis that is under way, with what
// only the analysis needs: the table of holes, the values that must not be
// shown, and where each variable is set and used. From those it tells
// how text may be shown, and which text can act.
package draft

import "github.com/bulkhead/bulkhead/analyze/effect"

// Effects is an [effect.Effects] that is still being added to.
type Effects struct {
	effect.Effects

	holes           []Hole
	forcing, forced int // how many holes are being worked out, and the bytes that all have come to
	overflowed      bool

	public   [3]string // text whose words may always be shown
	masked   []envValue
	short    []envValue // those under minMasked bytes, from which nothing is taken to derive
	isMasked map[string]bool
	mask     *mask // built once something is shown

	// Expansions are the substitutions and variables, which are live even in prose.
	Expansions []effect.Place

	stored    []*storedText
	byHolder  map[holder]*storedText
	liveTexts map[*effect.Source]string // worked out when one is first asked for
}

// New starts the effects of a call with this text, directory and home.
func New(text, dir, home string) *Effects {
	e := &Effects{public: [...]string{text, dir, home}}
	e.Show, e.Live = e.show, e.live
	return e
}

// Code returns the source for code that the words at p hold.
func Code(p effect.Place, text string) *effect.Source {
	return &effect.Source{Text: text, Parent: p, Origin: p.Origin()}
}
