package parse

import (
	"strings"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A class is what a byte means in an unquoted word.
type class uint8

const (
	letter   class = iota
	sign           // special to the grammar in some places, but never to bash
	globMark       // starts an extended glob if ( follows
	opener         // starts a quote or an expansion
	breaker        // ends the word
)

var classes = [256]class{
	'=': sign, '[': sign, '#': sign,
	'?': globMark, '*': globMark, '+': globMark, '@': globMark, '!': globMark,
	'\\': opener, '\'': opener, '"': opener, '$': opener, '`': opener,
	eof: breaker, ' ': breaker, '\t': breaker, '\n': breaker,
	';': breaker, '&': breaker, '|': breaker, '(': breaker, ')': breaker, '<': breaker, '>': breaker,
}

// A role is the place that a word has in a command.
type role uint8

const (
	argument role = iota
	element       // of an array or a declaration, where the grammar makes too much of = and [
	pattern       // not matched against files, so it has no glob qualifiers
	regex
)

// word reads an unquoted word, which may be empty.
func (r *reader) word(as role) {
	start := r.pos
	for {
		for r.pos < len(r.text) && classes[r.text[r.pos]] == letter {
			r.pos++
		}
		switch c := r.peek(); classes[c] {
		case letter:
		case opener:
			r.quoteOrExpansion()
		case sign:
			r.sign(c, as, r.pos == start)
		case globMark:
			if m := r.checkpoint(); r.take(r.text[r.pos:r.pos+1]) && !r.zsh && r.sees("(") && !r.sees("()") {
				r.rewind(m)
				r.literal()
				r.peek()
				r.group()
			}
		case breaker:
			switch {
			case c == '<' && r.zsh && r.numberRange():
			case (c == '<' || c == '>') && r.processSubst():
			case c == '|' && as == regex:
				r.literal()
			case c == '(' && as == regex:
				r.group()
			case c == '(' && r.zsh && !r.sees("()"):
				r.zshGroup(start, as)
			default:
				return
			}
		}
	}
}

// sign reads =, [ or #, and makes it a letter wherever the grammar might see an
// assignment, a subscript or a comment in it.
func (r *reader) sign(c byte, as role, first bool) {
	before := byte(' ')
	if r.pos > 0 {
		before = r.text[r.pos-1]
	}
	switch {
	case c == '=' && first && r.zsh && r.sees("=("):
		r.processSubst()
	case as == element, c == '#' && !ascii.IsWord(before), c == '[' && !r.zsh && before != ' ':
		r.literal()
	default:
		r.pos++
	}
}

// group reads parentheses within a word, and makes them and the blanks and
// operators between them plain text.
func (r *reader) group() {
	for depth := 0; ; {
		switch c := r.peek(); {
		case c == eof:
			r.close()
			return
		case classes[c] == letter:
			r.pos++
		case classes[c] == opener:
			r.quoteOrExpansion()
		case (c == '<' || c == '>') && r.processSubst():
		default:
			r.literal()
			switch c {
			case '(':
				depth++
			case ')':
				depth--
				if depth == 0 {
					return
				}
			}
		}
	}
}

// quoteOrExpansion reads what an opener starts, outside double quotes.
func (r *reader) quoteOrExpansion() {
	switch {
	case r.take("'"):
		if n := strings.IndexByte(r.text[r.pos:], '\''); n >= 0 {
			r.pos += n + 1
		} else {
			r.pos, r.unclosed = len(r.text), true
		}
	case r.take("$'"):
		r.escapedUntil('\'')
	case r.take(`"`):
		r.doubleQuoted()
	default:
		r.expansion(bare)
	}
}

// escapedUntil moves past the next end byte that has no backslash before it.
func (r *reader) escapedUntil(end byte) (found bool) {
	for ; r.pos < len(r.text); r.pos++ {
		switch r.text[r.pos] {
		case '\\':
			r.pos++
		case end:
			r.pos++
			return true
		}
	}
	r.pos, r.unclosed = len(r.text), true
	return false
}

// doubleQuoted reads what follows an opening double quote.
func (r *reader) doubleQuoted() {
	for {
		switch c := r.peek(); {
		case c == '"', c == eof:
			r.close()
			return
		case c != '\'' && classes[c] == opener:
			r.expansion(quoted)
		default:
			for r.pos++; r.pos < len(r.text) && classes[r.text[r.pos]] != opener; {
				r.pos++
			}
		}
	}
}

// quoting says what surrounds an expansion.
type quoting uint8

const (
	bare quoting = iota
	quoted
	document // the body of a here-document, which bash parses only as it expands it
)

// expansion reads what a backslash, a backquote or a dollar sign starts.
func (r *reader) expansion(in quoting) {
	m := r.checkpoint()
	switch r.text[r.pos] {
	case '\\':
		r.pos = min(r.pos+2, len(r.text))
		return
	case '`':
		r.backquoted(in)
		return
	}
	r.pos++
	switch r.peek() {
	case '$', '#', '?', '*', '@', '!':
		r.pos++
	case '=':
		r.takeInZsh("=")
	case '{':
		r.parameter(m, in)
	case '[':
		r.pos++
		r.arithmetic("]")
		r.close()
	case '(':
		if r.doubleParens() {
			break
		}
		if in == document {
			r.lateSubst(m)
		} else {
			r.substitution()
		}
	}
}
