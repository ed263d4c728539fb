// Package effect holds the plain data that an analysis yields: the commands
// that a tool call would run, the files that it would touch, and what could
// not be worked out.
//
// Any string here may hold holes, which stand for text that is not known.
// Pass it through [Effects.Show] before a person or an agent sees it.
package effect

// Effects is everything that one tool call may do, in the order it would happen.
type Effects struct {
	Sources  []*Source // the call's own text first, then nested code
	Commands []*Command
	Accesses []Access
	Remote   []Access // changes on other machines, with only Op, Whole, Word and Command set
	Queries  []Query
	Gaps     []Gap

	// Public is the call's text, its directory and home, whose words may always be shown.
	Public [3]string

	holes    []Hole
	hidden   []hiddenValue
	short    []hiddenValue // those under minHidden bytes, from which nothing is taken to derive
	isHidden map[string]bool
	mask     *mask // for hidden, once something is shown

	kept map[keeper]*keptText

	forcing, forced int // how many holes are being worked out, and the bytes that all have come to
	overflowed      bool
}

// A Query is text that a client sends to a database.
type Query struct {
	Language Language
	Text     string
	Place    Place
	Command  *Command
}

// Language is the language of a [Query].
type Language uint8

// The query languages.
const (
	SQL Language = iota
	Redis
	Mongo
)

// Innermost returns the most deeply nested of the commands that pass the test, or nil.
func (e *Effects) Innermost(test func(*Command) bool) (innermost *Command) {
	for _, c := range e.Commands {
		if test(c) && (innermost == nil || innermost.Place.Contains(c.Place.Span)) {
			innermost = c
		}
	}
	return innermost
}
