// Package parse turns shell text into the syntax tree that the shell would run.
//
// The grammar is that of mvdan.cc/sh, which reads some text differently from
// bash and refuses some that bash accepts. So a reader first goes over the text
// as bash's own does, finding where quotes, substitutions and here-documents
// end, and respells what the grammar would get wrong. The tree is then moved
// back onto the text as it was given.
//
// The tree keeps to a subset of the syntax package:
//
//   - Only words, their parts, assignments and redirections have positions, and
//     only the offset of a position is meaningful.
//   - No line continuation is left outside single quotes.
//   - The body of a here-document is a word of one part, single- or
//     double-quoted, that expands like any other. The tabs of <<- are gone.
//   - let is a plain command, and an extended glob is unquoted literal text.
//   - A subscript is a word, and any arithmetic may be a double-quoted word.
//     Its value is the expression, for [Arithm] to parse.
//   - A value that cannot be expressed, such as that of a bad substitution, holds
//     [effect.Unknown].
//   - Nodes and fields that only zsh has do not occur.
//   - Nesting is at most 200 levels, not counting chains of |, &&, || and elif,
//     which have at most 10,000 links.
package parse

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/budget"
)

// MaxSize is the most bytes that are parsed.
const MaxSize = 1 << 20

const maxDepth = 200

// A File is parsed shell text.
type File struct {
	Stmts    []*syntax.Stmt
	Comments []effect.Span
	Err      *Error // if set, Stmts holds the statements before it
}

// An Error says why text cannot be analysed.
type Error struct {
	Offset    int
	Cause     string
	Hint      string // a plainer way to write it
	Limit     bool   // the text is too long, or nests too deeply
	HidesCode bool   // a zsh form can run code that the tree, though complete, does not show
}

func (e *Error) Error() string { return e.Cause }

// Bash parses text as bash does.
func Bash(text string) File { return parseFile(text, false) }

// Zsh parses text as zsh does or, failing that, as bash does.
func Zsh(text string) File {
	file := parseFile(text, true)
	if err := file.Err; err != nil && !err.Limit && !err.HidesCode {
		if asBash := Bash(text); asBash.Err == nil {
			return asBash
		}
	}
	return file
}

func parseFile(text string, zsh bool) File {
	var file File
	j := job{zsh: zsh}
	file.Err = j.run(text, func(r *reader) (err *Error) {
		r.commands(false)
		file.Stmts, err = r.statements()
		return err
	})
	file.Comments = j.comments
	return file
}

// Arithm parses a string that bash evaluates as arithmetic at run time, such as
// a[$(date)]. An empty string gives nil. The error is an [*Error]; with it may
// come a word that holds the substitutions of text, which bash runs even so.
func Arithm(text string) (syntax.ArithmExpr, error) {
	var expr syntax.ArithmExpr
	err := new(job).run(text, func(r *reader) (err *Error) {
		r.subscripts()
		expr, err = r.expression()
		return err
	})
	if err == nil {
		return expr, nil
	}
	if !err.Limit && strings.ContainsAny(text, "$`") {
		_ = new(job).run(text, func(r *reader) *Error { // the first error says more
			expr = r.document()
			return nil
		})
	}
	return expr, err
}

// A job is what the readers of one text, and of the code nested in it, share.
type job struct {
	zsh        bool
	size       int
	rereading  budget.Budget // counts the bytes that are read a second time
	comments   []effect.Span
	err        *Error // ends all reading
	hiddenCode *Error
	top        reader
}

// run calls parse with a reader of text, and returns the gravest error.
func (j *job) run(text string, parse func(*reader) *Error) (err *Error) {
	if len(text) > MaxSize {
		return &Error{Offset: MaxSize, Cause: "the text is longer than 1 MiB", Hint: "split it into smaller commands", Limit: true}
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = &Error{Cause: fmt.Sprint("the parser failed: ", cause), Hint: plainerHint}
		}
	}()
	j.size, j.rereading.Limit = len(text), 8*len(text)+MaxSize
	j.top = reader{job: j, source: readable(text)}
	err = parse(&j.top)
	switch {
	case j.err != nil:
		return j.err
	case err == nil:
		return j.hiddenCode
	case !err.Limit && strings.Contains(text, "\r\n"):
		err.Hint = "end the lines with LF: to the shell, the CR of a CRLF is part of the last word"
	}
	return err
}

const (
	plainerHint = "write it as plain commands, one on each line"
	flatterHint = "split it into smaller commands, with less nesting"
)

func tooDeep(offset int) *Error {
	return &Error{Offset: offset, Cause: "the text nests more than 200 levels deep", Hint: flatterHint, Limit: true}
}
