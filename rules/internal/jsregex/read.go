package jsregex

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A reader reads a regular expression in JavaScript's syntax. One pass checks
// it and finds the text that a match needs, at a small part of what compiling
// costs. With out set, the pass also writes it in RE2's syntax.
type reader struct {
	rest  string
	out   *strings.Builder
	depth int
	err   error

	needs   []string // text that every match holds
	fold    bool     // it ignores case, in whole or in part
	loose   bool     // RE2 lacks something in it, so out matches more than it does
	suspect string   // why it may not mean what its author thinks
}

const (
	digits = "0123456789"

	maxDepth  = 100
	maxRepeat = 1000 // RE2's limit

	jsSpace    = `\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	jsNotSpace = `\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`
	anyRune = `\x00-\x{10ffff}`
)

// read returns keys of which every match holds one; none if there are no such words.
func (p *reader) read() ([]key, error) {
	// Not JavaScript, but the same files are read by hooks in Python.
	if p.take("(?i)") {
		p.fold = true
		p.write("(?i)")
	}
	keys := p.alternatives()
	if p.rest != "" {
		p.fail(`a ) closes nothing: write \) for the character`)
	}
	return keys, p.err
}

func (p *reader) fail(cause string) {
	if p.err == nil {
		p.err = errors.New(cause)
	}
	p.rest = ""
}

func (p *reader) take(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

func (p *reader) write(s string) {
	if p.out != nil {
		p.out.WriteString(s)
	}
}

func (p *reader) writeRune(r rune) {
	if p.out != nil {
		fmt.Fprintf(p.out, `\x{%x}`, r)
	}
}

func (p *reader) alternatives() []key {
	needed := len(p.needs)
	keys := p.sequence()
	for p.take("|") {
		p.write("|")
		if more := p.sequence(); keys != nil && more != nil {
			keys = append(keys, more...)
		} else {
			keys = nil
		}
		p.needs = p.needs[:needed]
	}
	return keys
}

func (p *reader) sequence() []key {
	var best key
	var grouped []key
	boundary := false
	for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
		needed, afterBoundary := len(p.needs), boundary
		boundary = strings.HasPrefix(p.rest, `\b`)
		text, keys, repeatable := p.atom()
		if optional := p.quantifier(repeatable); optional {
			p.needs = p.needs[:needed]
			continue
		}
		if text != "" {
			p.needs = append(p.needs, text)
		}
		if k := bestKey(text, afterBoundary); len(k.text) > len(best.text) {
			best = k
		}
		if shortest(keys) > shortest(grouped) {
			grouped = keys
		}
	}
	if best.text == "" || shortest(grouped) > len(best.text) {
		return grouped
	}
	return []key{best}
}

func shortest(keys []key) int {
	if len(keys) == 0 {
		return 0
	}
	return len(slices.MinFunc(keys, func(a, b key) int { return cmp.Compare(len(a.text), len(b.text)) }).text)
}

// atom reads a group, a class, an assertion or a run of plain text.
func (p *reader) atom() (text string, keys []key, repeatable bool) {
	switch {
	case p.take("("):
		return "", p.group(), true
	case p.take("["):
		p.class()
	case p.take("."):
		p.write(`[^\n\r\x{2028}\x{2029}]`)
	case p.rest[0] == '^' || p.rest[0] == '$':
		p.write(p.rest[:1])
		p.rest = p.rest[1:]
		return "", nil, false
	case strings.HasPrefix(p.rest, `\b`) || strings.HasPrefix(p.rest, `\B`):
		p.write(p.rest[:2])
		p.rest = p.rest[2:]
		return "", nil, false
	case p.take(`\`):
		return p.escapedAtom(), nil, true
	case startsQuantifier(p.rest):
		return "", nil, false
	default:
		return p.plain(), nil, true
	}
	return "", nil, true
}

// plain reads a run of ordinary characters. One that is repeated is a run of its own.
func (p *reader) plain() string {
	_, end := utf8.DecodeRuneInString(p.rest)
	for end < len(p.rest) && !isSyntax(p.rest[end]) {
		_, size := utf8.DecodeRuneInString(p.rest[end:])
		if startsQuantifier(p.rest[end+size:]) {
			break
		}
		end += size
	}
	text := p.rest[:end]
	p.rest = p.rest[end:]
	for _, r := range text {
		p.writeRune(r)
	}
	return text
}

func isSyntax(b byte) bool {
	switch b {
	case '\\', '(', ')', '[', '{', '.', '^', '$', '|', '*', '+', '?':
		return true
	}
	return false
}

func (p *reader) escapedAtom() (text string) {
	switch {
	case p.rest == "":
	case '1' <= p.rest[0] && p.rest[0] <= '9':
		p.rest, p.loose = strings.TrimLeft(p.rest, digits), true
		p.write("(?:[" + anyRune + "]*)")
		return ""
	case strings.HasPrefix(p.rest, "k<") && strings.Contains(p.rest, ">"):
		_, p.rest, _ = strings.Cut(p.rest, ">")
		p.loose = true
		p.write("(?:[" + anyRune + "]*)")
		return ""
	case p.rest[0] < utf8.RuneSelf && !ascii.IsWord(p.rest[0]):
		text = p.rest[:1]
	}
	p.write("[")
	p.writeMember(p.escape())
	p.write("]")
	return text
}

// escape reads what follows a backslash: a character, or a set of them in RE2's syntax.
func (p *reader) escape() (r rune, set string) {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 {
		p.fail(`it ends in a lone \`)
		return 0, ""
	}
	p.rest = p.rest[size:]
	if i := strings.IndexRune("sSdDwW", r); i >= 0 {
		return 0, [...]string{jsSpace, jsNotSpace, `\d`, `\D`, `\w`, `\W`}[i]
	}
	if i := strings.IndexRune("tnvfrb0", r); i >= 0 {
		return rune("\t\n\v\f\r\b\x00"[i]), ""
	}
	if i := strings.IndexRune("xu", r); i >= 0 && len(p.rest) >= 2<<i {
		if code, err := strconv.ParseUint(p.rest[:2<<i], 16, 16); err == nil {
			p.rest = p.rest[2<<i:]
			return rune(code), ""
		}
	}
	switch {
	case r == 'c' && p.rest != "" && ascii.IsLetter(p.rest[0]):
		r, p.rest = rune(p.rest[0]%32), p.rest[1:]
	case r < utf8.RuneSelf && ascii.IsLetter(byte(r)):
		p.suspect = fmt.Sprintf(`in JavaScript, \%c is only the letter %[1]c`, r)
	}
	return r, ""
}

func (p *reader) writeMember(r rune, set string) {
	if set == "" {
		p.writeRune(r)
	}
	p.write(set)
}

func (p *reader) member() (r rune, set string) {
	if p.take(`\`) {
		return p.escape()
	}
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r, ""
}

func (p *reader) class() {
	switch {
	case p.take("]"):
		p.write("[^" + anyRune + "]")
		return
	case p.take("^]"):
		p.write("[" + anyRune + "]")
		return
	case p.take("^"):
		p.write("[^")
	default:
		p.write("[")
	}
	if strings.HasPrefix(p.rest, "[:") && strings.Contains(p.rest, ":]") {
		p.suspect = `JavaScript has no classes such as [:space:]: use \s, \w, \d or a range`
	}
	for !p.take("]") {
		if p.rest == "" {
			p.fail(`a [ is never closed: write \[ for the character`)
			return
		}
		low, lowSet := p.member()
		p.writeMember(low, lowSet)
		if len(p.rest) < 2 || p.rest[1] == ']' || !p.take("-") {
			continue
		}
		high, highSet := p.member()
		switch {
		case lowSet != "" || highSet != "":
			p.writeRune('-')
		case high < low:
			p.fail(fmt.Sprintf("the range from %q to %q is out of order", low, high))
		default:
			p.write("-")
		}
		p.writeMember(high, highSet)
	}
	p.write("]")
}

func (p *reader) group() []key {
	p.depth++
	if p.depth > maxDepth {
		p.fail("its groups are nested more than 100 deep")
	}
	opening, out, needed := "(?:", p.out, len(p.needs)
	around := p.take("?=") || p.take("?!") || p.take("?<=") || p.take("?<!")
	switch {
	case around, p.take("?:"):
	case p.take("?i:"):
		opening, p.fold = "(?i:", true
	case p.take("?<"):
		name, rest, closed := strings.Cut(p.rest, ">")
		p.rest = rest
		if !closed || name == "" || !ascii.IsLetter(name[0]) && name[0] != '_' || ascii.WordLength(name) < len(name) {
			p.fail("a group's name is not valid")
		}
	case p.take("?"):
		p.fail("JavaScript has no such (? group: a named one is (?<name>…), and (?i) may only come first")
	}
	p.write(opening)
	if around {
		p.out, p.loose = nil, true
	}
	keys := p.alternatives()
	p.out = out
	if !p.take(")") {
		p.fail(`a ( is never closed: write \( for the character`)
	}
	p.write(")")
	p.depth--
	if around {
		p.needs = p.needs[:needed]
		return nil
	}
	return keys
}

// startsQuantifier reports whether s starts with a quantifier.
func startsQuantifier(s string) bool {
	_, _, size := quantifierAt(s)
	return size > 0
}

// quantifierAt returns the bounds and length of the quantifier that starts s. No upper bound is -1.
func quantifierAt(s string) (low, high, size int) {
	switch {
	case s == "":
		return 0, 0, 0
	case s[0] == '*':
		return 0, -1, 1
	case s[0] == '+':
		return 1, -1, 1
	case s[0] == '?':
		return 0, 1, 1
	case s[0] != '{':
		return 0, 0, 0
	}
	after := strings.TrimLeft(s[1:], digits+",")
	from, to, ranged := strings.Cut(s[1:len(s)-len(after)], ",")
	low, err := strconv.Atoi(from)
	high = low
	if ranged && err == nil {
		high, err = strconv.Atoi(cmp.Or(to, "-1"))
	}
	if err != nil || !strings.HasPrefix(after, "}") {
		return 0, 0, 0
	}
	return low, high, len(s) - len(after) + 1
}

// quantifier reads one if there is one, and reports whether it lets its atom be left out.
func (p *reader) quantifier(repeatable bool) (optional bool) {
	low, high, size := quantifierAt(p.rest)
	if size == 0 {
		return false
	}
	written := p.rest[:size]
	p.rest = p.rest[size:]
	switch {
	case !repeatable:
		p.fail(fmt.Sprintf(`%s has nothing before it to repeat: write .* for any text, or \%c for the character`, written, written[0]))
	case 0 <= high && high < low:
		p.fail("the numbers in " + written + " are out of order")
	case max(low, high) > maxRepeat:
		p.loose = true
		p.write("*")
	case written[0] == '{':
		p.write(strings.Replace(fmt.Sprintf("{%d,%d}", low, high), "-1", "", 1))
	default:
		p.write(written)
	}
	if p.take("?") {
		p.write("?")
	}
	return low == 0
}
