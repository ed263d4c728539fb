package parse

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// zshKeyword reads word, which comes next, if it starts one of zsh's own forms.
func (r *reader) zshKeyword(word string) bool {
	m := r.checkpoint()
	switch word {
	case "always", "end":
		r.take(word)
	case "noglob", "nocorrect", "-":
		r.take(word)
		r.blanks()
		if r.atWordEnd() {
			r.respell(m, ":")
		} else {
			r.respell(m, "")
		}
	case "foreach":
		r.take(word)
		r.loopHead()
	case "repeat":
		r.take(word)
		r.blanks()
		r.word(pattern)
	default:
		return false
	}
	return true
}

// numberRange reads a glob such as <1-9>, if one comes next, and widens it.
func (r *reader) numberRange() bool {
	m := r.checkpoint()
	r.pos++
	r.digits()
	if r.take("-") {
		r.digits()
		if r.take(">") {
			r.respell(m, "[0-9]*")
			return true
		}
	}
	r.rewind(m)
	return false
}

// zshGroup reads parentheses in the word that began at start. A group of
// alternatives becomes an extended glob. Qualifiers only narrow a glob, and are
// dropped, but for the one that lets it match dotfiles.
func (r *reader) zshGroup(start int, as role) {
	m := r.checkpoint()
	r.insert(asLetter('@'))
	r.group()
	if r.unclosed || r.err != nil || as == pattern || m.pos == start {
		return
	}
	inside := r.text[m.pos+1 : r.pos-1]
	qualifiers, explicit := strings.CutPrefix(inside, "#q")
	unquoted := qualifiers[:strings.IndexAny(qualifiers+"'", `'"\`)]
	if !explicit && (!r.atWordEnd() || strings.ContainsAny(unquoted, "|(")) {
		return
	}
	if runsCode(qualifiers) {
		r.noteHiddenCode(r.givenOffset(m.pos), "this glob qualifier can run code", "select the files with find, or test them in a loop")
	}
	r.respell(m, "")
	if strings.Contains(qualifiers, "D") {
		r.matchDotfiles(start, m.pos)
	}
}

// matchDotfiles puts {,.} before the last name of the glob in a range of the
// text, whose qualifiers the latest edit has dropped.
func (r *reader) matchDotfiles(start, end int) {
	switch glob := r.text[start:end]; {
	case !strings.ContainsAny(glob, "'\"`{("):
		name, at := start+strings.LastIndexByte(glob, '/')+1, len(r.edits)
		for at > 0 && r.edits[at-1].start >= name {
			at--
		}
		r.edits = slices.Insert(r.edits, at, edit{start: name, end: name, text: "{,.}"})
	case strings.HasSuffix(glob, "/*"):
		r.edits[len(r.edits)-1] = edit{start: end - 1, end: r.pos, text: "{,.}*"}
	}
}

// runsCode reports whether glob qualifiers may hold e:code: or +function.
func runsCode(qualifiers string) bool {
	for i := range len(qualifiers) {
		switch qualifiers[i] {
		case '$', '`':
			return true
		case 'e':
			if i+1 < len(qualifiers) && (i == 0 || qualifiers[i-1] != ':' || qualifiers[0] != ':') {
				return true
			}
		case '+':
			if i+1 < len(qualifiers) && !ascii.IsDigit(qualifiers[i+1]) {
				return true
			}
		}
	}
	return false
}

// zshParameter reads what follows ${, and reports whether it may be well formed.
func (r *reader) zshParameter(in quoting) bool {
	if r.seesAny("{ \t\n|") {
		return false
	}
	if r.take("(") {
		for c := r.peek(); c != ')' && c != eof; c = r.peek() {
			r.pos++
		}
	}
	r.operand(in)
	return true
}

func (j *job) noteHiddenCode(offset int, cause, hint string) {
	if j.hiddenCode == nil {
		j.hiddenCode = &Error{Offset: offset, Cause: cause, Hint: hint, HidesCode: true}
	}
}
