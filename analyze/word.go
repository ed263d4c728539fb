package analyze

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// An expansion builds the fields of one word.
type expansion struct {
	in     *interp
	at     effect.Place
	mode   mode
	pieces []piece  // the field in hand
	fields []string // those that are finished
}

// A piece is part of a field. Only unquoted text can be a pattern.
type piece struct {
	text   string
	quoted bool
}

// mode says what a word is expanded for.
type mode uint8

const (
	asFields mode = iota // arguments: split and globbed
	asText               // one string
	asValue              // one string, for a variable to keep
)

// surroundings says what is around a part of a word.
type surroundings uint8

const (
	unquoted  surroundings = iota
	inOperand              // the unquoted word of ${v:-word}, which is split like any result
	inQuotes
)

// fields expands the arguments of a command.
func (in *interp) fields(words []*syntax.Word) []effect.Word {
	out := make([]effect.Word, 0, len(words))
	for _, w := range words {
		at := in.place(w)
		if s, ok := plain(w); ok {
			out = append(out, effect.Word{Text: s, Place: at})
			continue
		}
		e := expansion{in: in, at: at}
		spellings := in.braces(w)
		for _, parts := range spellings {
			e.parts(e.tilde(parts, len(spellings) == 1 && looksLikeAssignment(parts)), unquoted)
			e.finish()
		}
		if len(e.fields) > program.MaxValues {
			in.tooMany(at)
			e.fields = append(e.fields[:program.MaxValues], effect.Unknown)
		}
		for _, s := range e.fields {
			out = append(out, effect.Word{Text: s, Place: at})
		}
		if !in.spend(2 * len(e.fields)) {
			return nil
		}
	}
	in.spend(len(words))
	return out
}

// plain returns the text of a word that needs no expansion, as most do not.
func plain(w *syntax.Word) (string, bool) {
	if len(w.Parts) != 1 {
		return "", false
	}
	switch part := w.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsFunc(part.Value, startsExpansion)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if lit, ok := part.Parts[0].(*syntax.Lit); ok {
				return lit.Value, !strings.Contains(lit.Value, `\`)
			}
		}
	}
	return "", false
}

func startsExpansion(r rune) bool {
	return r == '\\' || r == '*' || r == '?' || r == '[' || r == '(' || r == '{' || r == '~'
}

// literal expands a word that is neither split nor globbed.
func (in *interp) literal(w *syntax.Word) string { return in.expandWhole(w, asText).string() }

// assignedText expands the right side of an assignment.
func (in *interp) assignedText(w *syntax.Word) string {
	e := in.expandWhole(w, asValue)
	longest := 0
	for _, p := range e.pieces {
		longest = max(longest, len(p.text))
	}
	s := e.string()
	// v="$v more" leaves the old text to be collected, so only the rest counts in full.
	in.spend((len(s)-longest)/bytesPerStep + len(s)/(copiedBytesPerStep/4))
	return s
}

// pattern expands a word into a pattern, in which quoted text is literal.
func (in *interp) pattern(w *syntax.Word) string { return in.expandWhole(w, asText).pattern() }

func (in *interp) expandWhole(w *syntax.Word, m mode) *expansion {
	e := &expansion{in: in, mode: m}
	if w != nil {
		e.at = in.place(w)
		e.parts(e.tilde(w.Parts, m == asValue), unquoted)
	}
	return e
}

func (e *expansion) parts(parts []syntax.WordPart, ctx surroundings) {
	in := e.in
	if !in.descend() {
		return
	}
	defer in.ascend()
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.lit(part.Value, ctx)
		case *syntax.SglQuoted:
			e.singleQuoted(part)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				e.add("", true)
			}
			e.parts(part.Parts, inQuotes)
		case *syntax.ParamExp:
			in.markLive(part)
			e.param(part, ctx)
		case *syntax.CmdSubst:
			in.markLive(part)
			e.result(in.substitute(part), ctx)
		case *syntax.ProcSubst:
			in.markLive(part)
			e.add(in.substituteProcess(part), true)
		case *syntax.ArithmExp:
			in.markLive(part)
			e.result(in.arithm(part.X).String(), ctx)
		default:
			e.add(effect.Unknown, true)
		}
	}
}

func (e *expansion) singleQuoted(q *syntax.SglQuoted) {
	s := q.Value
	if q.Dollar {
		s, _, _ = strings.Cut(escape.Decode(s, escape.Dollar), "\x00")
	}
	e.add(s, true)
}

// lit adds literal text, taking out the backslashes that quote something here.
func (e *expansion) lit(s string, ctx surroundings) {
	if ctx == inQuotes && s != "" {
		e.add(unescapeQuoted(s), true)
		return
	}
	for s != "" {
		at := nextEscape(s, ctx)
		switch {
		case at == 0:
			e.add(s[1:2], true)
			at = 2
		case ctx == inOperand:
			e.result(s[:at], ctx)
		default:
			e.add(s[:at], false)
		}
		s = s[at:]
	}
}

// unescapeQuoted returns the text that s stands for between double quotes.
func unescapeQuoted(s string) string {
	at := nextEscape(s, inQuotes)
	if at == len(s) {
		return s
	}
	var text strings.Builder
	text.Grow(len(s))
	for ; at < len(s); at = nextEscape(s, inQuotes) {
		text.WriteString(s[:at])
		text.WriteByte(s[at+1])
		s = s[at+2:]
	}
	text.WriteString(s)
	return text.String()
}

// nextEscape returns the index of the first backslash that quotes something, or len(s).
func nextEscape(s string, ctx surroundings) int {
	for at := 0; ; at++ {
		i := strings.IndexByte(s[at:], '\\')
		at += i
		if i < 0 || at == len(s)-1 {
			return len(s)
		}
		if ctx != inQuotes || strings.IndexByte("$`\"\\", s[at+1]) >= 0 {
			return at
		}
	}
}

