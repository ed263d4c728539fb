package parse

import "mvdan.cc/sh/v3/syntax"

// commands reads a list of commands, up to the ) that closes it if it is inner.
func (r *reader) commands(inner bool) {
	piped := false
	for ; ; r.pieces++ {
		switch r.lines() {
		case eof:
			r.bodies()
			return
		case ')':
			if inner {
				return
			}
			r.pos++
		case ';':
			r.pos++
			if r.seesAny(";&|") {
				r.takeFirst(";&", ";", "&", "|")
				r.patterns()
			}
		case '|':
			r.pos++
			piped = !r.take("|")
		case '&':
			if r.sees("&>") {
				r.simple(false)
				break
			}
			r.pos++
			r.takeInZsh("!")
		case '(':
			r.parentheses()
			piped = false
		default:
			r.command(piped)
			piped = false
		}
	}
}

// parentheses reads an arithmetic command or a subshell.
func (r *reader) parentheses() {
	start, double := r.pos, r.sees("((")
	if double && r.doubleParens() {
		return
	}
	heredocs := r.bodiesRead
	r.subshell()
	if double && !r.zsh && r.bodiesRead > heredocs {
		r.fail(&Error{Offset: r.givenOffset(start), Cause: "bash runs the body of a here-document within (( as commands", Hint: "put a space between the two parentheses"})
	}
}

// subshell reads commands in parentheses.
func (r *reader) subshell() {
	r.enter()
	r.pos++
	// To the grammar, (( is always arithmetic, and () starts a function with no name.
	if c := r.peek(); c == '(' || c == ')' && !r.zsh {
		r.insert(" ")
	}
	r.commands(true)
	r.close()
	r.leave()
}

// command reads a simple command, or a reserved word and what belongs to it.
func (r *reader) command(piped bool) {
	switch word := r.plainWord(); word {
	case "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "{", "}":
		r.take(word)
	case "!", "time":
		if piped {
			r.simple(false)
		} else {
			r.pipelinePrefix()
		}
	case "coproc":
		r.coproc()
	case "[[":
		r.take(word)
		r.test()
	case "case":
		r.take(word)
		r.blanks()
		r.word(argument)
		r.lines()
		r.takeWord("in")
		r.patterns()
	case "for", "select":
		r.take(word)
		r.loopHead()
	case "function":
		r.take(word)
		r.functionHead()
	default:
		if !r.zsh || !r.zshKeyword(word) {
			r.simple(false)
		}
	}
}

// pipelinePrefix reads any mix of ! and time, and leaves at most one of each.
func (r *reader) pipelinePrefix() {
	m := r.checkpoint()
	negated, timed := false, false
	for more := true; more; {
		switch {
		case r.takeWord("!"):
			negated = !negated
		case r.takeWord("time"):
			timed = true
			r.takeWord("-p")
			r.takeWord("--")
		default:
			more = false
		}
	}
	prefix := ""
	if negated {
		prefix = "! "
	}
	if timed {
		prefix += "time -p "
	}
	if c := r.peek(); c == eof || c == '\n' || c == ';' {
		prefix += ":"
	}
	r.respell(m, prefix)
}

// coproc respells coproc and its name as time, which the grammar lets any
// command follow. The tree is put right afterwards.
func (r *reader) coproc() {
	m := r.checkpoint()
	r.take("coproc")
	r.blanks()
	unnamed := r.checkpoint()
	if named := !r.seesCompound() && r.name() && r.blanks() != eof && r.seesCompound(); !named {
		r.rewind(unnamed)
	}
	r.respell(m, "time -p ")
	r.subtrees = append(r.subtrees, subtree{m.pos, new(syntax.CoprocClause)})
}

func (r *reader) seesCompound() bool {
	switch r.plainWord() {
	case "{", "if", "while", "until", "for", "select", "case", "[[":
		return true
	}
	return r.peek() == '('
}

func (r *reader) loopHead() {
	r.blanks()
	if !r.take("((") {
		// zsh takes several names.
		for r.name() && r.zsh && r.blanks() != eof && r.plainWord() != "in" && r.plainWord() != "do" {
		}
		return
	}
	for _, end := range []string{";", ";", ")"} {
		for r.seesAny(" \t\n") {
			r.pos++
		}
		if !r.seesAny(end) {
			r.arithmetic(end)
		}
		r.close()
	}
	r.close()
}

func (r *reader) functionHead() {
	r.defines = true
	r.blanks()
	if r.plainWord() == "{" {
		return
	}
	r.word(argument)
	if r.blanks() == '(' && !r.emptyParens() {
		r.insert("() ")
	}
}

// emptyParens moves past the ( ) of a function's definition, if they come next.
func (r *reader) emptyParens() bool {
	m := r.checkpoint()
	if r.take("(") && r.blanks() == ')' {
		r.pos++
		r.defines = true
		return true
	}
	r.rewind(m)
	return false
}

// patterns reads the patterns of a case item, unless esac comes first.
func (r *reader) patterns() {
	r.lines()
	if r.takeWord("esac") {
		return
	}
	if r.peek() == '(' {
		m := r.checkpoint()
		if r.zsh {
			// In zsh, the parenthesis may open a group within the pattern.
			r.word(pattern)
			if r.blanks() == ')' {
				r.pos++
				return
			}
			r.rewind(m)
		}
		r.pos++
	}
	for {
		r.blanks()
		r.word(pattern)
		r.blanks()
		if !r.take("|") {
			r.take(")")
			return
		}
	}
}

// test reads what follows [[.
func (r *reader) test() {
	for r.lines() != eof && !r.takeWord("]]") {
		r.pieces++
		start := r.pos
		switch {
		case r.takeWord("=~"):
			r.blanks()
			r.word(regex)
		case r.takeWord("==", "=", "!="):
			r.blanks()
			r.word(pattern)
		case r.take("!("):
			r.pos--
			r.insert(" ")
		case r.take("("):
		default:
			r.word(pattern)
		}
		if r.pos == start {
			r.pos++
		}
	}
}
