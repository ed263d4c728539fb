package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// substitution reads the parentheses of a command or process substitution.
// Here-documents that were opened before it have their bodies after it.
func (r *reader) substitution() {
	outer, inSubst := r.pending, r.inSubst
	r.pending, r.inSubst = nil, true
	r.subshell()
	r.pending, r.inSubst = append(outer, r.pending...), inSubst
}

// processSubst reads a process substitution, if one comes next. It is respelt
// as a command substitution, which the grammar knows in more places.
func (r *reader) processSubst() bool {
	m := r.checkpoint()
	op := syntax.CmdIn
	if r.peek() == '>' {
		op = syntax.CmdOut
	}
	r.replace(1, "$")
	if r.peek() != '(' {
		r.rewind(m)
		return false
	}
	r.subtrees = append(r.subtrees, subtree{m.pos, &syntax.ProcSubst{Op: op}})
	r.substitution()
	return true
}

// lateSubst reads the parentheses of a command substitution whose syntax errors
// are not those of the command around it.
func (r *reader) lateSubst(m checkpoint) {
	inner := r.nested(r.source, r.pos+1)
	inner.inSubst = true
	inner.commands(true)
	r.pos = inner.pos
	r.close()
	if !r.unclosed {
		r.substituteCode(m, inner)
	}
}

// backquoted reads a command substitution in backquotes. It ends at the next
// unescaped one, whatever quotes lie between.
func (r *reader) backquoted(in quoting) {
	m := r.checkpoint()
	r.pos++
	if !r.escapedUntil('`') {
		return
	}
	var escapes []edit
	for i := m.pos + 1; i < r.pos-1; i++ {
		if r.text[i] != '\\' {
			continue
		}
		i++
		switch {
		case r.text[i] == '\n':
			escapes = append(escapes, edit{start: i - 1, end: i + 1})
		case strings.IndexByte("$`\\", r.text[i]) >= 0, r.text[i] == '"' && in == quoted:
			escapes = append(escapes, edit{start: i - 1, end: i})
		}
	}
	r.lateCode(m, r.derive(m.pos+1, r.pos-1, escapes))
}

// lateCode puts a command substitution of code in place of what was read since m.
func (r *reader) lateCode(m checkpoint, code *source) {
	r.spend(len(code.text))
	inner := r.nested(code, 0)
	inner.commands(false)
	r.substituteCode(m, inner)
}

// substituteCode puts a command substitution of what inner has read in place of what
// r has read since m. Bash parses such code only as it runs it, so after a
// syntax error in it the command around it goes on.
func (r *reader) substituteCode(m checkpoint, inner *reader) {
	stmts, err := inner.statements()
	if err != nil && err.Limit {
		r.fail(err)
	}
	r.respell(m, "$()")
	r.subtrees = append(r.subtrees, subtree{m.pos, &syntax.CmdSubst{Stmts: stmts}})
}