func (e *expansion) add(s string, quoted bool) {
	if e.pieces == nil {
		e.pieces = make([]piece, 0, 4)
	}
	e.pieces = append(e.pieces, piece{s, quoted})
}

// finish ends the field in hand, if there is one, and matches it against the disk.
func (e *expansion) finish() {
	if len(e.pieces) == 0 {
		return
	}
	s := e.in.bounded(e.string())
	if e.hasPattern() && !e.in.option("noglob") {
		e.fields = append(e.fields, e.in.glob(e.pattern(), s, e.at)...)
	} else {
		e.fields = append(e.fields, s)
	}
	e.pieces = e.pieces[:0]
}

func (e *expansion) string() string {
	if len(e.pieces) == 1 {
		return e.pieces[0].text
	}
	size := 0
	for _, p := range e.pieces {
		size += len(p.text)
	}
	if size > program.MaxText {
		e.in.tooLong()
		return ""
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range e.pieces {
		b.WriteString(p.text)
	}
	return b.String()
}

func (e *expansion) hasPattern() bool {
	return slices.ContainsFunc(e.pieces, func(p piece) bool { return !p.quoted && strings.ContainsAny(p.text, "*?[(") })
}

func (e *expansion) pattern() string { return e.escaped(`\*?[]()|!^-`) }

func (e *expansion) regex() string { return e.escaped(`\*?[]()|^$.+{}`) }

// escaped returns the field with a backslash before each special character that was quoted.
func (e *expansion) escaped(special string) string {
	var b strings.Builder
	for _, p := range e.pieces {
		for i := 0; i < len(p.text) && b.Len() <= program.MaxText; i++ {
			if p.quoted && strings.IndexByte(special, p.text[i]) >= 0 {
				b.WriteByte('\\')
			}
			b.WriteByte(p.text[i])
		}
	}
	return b.String()
}
