package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/internal/escape"
)

// A heredoc is a here-document whose body is still to be read.
type heredoc struct {
	redirect  *syntax.Redirect
	delimiter string
	quoted    bool
}

// heredoc reads the operator and delimiter of a here-document. The grammar sees
// a plain redirection instead, and never the body.
func (r *reader) heredoc() {
	m := r.checkpoint()
	op := syntax.Hdoc
	r.take("<<")
	if r.take("-") {
		op = syntax.DashHdoc
	}
	r.blanks()
	word := r.checkpoint()
	r.word(argument)
	if r.pos == word.pos || r.unclosed {
		return
	}
	h := heredoc{redirect: &syntax.Redirect{Op: op}}
	h.delimiter, h.quoted = delimiter(r.text[word.pos:r.pos])
	h.redirect.Word = r.literalWord(word.pos, r.pos, h.delimiter)
	h.redirect.Hdoc = r.literalWord(word.pos, r.pos, "")
	r.respell(m, "<_")
	r.subtrees = append(r.subtrees, subtree{m.pos, h.redirect})
	r.pending = append(r.pending, h)
}

// delimiter removes the quotes from word, and reports whether it had any.
func delimiter(word string) (text string, quoted bool) {
	var b strings.Builder
	inDouble := false
	for i := 0; i < len(word); i++ {
		c, rest := word[i], word[i+1:]
		switch {
		case c == '\\' && strings.HasPrefix(rest, "\n"):
			i++
			continue
		case c == '\\' && rest != "" && (!inDouble || strings.IndexByte("$`\"\\", rest[0]) >= 0):
			i++
			b.WriteByte(rest[0])
		case c == '"':
			inDouble = !inDouble
		case !inDouble && c == '$' && strings.HasPrefix(rest, `"`):
		case !inDouble && c == '$' && strings.HasPrefix(rest, "'"):
			end := 1
			for ; end < len(rest) && rest[end] != '\''; end++ {
				if rest[end] == '\\' {
					end++
				}
			}
			b.WriteString(readable(escape.Decode(restoreBytes(rest[1:min(end, len(rest))]), escape.Dollar)).text)
			i += end + 1
		case !inDouble && c == '\'':
			inside, _, _ := strings.Cut(rest, "'")
			b.WriteString(inside)
			i += len(inside) + 1
		default:
			b.WriteByte(c)
			continue
		}
		quoted = true
	}
	return b.String(), quoted
}

// bodies reads the bodies of the pending here-documents.
func (r *reader) bodies() {
	pending := r.pending
	r.pending = nil
	for _, h := range pending {
		if r.err != nil {
			return
		}
		m := r.checkpoint()
		body := r.body(h)
		r.bodiesRead++
		r.respell(m, "")
		r.spend(len(body.text))
		switch {
		case body.text == "":
		case h.quoted || !strings.ContainsAny(body.text, "$`\\"):
			h.redirect.Hdoc = (&reader{job: r.job, source: body}).literalWord(0, len(body.text), body.text)
		default:
			h.redirect.Hdoc = r.nested(body, 0).document()
		}
	}
}

// body moves past the lines of a here-document and its delimiter. Bash finds
// that line by line, whatever quotes or substitutions are open.
func (r *reader) body(h heredoc) *source {
	start := r.pos
	var edits []edit
	for r.pos < len(r.text) {
		first, earlier := r.pos, len(edits)
		if h.redirect.Op == syntax.DashHdoc && !strings.HasPrefix(h.delimiter, "\t") {
			for r.pos < len(r.text) && r.text[r.pos] == '\t' {
				r.pos++
			}
			if r.pos > first {
				edits = append(edits, edit{start: first, end: r.pos})
			}
		}
		end, joins := lineEnd(r.text, r.pos), len(edits)
		for !h.quoted && end < len(r.text) && endsInEscape(r.text[r.pos:end]) {
			edits = append(edits, edit{start: end - 1, end: end + 1})
			end = lineEnd(r.text, end+1)
		}
		line := r.text[r.pos:end]
		if len(edits) > joins {
			line = strings.ReplaceAll(line, "\\\n", "")
		}
		rest, found := strings.CutPrefix(line, h.delimiter)
		if found && r.inSubst && !r.zsh && strings.Contains(rest, ")") {
			r.take(h.delimiter)
			return r.derive(start, first, edits[:earlier])
		}
		r.pos = min(end+1, len(r.text))
		if found && rest == "" {
			return r.derive(start, first, edits[:earlier])
		}
	}
	return r.derive(start, r.pos, edits)
}

// endsInEscape reports whether line ends in a backslash that is not itself escaped.
func endsInEscape(line string) bool {
	return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1
}

// document reads all of r's text as the body of an unquoted here-document, and
// returns a double-quoted word of the same value.
func (r *reader) document() *syntax.Word {
	r.insert(`"`)
	for c := r.peek(); c != eof; c = r.peek() {
		switch {
		case c == '"':
			r.literal()
		case c == '\\' && (r.pos+1 == len(r.text) || r.text[r.pos+1] == '"'):
			r.replace(1, `\\`)
		case c != '\'' && classes[c] == opener:
			m := r.checkpoint()
			r.expansion(document)
			if r.unclosed {
				r.rewind(m)
				r.insert(`\`)
				r.pos++
			}
		default:
			r.pos++
		}
	}
	r.insert(`"`)
	stmts, err := r.statements()
	quoted := onlyQuoted(stmts)
	if err == nil && quoted == nil {
		err = &Error{Offset: r.givenOffset(0), Cause: "the expansions in this here-document can be read in two ways", Hint: "quote its delimiter"}
	}
	if err != nil {
		r.fail(err)
		return r.literalWord(0, len(r.text), r.text)
	}
	quoted.Right = position(r.givenOffset(len(r.text) - 1))
	return word(quoted)
}

// onlyQuoted returns the double-quoted text that the statements consist of. It
// is nil if the grammar took a quote inside for the end.
func onlyQuoted(stmts []*syntax.Stmt) *syntax.DblQuoted {
	if len(stmts) != 1 || len(stmts[0].Redirs) > 0 {
		return nil
	}
	call, _ := stmts[0].Cmd.(*syntax.CallExpr)
	if call == nil || len(call.Args) != 1 || len(call.Args[0].Parts) != 1 {
		return nil
	}
	quoted, _ := call.Args[0].Parts[0].(*syntax.DblQuoted)
	return quoted
}

// literalWord returns a word of the given value that spans a range of r's text.
func (r *reader) literalWord(start, end int, value string) *syntax.Word {
	part := &syntax.SglQuoted{Left: position(r.givenOffset(start)), Right: position(r.givenOffset(end - 1)), Value: restoreBytes(value)}
	return word(part)
}
