// Package inline finds what Python, JavaScript, Perl, Ruby, awk, PHP and Lua
// code does to files and processes.
//
// It is no interpreter. One tokenizer and one tolerant pass serve all the
// languages, and follow only what names a file or a command: literals,
// variables, path joins, arguments, loops over lists and globs, and the code's
// own functions. A table for each language gives its syntax and says what its
// library calls do. Everything else is unknown, and a string that reaches no such
// call is only text.
package inline

import (
	"errors"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// An Action is one thing that code does. Its words may hold holes.
type Action struct {
	Op    Op
	Words []effect.Word
	Text  string // what Write or Append puts in the file
	Dir   string // where Shell or Exec runs, if not in the current directory

	Language effect.Language // of a Query
}

// Op is the kind of an [Action].
type Op uint8

// The kinds of action. Unless it says otherwise, the one word is a path.
const (
	Read          Op = iota
	ReadTree         // with all that is below it
	Connect          // to a socket or database, whose address may be a path
	LoadEnv          // takes variables from the file
	List             // a directory
	Write            // replaces the content with Text
	Append           // adds Text
	Change           // its mode, owner or times
	Mkdir            // with its parents
	Delete           // a file or an empty directory
	DeleteTree       // with all that is below it
	Copy             // from, to
	CopyTree         // from, to, and any patterns of names to leave out
	Move             // from, to
	Link             // target, name
	Chdir            // for the actions that follow
	Shell            // shell code
	Exec             // a program and its arguments
	Query            // to a database
	Request          // to a web API: its method, its URL, and any text that it sends
	Eval             // a hole that is run as code
	Setenv           // NAME=value, for the commands that follow
	Show             // prints the variable of that name; all of them, if it is empty
	Send             // sends the variable of that name, or all of them, to the URL in the second word
	Print            // prints a string literal, as the code spells it; only if the host asks
	MayChange        // if it is a file, as it goes to code that is not followed
	MayChangeTree    // or any file below it
)

// A Host is the process that the code runs in. All its functions must be set.
type Host struct {
	Args  []string          // after the script's name
	Vars  map[string]string // set from the command line, as by awk -v
	Stdin string
	Shown bool // the output goes to the agent, not to a program that might run it
	Echo  bool // the value of the last statement is printed, as by node -p

	// Spliced says that the shell has put values into the code, so that a literal may hold a secret.
	Spliced bool

	Do     func(Action)
	Dir    func() string
	Getenv func(name string) (string, bool)

	// Glob returns the paths that match a pattern, in which ** spans directories.
	// It returns a path with a hole if they are not known.
	Glob func(pattern string, dotfiles bool) []string
	// IsDir is true of a directory and false of a regular file, and cannot tell of anything else.
	IsDir func(path string) truth.Value
	// Content returns a hole for what a file holds, and Download one for content
	// from the network. Force works out those holes of a text that it can.
	Content  func(path string) string
	Download func() string
	Force    func(text string) string
}

var errTooComplex = errors.New("the code nests more than 200 levels deep, or takes too many steps to follow")

const maxDepth = 200

// Run reports to host, in order, what code may do, and adds to code.Inert its
// comments and the strings that are only printed, written or searched for. It
// takes time linear in the size of the code and of the trees that it walks, and fails only at a limit.
func Run(lang *Language, code *effect.Source, host *Host) error {
	p := &process{Host: host, Language: lang.load()}
	p.work.Limit, p.spare = 16*len(code.Text)+1<<20, len(code.Text)/2+1<<18
	p.vars = make(map[string]value)
	for name, text := range host.Vars {
		p.vars[name] = textValue(text)
	}
	if last := p.run(code); host.Echo {
		p.print(last)
	}
	for _, o := range p.literals {
		if o.marks&data != 0 && o.marks&live == 0 {
			o.place.Source.Inert = append(o.place.Source.Inert, o.place.Span)
		}
	}
	if p.work.Err() != nil {
		return errTooComplex
	}
	return nil
}
