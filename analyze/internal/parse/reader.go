package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A reader goes over one piece of code as the shell's own reader does, and
// collects the edits after which the grammar reads it the same way. It leaves
// syntax errors for the grammar to report.
type reader struct {
	*job
	*source
	start      int
	depth      int
	inSubst    bool // within $( ), where a here-document may end at its )
	bodiesRead int  // of here-documents
	pieces     int  // of which each level of nesting takes at least one
	defines    bool // it has read the head of a function
	unclosed   bool // the text ended inside a quote or bracket

	pos      int
	edits    []edit
	subtrees []subtree
	pending  []heredoc // those whose bodies start at the next newline
}

// A subtree is a node that was parsed on its own. It takes the place of the
// stand-in that an edit left at the same offset of the reader's text.
type subtree struct {
	at   int
	node syntax.Node
}

// eof is what peek returns at the end; [readable] leaves no NUL in the text.
const eof = 0

// peek returns the next byte, after removing any line continuations before it.
func (r *reader) peek() byte {
	for r.pos < len(r.text) && r.err == nil {
		c := r.text[r.pos]
		if c != '\\' || !strings.HasPrefix(r.text[r.pos:], "\\\n") {
			return c
		}
		r.replace(2, "")
	}
	return eof
}

// take moves past s if it comes next.
func (r *reader) take(s string) bool {
	pos, edits := r.pos, len(r.edits)
	for i := range len(s) {
		if r.peek() != s[i] {
			r.pos, r.edits = pos, r.edits[:edits]
			return false
		}
		r.pos++
	}
	return true
}

// takeFirst moves past the first of the alternatives that comes next, if one does.
func (r *reader) takeFirst(alternatives ...string) bool {
	return slices.ContainsFunc(alternatives, r.take)
}

// takeInZsh moves past s if it comes next and the shell is zsh.
func (r *reader) takeInZsh(s string) bool { return r.zsh && r.take(s) }

// sees reports whether s comes next.
func (r *reader) sees(s string) bool {
	pos, edits := r.pos, len(r.edits)
	found := r.take(s)
	r.pos, r.edits = pos, r.edits[:edits]
	return found
}

// seesAny reports whether the next byte is one of set.
func (r *reader) seesAny(set string) bool { return strings.IndexByte(set, r.peek()) >= 0 }

// close moves past the byte that ends a quote or bracket.
func (r *reader) close() {
	if r.peek() == eof {
		r.unclosed = true
		return
	}
	r.pos++
}

// replace moves past the next n bytes, and gives the grammar text instead.
func (r *reader) replace(n int, text string) {
	r.edits = append(r.edits, edit{start: r.pos, end: r.pos + n, text: text})
	r.pos += n
}

func (r *reader) insert(text string) { r.replace(0, text) }

// literal moves past the next byte, which the grammar is to take as a letter.
func (r *reader) literal() { r.replace(1, asLetter(r.text[r.pos])) }

// A checkpoint is a state that a reader can go back to.
type checkpoint struct {
	pos, edits, subtrees, comments int
	pending                        []heredoc
	unclosed                       bool
}

func (r *reader) checkpoint() checkpoint {
	return checkpoint{r.pos, len(r.edits), len(r.subtrees), len(r.comments), r.pending, r.unclosed}
}

// rewind goes back to m, to read the text in another way.
func (r *reader) rewind(m checkpoint) {
	r.spend(r.pos - m.pos)
	r.pos, r.pending, r.unclosed = m.pos, m.pending, m.unclosed
	r.edits, r.subtrees, r.comments = r.edits[:m.edits], r.subtrees[:m.subtrees], r.comments[:m.comments]
}

// respell gives the grammar text instead of all that was read since m.
func (r *reader) respell(m checkpoint, text string) {
	r.edits = append(r.edits[:m.edits], edit{start: m.pos, end: r.pos, text: text})
	r.subtrees = r.subtrees[:m.subtrees]
}

// since returns the text read since m, without its line continuations.
func (r *reader) since(m checkpoint) string {
	if len(r.edits) == m.edits {
		return r.text[m.pos:r.pos]
	}
	return strings.ReplaceAll(r.text[m.pos:r.pos], "\\\n", "")
}

// spend accounts for reading n bytes again, which keeps the time linear.
func (r *reader) spend(n int) {
	if !r.rereading.Spend(n) {
		r.fail(&Error{Offset: r.givenOffset(r.pos), Cause: "the text has too many substitutions, or brackets that nest or are left open", Hint: flatterHint, Limit: true})
	}
}

func (r *reader) fail(err *Error) {
	if r.err == nil {
		r.err = err
	}
}

// enter starts a level of nesting, which leave ends.
func (r *reader) enter() {
	r.pieces++
	r.depth++
	if r.depth > maxDepth {
		r.fail(tooDeep(r.givenOffset(r.pos)))
	}
}

func (r *reader) leave() { r.depth-- }

// nested returns a reader for code within r's that is parsed on its own.
func (r *reader) nested(s *source, start int) *reader {
	const parseCost = 256 // even the smallest tree takes some kilobytes
	r.spend(parseCost)
	inner := &reader{job: r.job, source: s, start: start, pos: start, depth: r.depth}
	inner.enter()
	return inner
}

// blanks moves past spaces and a comment, and returns the next byte.
func (r *reader) blanks() byte {
	for {
		switch c := r.peek(); c {
		case ' ', '\t':
			r.pos++
		case '#':
			end := lineEnd(r.text, r.pos)
			r.comments = append(r.comments, effect.Span{Start: r.givenOffset(r.pos), End: r.givenOffset(end)})
			r.replace(end-r.pos, "")
		default:
			return c
		}
	}
}

// lines is like blanks, but also moves past newlines and the here-documents
// that follow them.
func (r *reader) lines() byte {
	for r.blanks() == '\n' {
		r.pos++
		r.bodies()
	}
	return r.peek()
}

func lineEnd(text string, from int) int {
	if n := strings.IndexByte(text[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(text)
}

// atWordEnd reports whether the next byte ends an unquoted word.
func (r *reader) atWordEnd() bool { return classes[r.peek()] == breaker }

// plainWord returns the next word, without moving past it, if it is short and
// has no quote or expansion: a reserved word, perhaps.
func (r *reader) plainWord() string {
	const longest = len("nocorrect")
	m := r.checkpoint()
	for n := 0; n < longest && classes[r.peek()] <= globMark; n++ {
		r.pos++
	}
	word := ""
	if r.atWordEnd() {
		word = r.since(m)
	}
	r.pos, r.edits = m.pos, r.edits[:m.edits]
	return word
}

// takeWord moves past blanks, and past the next word if it is one of words.
func (r *reader) takeWord(words ...string) bool {
	r.blanks()
	word := r.plainWord()
	return slices.Contains(words, word) && r.take(word)
}

// name moves past a variable's name, if one comes next.
func (r *reader) name() bool {
	if c := r.peek(); !ascii.IsWord(c) || ascii.IsDigit(c) {
		return false
	}
	for ascii.IsWord(r.peek()) {
		r.pos++
	}
	return true
}

func (r *reader) digits() bool {
	found := ascii.IsDigit(r.peek())
	for ascii.IsDigit(r.peek()) {
		r.pos++
	}
	return found
}
