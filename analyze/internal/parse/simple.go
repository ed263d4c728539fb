package parse

import "github.com/bulkhead/bulkhead/internal/ascii"

// simple reads a simple command. Before a command's name, an array assignment
// is plain text; flat says that this has been found to be the case.
func (r *reader) simple(flat bool) {
	m := r.checkpoint()
	arrays, redirected := false, false
	for {
		r.blanks()
		if r.redirect() {
			redirected = true
		} else if found, array := r.assignment(flat); found {
			arrays = arrays || array
		} else {
			break
		}
	}
	if arrays && !r.atWordEnd() && r.plainWord() != "}" {
		r.rewind(m)
		r.simple(true)
		return
	}
	name := r.plainWord()
	declares := false
	switch name {
	case "declare", "export", "local", "readonly", "typeset":
		declares = !redirected
		if redirected {
			r.literal()
		}
	case "let", "time", "coproc", "nameref":
		r.literal()
	}
	r.word(argument)
	r.arguments(name, declares)
}

// arguments reads the rest of a simple command.
func (r *reader) arguments(name string, declares bool) {
	for {
		c := r.blanks()
		start := r.pos
		switch {
		case c == '(' && r.emptyParens(), r.zsh && r.plainWord() == "}":
			return
		case r.redirect():
		case declares:
			if found, _ := r.assignment(false); !found {
				r.word(element)
			}
		default:
			if takesArrays(name) && r.name() && r.takeFirst("=", "+=") && r.peek() == '(' {
				r.group()
			}
			r.word(argument)
		}
		if r.pos == start {
			return
		}
	}
}

// takesArrays reports whether bash lets name=( ) stand as the command's argument.
func takesArrays(command string) bool {
	switch command {
	case "alias", "declare", "eval", "export", "let", "local", "readonly", "typeset":
		return true
	}
	return false
}

// redirect reads a redirection, if one comes next.
func (r *reader) redirect() bool {
	if c := r.peek(); c != '<' && c != '>' && c != '&' && c != '{' && !ascii.IsDigit(c) {
		return false
	}
	if m := r.checkpoint(); !r.descriptor() || !r.seesAny("<>") || r.sees("<(") || r.sees(">(") {
		r.rewind(m)
		return false
	}
	if r.sees("<<") && !r.sees("<<<") {
		r.heredoc()
		return true
	}
	r.takeFirst("<<<", ">>", "<>", "<", ">")
	r.take("&")
	if !r.take("|") {
		r.takeInZsh("!")
	}
	r.blanks()
	r.word(argument)
	return true
}

// descriptor moves past what may come before a redirection's operator: a number,
// {name} or the & of &>. It reports false if the text is something else.
func (r *reader) descriptor() bool {
	switch {
	case r.take("{"):
		return r.name() && r.take("}")
	case r.sees("&>"):
		return r.take("&")
	}
	r.digits()
	return !r.zsh || r.peek() != '<' || !r.numberRange()
}

// assignment reads an assignment, if one comes next, and reports whether it is
// to an array or an element. With flat, it is made one to a plain variable.
func (r *reader) assignment(flat bool) (found, array bool) {
	m := r.checkpoint()
	if !r.name() {
		return false, false
	}
	array = r.peek() == '['
	if array {
		r.subscript()
	}
	if !r.takeFirst("=", "+=") {
		r.rewind(m)
		return false, false
	}
	value := r.checkpoint()
	switch {
	case array && flat:
		r.rewind(m)
		r.insert("_=")
	case r.peek() != '(':
	case flat:
		r.group()
	default:
		r.elements()
		if r.atWordEnd() || r.zsh {
			return true, true
		}
		r.rewind(value)
		r.group()
	}
	r.word(pattern)
	return true, array && !flat
}

// elements reads the parentheses of an array assignment.
func (r *reader) elements() {
	r.pos++
	if r.peek() == '(' {
		r.insert(" ")
	}
	for c := r.lines(); c != ')' && c != eof; c = r.lines() {
		start := r.pos
		if c == '[' {
			r.key()
		}
		r.word(element)
		if r.pos == start {
			r.pos++
		}
	}
	r.close()
}

// key reads the [key]= of an array's element, or else the [ of a glob.
func (r *reader) key() {
	m := r.checkpoint()
	r.subscript()
	if r.sees("+=") {
		r.replace(1, "")
	}
	if !r.take("=") {
		r.rewind(m)
		r.literal()
	} else if r.atWordEnd() {
		r.insert(`""`)
	}
}
