package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// doubleParens reads arithmetic in (( )), if that comes next. Where the two
// parentheses do not close together, they are subshells.
func (r *reader) doubleParens() bool {
	m := r.checkpoint()
	if !r.take("((") {
		return false
	}
	r.arithmetic(")")
	if r.take("))") {
		return true
	}
	r.rewind(m)
	return false
}

// arithmetic reads an expression, up to any of the bytes in ends.
func (r *reader) arithmetic(ends string) {
	if n := plainLength(r.text[r.pos:], ends); n > 0 {
		if expr, err := apply((*syntax.Parser).Arithmetic, r.text[r.pos:r.pos+n], false); expr != nil && err == nil {
			r.pos += n
			r.pieces += n
			return
		}
	}
	r.quotedArithmetic(ends)
}

// plainLength returns the length of the expression that text starts with, or 0
// unless it is too short to nest deeply and has no quote, substitution or subscript.
func plainLength(text, ends string) int {
	depth := 0
	for i := range min(len(text), maxDepth) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(ends, c) >= 0:
			return i
		case c == '(' && (i == 0 || text[i-1] != '$'):
			depth++
		case c == ')':
			depth--
		case strings.IndexByte("\\'\"`({[#\n", c) >= 0:
			return 0
		}
	}
	return 0
}

// quotedArithmetic reads an expression as one double-quoted word. That is how
// bash takes it: it is expanded first, and only its value has to be arithmetic.
func (r *reader) quotedArithmetic(ends string) {
	r.enter()
	defer r.leave()
	open, shut := byte('('), byte(')')
	if ends == "]" {
		open, shut = '[', ']'
	}
	r.insert(`"`)
	var quote byte
	for depth := 0; ; {
		switch c := r.peek(); {
		case c == eof, quote == 0 && depth <= 0 && strings.IndexByte(ends, c) >= 0:
			r.insert(`"`)
			return
		case c == quote, quote == 0 && (c == '"' || c == '\''):
			quote ^= c
			r.replace(1, "")
		case c == '"', c == '\'', c == '\\' && quote == '\'':
			r.literal()
		case classes[c] == opener:
			r.expansion(quoted)
		default:
			if quote == 0 && c == open {
				depth++
			} else if quote == 0 && c == shut {
				depth--
			}
			r.pos++
		}
	}
}

// subscript reads an index or a key, with its brackets.
func (r *reader) subscript() {
	r.pos++
	m := r.checkpoint()
	if plain := r.takeFirst("@", "*") || r.digits() || r.name(); !plain || r.peek() != ']' {
		r.rewind(m)
		r.quotedArithmetic("]")
	}
	r.close()
}

// subscripts reads all of a text that is arithmetic.
func (r *reader) subscripts() {
	r.pieces += len(r.text)
	for c := r.peek(); c != eof; c = r.peek() {
		switch {
		case c == '[':
			r.subscript()
		case classes[c] == opener:
			r.quoteOrExpansion()
		default:
			r.pos++
		}
	}
}
