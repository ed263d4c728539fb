package parse

import (
	"errors"
	"io"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A grammar is a parser with its input, pooled because its buffers are large.
type grammar struct {
	syntax.Parser
	input strings.Reader
}

var grammars = sync.Pool{New: func() any { return new(grammar) }}

// apply parses text by one of the parser's entry points.
func apply[N any](entry func(*syntax.Parser, io.Reader) (N, error), text string, zsh bool) (N, error) {
	g := grammars.Get().(*grammar)
	lang := syntax.LangBash
	if zsh {
		lang = syntax.LangZsh
	}
	syntax.Variant(lang)(&g.Parser)
	g.input.Reset(text)
	node, err := entry(&g.Parser, &g.input)
	if err == nil { // after an error, some of the parser's state outlives its reset
		grammars.Put(g)
	}
	return node, err
}

// statements parses what r has read as a list of commands.
func (r *reader) statements() ([]*syntax.Stmt, *Error) {
	file, err := build(r, func(p *syntax.Parser, in io.Reader) (*syntax.File, error) { return p.Parse(in, "") })
	if file == nil {
		return nil, err
	}
	return file.Stmts, err
}

// expression parses what r has read as arithmetic.
func (r *reader) expression() (syntax.ArithmExpr, *Error) {
	expr, err := build(r, (*syntax.Parser).Arithmetic)
	if err != nil {
		return nil, err
	}
	return expr, nil
}

// build parses the respelling of what r has read, and mends the tree.
func build[N syntax.Node](r *reader, entry func(*syntax.Parser, io.Reader) (N, error)) (node N, _ *Error) {
	if r.err != nil {
		return node, r.err
	}
	respelt := r.derive(r.start, r.pos, r.edits)
	tree, err := apply(entry, respelt.text, r.zsh)
	file, isFile := any(tree).(*syntax.File)
	if err != nil {
		if isFile && len(file.Stmts) > 0 {
			r.mend(tree, respelt)
		}
		if r.err == nil {
			node = tree
		}
		return node, syntaxError(err, respelt)
	}
	if any(tree) != nil && !r.mend(tree, respelt) || r.unclosed {
		return node, &Error{Offset: r.givenOffset(r.start), Cause: "it is not clear where a quote, substitution or here-document ends", Hint: plainerHint}
	}
	return tree, nil
}

func syntaxError(err error, in *source) *Error {
	e := &Error{Cause: err.Error(), Hint: "check the quotes and brackets there, or " + plainerHint}
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		e.Offset, e.Cause = in.givenOffset(int(bad.Pos.Offset())), restoreBytes(bad.Text)
	} else if bad, ok := errors.AsType[syntax.LangError](err); ok {
		e.Offset, e.Cause = in.givenOffset(int(bad.Pos.Offset())), "this shell has no "+bad.Feature
	}
	if strings.HasPrefix(e.Cause, "nesting is deeper") {
		e.Cause, e.Hint, e.Limit = "the text chains or nests more than 10,000 commands", flatterHint, true
	}
	return e
}
