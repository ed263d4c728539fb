package parse

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// parameter reads the braces of a parameter expansion whose $ is at m.
func (r *reader) parameter(m checkpoint, in quoting) {
	r.enter()
	defer r.leave()
	r.pos++
	inside := r.checkpoint()
	if r.zsh && r.zshParameter(in) || !r.zsh && r.bashParameter(in) {
		return
	}
	// A bad substitution is an error only when bash comes to expand it.
	r.rewind(inside)
	r.insert("?+" + effect.Unknown)
	r.operand(in)
	if r.unclosed || r.err != nil {
		return
	}
	// Since bash 5.3, ${ list; } and ${| list; } run commands.
	code := strings.TrimRight(r.text[inside.pos:r.pos-1], " \t")
	if code == "" || !strings.ContainsAny(code[:1], " \t\n|") || !strings.ContainsAny(code[len(code)-1:], ";&\n") {
		return
	}
	if strings.Count(code, "{") > strings.Count(code, "}") {
		r.fail(&Error{Offset: r.givenOffset(m.pos), Cause: "versions of bash end this ${ at different braces", Hint: "use $( ) instead"})
	}
	r.comments = r.comments[:inside.comments]
	r.lateCode(m, r.derive(inside.pos+1, r.pos-1, nil))
}

// bashParameter reads what follows ${, and reports whether it is well formed.
func (r *reader) bashParameter(in quoting) bool {
	const specials = "@*#?-$!"
	prefix := r.peek()
	if m := r.checkpoint(); r.takeFirst("#", "!") {
		// Either is the parameter itself, unless another follows.
		if c := r.peek(); !ascii.IsWord(c) && (!r.seesAny(specials) || !r.sees(string(c)+"}")) {
			r.rewind(m)
			prefix = 0
		}
	}
	switch {
	case r.name():
		if r.peek() == '[' {
			r.subscript()
		}
	case r.digits():
	case r.seesAny(specials):
		r.pos++
	default:
		return false
	}
	if r.take("}") || prefix == '!' && r.takeFirst("*}", "@}") {
		return true
	}
	return prefix != '#' && r.operator(in)
}

// operator reads what follows a parameter's name, and reports whether it is well formed.
func (r *reader) operator(in quoting) bool {
	colon := r.take(":")
	switch {
	case r.seesAny("-=+"):
		r.operand(in)
	case r.seesAny("?"), !colon && r.seesAny("#%/^,"):
		r.operand(bare)
	case colon:
		r.arithmetic(":}")
		if r.take(":") {
			r.arithmetic("}")
		}
		r.close()
	case r.seesAny("~"): // toggles case
		r.insert(":+" + effect.Unknown)
		r.operand(bare)
	case r.take("@") && r.seesAny("AEKLPQUaku"):
		r.pos++
		return r.take("}")
	default:
		return false
	}
	return true
}

// operand reads the word of a parameter expansion, and its closing brace.
// Unless it is bare, single quotes in it protect nothing but that brace.
func (r *reader) operand(in quoting) {
	inSingle := false
	for {
		switch c := r.peek(); {
		case c == eof, c == '}' && !inSingle:
			r.close()
			return
		case inSingle && (c == '}' || c == '"'):
			r.literal()
		case c == '\'' && in != bare:
			inSingle = !inSingle && !r.zsh
			r.literal()
		case in == quoted && !inSingle && r.sees("$'"):
			r.expandedEscapes()
		case classes[c] == opener && (in == bare || c == '"'):
			r.quoteOrExpansion()
		case classes[c] == opener:
			r.expansion(in)
		case in == bare && (c == '<' || c == '>') && r.processSubst():
		default:
			r.pos++
		}
	}
}

// expandedEscapes reads a $'…' whose value bash goes on to expand.
func (r *reader) expandedEscapes() {
	r.take("$'")
	start := r.pos
	if !r.escapedUntil('\'') {
		return
	}
	if value := escape.Decode(r.text[start:r.pos-1], escape.Dollar); strings.Contains(value, "$(") || strings.Contains(value, "`") {
		r.fail(&Error{Offset: r.givenOffset(start), Cause: "bash runs the substitution in this $'…'", Hint: "assign the default value to a variable first"})
	}
}
