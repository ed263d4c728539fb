package inline

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A token is a range of the code. Openers and closers always pair up, whatever
// the code is like, and a string is an opener, its pieces and a closer.
type token struct {
	kind       tokenKind
	start, end int32
	link       int32 // of an opener, the index of its closer; of characters, 1 + that of their provenance
}

func (t token) span() effect.Span { return effect.Span{Start: int(t.start), End: int(t.end)} }

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	punctToken
	newlineToken
	regexToken
	closeToken

	rawChars     // a piece of a string, with no escapes
	plainChars   // with only \\ and \'
	escapedChars // with the escapes of C

	parenToken // the openers start here
	bracketToken
	braceToken
	blockToken   // Python's indentation, or Ruby's do and def
	stringToken  // holds chars, and parenTokens for what is interpolated
	commandToken // a string that is run by the shell
	wordsToken   // a string that is split into a list
	globToken    // Perl's <*.c>
)

func (k tokenKind) opens() bool { return k >= parenToken }

type lexer struct {
	*Language
	text    string
	pos     int
	tokens  []token
	inert   []effect.Span // comments and search patterns
	open    []opening
	floor   int  // how many of open belong to the code around an interpolation
	tooDeep bool // and so it has stopped

	indent   int    // of the current line, in Python
	first    string // the first word of the current statement
	resumeAt int    // where code goes on after this line's here-documents
}

type opening struct {
	token  int // -1 for a Ruby keyword that only waits for its end
	kind   tokenKind
	indent int
}

// tokenize returns the tokens and inert spans of text, unless it nests too deeply.
func tokenize(d *Language, text string) (tokens []token, inert []effect.Span, ok bool) {
	l := lexer{Language: d, text: text, tokens: make([]token, 0, 8+len(text)/6)}
	if strings.HasPrefix(text, "#!") {
		l.comment("\n")
	}
	l.code(false)
	return l.tokens, l.inert, !l.tooDeep
}

// code reads tokens to the end of the text or, if inner, to the } of an interpolation.
func (l *lexer) code(inner bool) {
	floor := l.floor
	l.floor = len(l.open)
	for l.pos < len(l.text) && !l.tooDeep {
		c := l.text[l.pos]
		if c == '}' && inner && len(l.open) == l.floor {
			break
		}
		l.next(c)
	}
	for len(l.open) > l.floor {
		l.pop(0)
	}
	l.floor = floor
}

func (l *lexer) next(c byte) {
	switch {
	case c == '\n':
		l.newline()
	case c <= ' ':
		l.pos++
	case c == '\\' && l.sees("\\\n"):
		l.pos += 2
	case l.ownToken != nil && l.ownToken(l, c), l.commented(l.comments), l.quoted(c):
	case ascii.IsDigit(c):
		l.emit(numberToken, l.wordEnd(l.pos)-l.pos)
	case l.inWord(c):
		l.word()
	case l.variable(c):
	case c == '(', c == '[', c == '{':
		l.push(parenToken+tokenKind(strings.IndexByte("([{", c)), 1)
	case c == ')', c == ']', c == '}':
		l.close(parenToken+tokenKind(strings.IndexByte(")]}", c)), 1)
	default:
		l.punctuation(c)
	}
}

func (l *lexer) sees(s string) bool { return strings.HasPrefix(l.text[l.pos:], s) }

// at returns the byte at an offset, or 0 past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// find returns the offset of the next s from an offset, or that of the end.
func (l *lexer) find(from int, s string) int {
	from = min(from, len(l.text))
	if n := strings.Index(l.text[from:], s); n >= 0 {
		return from + n
	}
	return len(l.text)
}

// emit adds a token of the next n bytes.
func (l *lexer) emit(kind tokenKind, n int) {
	end := min(l.pos+n, len(l.text))
	l.tokens = append(l.tokens, token{kind: kind, start: int32(l.pos), end: int32(end)})
	l.pos = end
}

// last returns the latest token and, if it is a word or punctuation, its text.
func (l *lexer) last() (tokenKind, string) {
	if len(l.tokens) == 0 {
		return newlineToken, ""
	}
	t := l.tokens[len(l.tokens)-1]
	if t.kind != wordToken && t.kind != punctToken {
		return t.kind, ""
	}
	return t.kind, l.text[t.start:t.end]
}

func (l *lexer) push(kind tokenKind, n int) {
	l.open = append(l.open, opening{len(l.tokens), kind, l.indent})
	l.tooDeep = l.tooDeep || len(l.open) > maxDepth
	l.emit(kind, n)
}

func (l *lexer) pop(n int) {
	top := l.open[len(l.open)-1]
	l.open = l.open[:len(l.open)-1]
	if top.token < 0 {
		l.emit(newlineToken, n) // the "end" of Ruby's if, which has no opener
		return
	}
	l.tokens[top.token].link = int32(len(l.tokens))
	l.emit(closeToken, n)
}

// close ends the innermost opener of a kind, and any left open inside it.
func (l *lexer) close(kind tokenKind, n int) {
	for i := len(l.open) - 1; i >= l.floor; i-- {
		if l.open[i].kind == kind {
			for len(l.open) > i+1 {
				l.pop(0)
			}
			l.pop(n)
			return
		}
	}
	l.pos += n
}

// innermost returns the kind of the innermost opener; blockToken if there is none.
func (l *lexer) innermost() tokenKind {
	if len(l.open) == 0 {
		return blockToken
	}
	return l.open[len(l.open)-1].kind
}

// A comment runs from its opener to its closer. With no closer, the rest of the text is data.
type comment struct{ opener, closer string }

var hashComments = []comment{{"#", "\n"}}

