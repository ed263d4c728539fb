// Package effect holds the plain data that an analysis yields: the commands
// that a tool call would run, the files that it would touch, and what could
// not be worked out.
//
// Any string here may hold holes, which stand for text that is not known.
// Pass it through [Effects.Show] before a person or an agent sees it.
package effect

// Effects is everything that one tool call may do, in the order it would happen.
type Effects struct {
	Input []byte // of a tool other than a shell, as it was given

	Tool Tool // zero for shell text that comes with no tool

	Sources    []*Source // the call's own text first, then nested code
	Commands   []*Command
	Accesses   []Access
	Remote     []Access // changes on other machines, with no Target or View
	AtRisk     []Access // writes that are only a guess: enough to keep copies, and not for a verdict
	Branches   []BranchMove
	Queries    []Query
	Gaps       []Gap
	Unfollowed []Gap // what a task runner runs that was not followed, which passes as an installed program does

	// Show returns text as it may be shown: each hole by its label, and each
	// value from the environment, or piece of one, as $NAME.
	Show func(text string) string

	// Live returns a source's text with a control-Z for each byte that is proven inert: comments,
	// prose, search patterns, and data that is only compared, printed or written to a file.
	Live func(*Source) string
}

// A BranchMove is a forced move or delete of a git branch.
type BranchMove struct {
	Branch  string
	Command *Command

	// Stranded asks git how many commits that leaves on no ref. It reports false if git cannot say.
	Stranded func() (commits int, ok bool)
}

// A Tool is the tool that an agent calls.
type Tool struct {
	Name    string
	Dir     string  // where it runs, which a shell tool can choose
	Command string  // the bash text that does what its code would, if it runs any
	Search  *Search // what it looks for, if it searches the content of files
	Hazards []Hazard
}

// A Search is a tool's look through the content of files, which agents make with rg --hidden.
type Search struct {
	Pattern string
	Root    string // absolute
	Globs   []string
}

// A Query is text that a client sends to a database.
type Query struct {
	Language Language
	Text     string
	Place    Place
	Command  *Command

	// Statements holds the tokens of each statement: words in upper case, single
	// marks, and a quote in place of each string. Comments are left out.
	Statements [][]string
	Does       QueryAction
}

// QueryAction is a set of things that the statements of a [Query] do.
type QueryAction uint8

// The actions of a query. Of Redis and MongoDB, only Drops is worked out.
const (
	Writes     QueryAction = 1 << iota // changes the database in any way
	Drops                              // removes a table, column, collection or database
	Truncates                          // empties a table with TRUNCATE
	DeletesAll                         // a DELETE with no WHERE that can be false
	UpdatesAll                         // an UPDATE with no such WHERE
)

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
