package effect

// A Gap is a part of the call that could not be worked out.
type Gap struct {
	Kind    GapKind
	Detail  string // what is missing or which limit was passed, as a clause
	Hint    string // a plainer way to write it, if there is one
	Place   Place
	Command *Command   // the command that would run the unknown part, if any
	From    []*Command // the commands whose output is the unknown part
}

// GapKind says why a part could not be worked out.
type GapKind uint8

// The kinds of gap.
const (
	UnknownProgram GapKind = iota // the name of the program is not known
	UnknownCode                   // the code given to a shell or interpreter is not known
	BadSyntax                     // the text does not parse, or not as bash would read it
	TooLarge                      // size, nesting, steps or time ran out, and the analysis stopped
	TooMany                       // one expansion had too many values to follow them all
)