// commented reads one of the comments, if it comes next.
func (l *lexer) commented(comments []comment) bool {
	i := slices.IndexFunc(comments, func(c comment) bool { return l.sees(c.opener) })
	switch {
	case i < 0:
		return false
	case comments[i].closer == "":
		l.pos = len(l.text)
	default:
		l.comment(comments[i].closer)
	}
	return true
}

func (l *lexer) comment(closer string) {
	end := l.find(l.pos+1, closer)
	if closer != "\n" {
		end = min(end+len(closer), len(l.text))
	}
	l.inert = append(l.inert, effect.Span{Start: l.pos, End: end})
	l.pos = end
}

func (l *lexer) newline() {
	in := l.innermost()
	if l.lineContinues() {
		l.pos++
	} else {
		l.endStatement()
		l.emit(newlineToken, 1)
	}
	l.pos, l.resumeAt = min(max(l.pos, l.resumeAt), len(l.text)), 0
	if l.indents && in == blockToken {
		l.dedent()
	} else if isWordByte(l.at(l.pos + 1)) {
		l.commented(l.lineComments)
	}
}

// lineContinues reports whether a line break here ends no statement.
func (l *lexer) lineContinues() bool {
	kind, text := l.last()
	in := l.innermost()
	inBrackets := in != blockToken && (in != braceToken || l.indents)
	afterOperator := kind == punctToken && !l.indents && text != "++" && text != "--" && text != "|"
	return kind == newlineToken || l.semicolons || inBrackets || afterOperator
}

func (l *lexer) endStatement() {
	if l.endBlocks && l.first != "" && l.first == l.defines {
		l.push(blockToken, 0)
	}
	l.first = ""
}

// dedent closes the blocks that the line which starts here is not part of.
func (l *lexer) dedent() {
	start := l.pos
	for l.at(l.pos) == ' ' || l.at(l.pos) == '\t' {
		l.pos++
	}
	if c := l.at(l.pos); c == '\n' || c == '\r' || c == '#' {
		return
	}
	l.indent = l.pos - start
	for len(l.open) > l.floor && l.indent <= l.open[len(l.open)-1].indent {
		l.pop(0)
		l.emit(newlineToken, 0)
	}
}

func (l *lexer) inWord(c byte) bool { return isWordByte(c) || strings.IndexByte(l.nameBytes, c) >= 0 }

func (l *lexer) wordEnd(i int) int {
	for l.inWord(l.at(i)) {
		i++
	}
	return i
}

func (l *lexer) word() {
	end := l.wordEnd(l.pos)
	if strings.IndexByte(l.nameEnds, l.at(end)) >= 0 && l.at(end+1) != '=' {
		end++
	}
	word := l.text[l.pos:end]
	kind, before := l.last()
	starts := kind == newlineToken || kind.opens() || before == ";"
	if starts && l.innermost() == blockToken {
		l.first = word
	}
	isMember := before == "->" || before != "" && before == l.dot
	if isMember || l.ownWord == nil || !l.ownWord(l, word, starts || kind == punctToken) {
		l.emit(wordToken, len(word))
	}
}

// variable reads a name with a sigil, if one starts with c.
func (l *lexer) variable(c byte) bool {
	if strings.IndexByte(l.sigils, c) < 0 || c == '%' && !l.wantsOperand() {
		return false
	}
	end := l.wordEnd(l.pos + 1)
	if end == l.pos+1 {
		// Such as $' and $#list, whose second byte must not start a string or comment.
		if c != '$' || !strings.ContainsRune(`#'"/\&!?|,.;@^`+"`", rune(l.at(end))) {
			return false
		}
		end = l.wordEnd(end + 1)
	}
	l.emit(wordToken, end-l.pos)
	return true
}

// wantsOperand reports whether an operand comes next, so that / starts a regular expression.
func (l *lexer) wantsOperand() bool {
	switch kind, text := l.last(); kind {
	case numberToken, regexToken:
		return false
	case closeToken:
		return l.patternActions && l.text[l.tokens[len(l.tokens)-1].end-1] == '}'
	case punctToken:
		return text != "++" && text != "--"
	case wordToken:
		switch text {
		case "return", "if", "unless", "while", "and", "or", "not", "when", "case", "split", "grep", "print", "typeof":
			return true
		}
		// A call without parentheses, as in: scan /x/
		return l.bareCalls && ascii.IsLetter(text[0]) && l.text[l.pos-1] == ' ' && l.at(l.pos+1) != ' '
	}
	return true
}

func (l *lexer) punctuation(c byte) {
	n := 1
	if next := l.at(l.pos + 1); strings.IndexByte("=<>&|.:+-*?~", next) >= 0 {
		for op := range strings.SplitSeq("=== !== ... ||= == != <= >= =~ !~ => -> :: := && || ?? ?. &. |& ++ -- += -= .= *= /= ** << >> ..", " ") {
			if l.sees(op) {
				n = len(op)
				break
			}
		}
	}
	if l.indents && c == ':' && n == 1 && l.innermost() == blockToken && startsBlock(l.first) {
		l.first = ""
		l.push(blockToken, 1)
		return
	}
	if c == ';' {
		l.endStatement()
	}
	continues := strings.IndexByte(l.leaders, c) >= 0 && (c != '+' || n == 1)
	if kind, _ := l.last(); continues && kind == newlineToken && len(l.tokens) > 0 {
		l.tokens = l.tokens[:len(l.tokens)-1]
	}
	l.emit(punctToken, n)
}

func startsBlock(word string) bool {
	switch word {
	case "if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "class", "async", "match", "case":
		return true
	}
	return false
}

func isWordByte(c byte) bool { return c >= utf8.RuneSelf || ascii.IsWord(c) }
