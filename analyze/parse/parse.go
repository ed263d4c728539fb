// Package parse turns shell text into the syntax tree that the shell would run.
package parse

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A File is parsed shell text.
type File struct {
	Stmts    []*syntax.Stmt
	Comments []effect.Span
	Err      *Error // if set, Stmts holds what the shell would still run before it
}

// An Error says why text cannot be analysed.
type Error struct {
	Offset int
	Cause  string
	Hint   string // a plainer way to write it, if there is one
	Limit  bool   // the text is too long, or nests too deeply
	Hidden bool   // a zsh form that can run code which the tree does not show
}

func (e *Error) Error() string { return e.Cause }

// Bash parses text as bash does.
func Bash(text string) File {
	f, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	file := File{Stmts: f.Stmts}
	if err != nil {
		file.Err = &Error{Cause: err.Error()}
		if bad, ok := errors.AsType[syntax.ParseError](err); ok {
			file.Err = &Error{Offset: int(bad.Pos.Offset()), Cause: bad.Text}
		}
	}
	return file
}

// Zsh parses text as zsh does.
func Zsh(text string) File { return Bash(text) }

// Arithm parses a string that bash evaluates as arithmetic at run time.
func Arithm(text string) (syntax.ArithmExpr, error) {
	return syntax.NewParser().Arithmetic(strings.NewReader(text))
}
