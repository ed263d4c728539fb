// Package jsregex matches regular expressions in JavaScript's syntax, as rules files
// have them. A hook reads hundreds and needs few, so none is compiled until a text could match it.
package jsregex

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// BacktrackLimit is how long one match may take that RE2 cannot make.
const BacktrackLimit = 250 * time.Millisecond

var errBacktracking = errors.New("it passed the limit of 250 ms of backtracking")

// A Regex is one expression. Once it is parsed, it is safe for concurrent use.
type Regex struct {
	source string
	keys   []key
	needs  []string

	exact, folded atomic.Pointer[engine]
}

// An engine is a compiled regex. RE2 decides alone if it can. If not, it screens
// out what cannot match, and a backtracking engine decides about the rest.
type engine struct {
	linear    *regexp.Regexp
	backtrack *regexp2.Regexp // of version 1, as version 2 is slower to initialise in every process
	suspect   string          // why the regex may not mean what its author thinks
	err       error
}

// Parse checks the source, and makes re stand for it.
func (re *Regex) Parse(source string) (err error) {
	p := reader{rest: source, needs: make([]string, 0, 4)}
	re.keys, err = p.read()
	re.source = source
	if !p.fold {
		re.needs = p.needs
	}
	return err
}

func (re *Regex) engine(fold bool) *engine {
	compiled, flags := &re.exact, ""
	if fold {
		compiled, flags = &re.folded, "(?i)"
	}
	if compiled.Load() == nil {
		compiled.Store(newEngine(flags, re.source))
	}
	return compiled.Load()
}

func newEngine(flags, source string) *engine {
	p := reader{rest: source, out: new(strings.Builder)}
	_, err := p.read()
	e := &engine{suspect: p.suspect, err: err}
	if err != nil {
		return e
	}
	e.linear, e.err = regexp.Compile(flags + p.out.String())
	if e.err == nil && !p.loose {
		return e
	}
	e.backtrack, e.err = regexp2.Compile(flags+source, regexp2.ECMAScript)
	if e.err == nil {
		e.backtrack.MatchTimeout = BacktrackLimit
	}
	return e
}

// MayMatch reports whether text holds all that the regex needs, which spares compiling it.
func (re *Regex) MayMatch(text string, fold bool) bool {
	return fold || !slices.ContainsFunc(re.needs, func(need string) bool { return !strings.Contains(text, need) })
}

// Find returns where the regex first matches in text. With fold it ignores case.
func (re *Regex) Find(text string, fold bool) (span effect.Span, found bool, err error) {
	e := re.engine(fold)
	if e.err != nil || e.linear != nil && !e.linear.MatchString(text) {
		return span, false, e.err
	}
	if e.backtrack == nil {
		at := e.linear.FindStringIndex(text)
		return effect.Span{Start: at[0], End: at[1]}, true, nil
	}
	m, err := e.backtrack.FindStringMatch(text)
	if err != nil {
		return span, false, errBacktracking // the library's error quotes the text, secrets and all
	}
	if m == nil {
		return span, false, nil
	}
	return effect.Span{Start: byteOffset(text, m.Index), End: byteOffset(text, m.Index+m.Length)}, true, nil
}

func byteOffset(text string, runes int) int {
	for offset := range text {
		runes--
		if runes < 0 {
			return offset
		}
	}
	return len(text)
}

// Literal returns the source of a regex that matches the phrase, however it is spaced.
func Literal(phrase string) string {
	words := strings.Fields(phrase)
	var b strings.Builder
	for i, word := range words {
		if i > 0 && ascii.IsWord(words[i-1][len(words[i-1])-1]) && ascii.IsWord(word[0]) {
			b.WriteString(`\s+`)
		} else if i > 0 {
			b.WriteString(`\s*`)
		}
		b.WriteString(regexp.QuoteMeta(word))
	}
	if text := strings.TrimSpace(phrase); ascii.IsWord(text[0]) {
		return `\b` + b.String()
	}
	return b.String()
}

// Flaw says why the regex cannot do what it seems to, if so.
func (re *Regex) Flaw() string {
	switch source, e := re.source, re.engine(false); {
	case e.err != nil:
		return "it does not compile: " + e.err.Error()
	case e.suspect != "":
		return e.suspect
	case strings.Contains(source, `\\s`) || strings.Contains(source, `\\b`):
		return `it asks for a backslash in the command: in single quotes, write \s and \b with just one`
	case len(source) > 2 && source[0] == '/' && strings.HasSuffix(strings.TrimRight(source, "gi"), "/") && strings.Contains(source, `\`):
		return "it asks for the slashes around it too: leave them out"
	}
	return ""
}
