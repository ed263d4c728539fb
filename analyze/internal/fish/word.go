package fish

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

const (
	digits    = "0123456789"
	nameChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" + digits
)

// A word is one argument, translated.
type word struct {
	bash    string
	text    string // its literal parts, which are its value unless it expands
	expands bool
	isMany  bool // it may come to any number of arguments
}

func join(words []word) string { return joinWith(words, " ") }

func joinWith(words []word, separator string) string {
	parts := make([]string, len(words))
	for i, w := range words {
		parts[i] = w.bash
	}
	return strings.Join(parts, separator)
}

// pattern returns the word for a case, where fish takes even a quoted * for a wildcard.
func (w word) pattern() string {
	if w.expands {
		return w.bash
	}
	parts := strings.Split(w.text, "*")
	for i, part := range parts {
		if part != "" || len(parts) == 1 {
			parts[i] = shellwords.Quote(part)
		}
	}
	return strings.Join(parts, "*")
}

// endsWord reports whether a word ends where rest starts. Within one, & is a plain character.
func endsWord(rest string) bool {
	if after, ok := strings.CutPrefix(rest, "&"); ok {
		return after == "" || strings.Contains(" \t\r\n;|&<>)", after[:1])
	}
	return rest == "" || strings.Contains(" \t\r\n;|<>)", rest[:1])
}

// A builder gathers the parts of a word.
type builder struct {
	bash, text strings.Builder
	quoted     int // how much of text is in bash
	expands    bool
	isMany     bool
}

// add appends a part that is not literal.
func (b *builder) add(bash string, isMany bool) {
	b.flush()
	b.bash.WriteString(bash)
	b.expands, b.isMany = true, b.isMany || isMany
}

func (b *builder) flush() {
	if text := b.text.String()[b.quoted:]; text != "" {
		b.bash.WriteString(shellwords.Quote(text))
	}
	b.quoted = b.text.Len()
}

func (b *builder) word() word {
	b.flush()
	if b.bash.Len() == 0 {
		b.bash.WriteString("''")
	}
	return word{b.bash.String(), b.text.String(), b.expands, b.isMany}
}

func (t *translator) word() word {
	outer, before := t.loops, t.Rest
	t.loops = nil
	var b builder
	if t.Take("~") {
		user := t.While(nameChars + "-.")
		if t.Take("/") {
			user += "/"
		}
		b.add("~"+user, false)
	}
	for !endsWord(t.Rest) {
		t.part(&b)
	}
	w := t.combinations(b.word())
	t.loops = outer
	// What both shells read alike stays as it is, so that advice can point at it and rewrite it.
	if written := t.Since(before); !w.expands && !strings.ContainsAny(written, "\\`$!{[&#\n") {
		w.bash = written
	}
	return w
}

// combinations returns the word once for each value of the lists in it, as $dirs/x is in fish.
func (t *translator) combinations(w word) word {
	if len(t.loops) == 1 && w.bash == loopItem(0) {
		w.bash = t.loops[0]
	} else if len(t.loops) > 0 {
		var loops strings.Builder
		for i, list := range t.loops {
			loops.WriteString("for " + loopVariable(i) + " in " + list + "; do ")
		}
		w.bash = "$(" + loops.String() + `printf '%s\n' ` + w.bash + strings.Repeat("; done", len(t.loops)) + ")"
	}
	return w
}

func loopVariable(i int) string { return "fish_item" + strconv.Itoa(i) }
func loopItem(i int) string     { return `"$` + loopVariable(i) + `"` }

// part reads one character of a word, or one quotation or expansion.
func (t *translator) part(b *builder) {
	switch {
	case t.Take("'"):
		t.quotation(b, '\'')
	case t.Take(`"`):
		t.quotation(b, '"')
	case t.Take("\\\n"):
	case t.Sees(`\`):
		b.text.WriteString(t.escape())
	case t.Take("("), t.Take("$("):
		t.substitution(b)
	case t.Take("$"):
		bash, isList := t.variable()
		if isList {
			t.loops = append(t.loops, bash)
			bash = loopItem(len(t.loops) - 1)
		}
		b.add(bash, isList)
	case t.Take("{"):
		t.braces(b)
	case t.Take("**/"):
		b.add("**/", true)
	case t.Take("**"):
		b.add("**/*", true) // which in fish need not be a whole name
	case t.Rest[0] == '*', t.Rest[0] == '?':
		b.add(t.Next(1), true)
	default:
		b.text.WriteString(t.Next(1))
	}
}

// escape reads a backslash outside quotes, and what it applies to.
func (t *translator) escape() string {
	before := t.Rest
	r, size := utf8.DecodeRuneInString(t.Rest[1:])
	t.Next(1 + size)
	var most int // digits
	switch {
	case size == 0:
		t.fail("it ends in a backslash")
		return ""
	case r == 'x' || r == 'X' || '0' <= r && r <= '7':
		most = 2
	case r == 'u':
		most = 4
	case r == 'U':
		most = 8
	case !strings.ContainsRune("abefnrtv", r):
		return before[1 : 1+size]
	}
	number, _ := scan.While(t.Rest[:min(most, len(t.Rest))], digits+"abcdefABCDEF")
	t.Next(len(number))
	return escape.Decode(strings.Replace(t.Since(before), `\X`, `\x`, 1), escape.Dollar)
}

// quotation reads up to the closing quote.
func (t *translator) quotation(b *builder, quote byte) {
	escaped := `\'`
	if quote == '"' {
		escaped = `\"$`
	}
	for !t.Take(string(quote)) {
		switch {
		case t.Rest == "":
			t.fail("a quote is not closed")
			return
		case len(t.Rest) > 1 && t.Rest[0] == '\\' && strings.Contains(escaped, t.Rest[1:2]):
			b.text.WriteString(t.Next(2)[1:])
		case quote == '"' && t.Take("\\\n"):
		case quote == '"' && t.Take("$("):
			b.add(`"$(`+t.nested()+`)"`, false)
		case quote == '"' && t.Take("$"):
			bash, isList := t.variable()
			if isList {
				bash = `"$(echo ` + bash + `)"` // joined by spaces, whatever IFS is
			}
			b.add(bash, false)
		default:
			b.text.WriteString(t.Next(1))
		}
	}
}

// nested reads the code of a substitution, and its closing parenthesis.
func (t *translator) nested() string {
	code := t.body()
	if !t.Take(")") {
		t.fail("a ( is not closed")
	}
	return code
}

func (t *translator) substitution(b *builder) {
	code := t.nested()
	t.index()
	if i := strings.LastIndex(code, " | psub"); i >= 0 && !strings.ContainsAny(code[i+len(" | psub"):], "|\n)'\"") {
		b.add("<("+code[:i]+")", false)
	} else {
		b.add("$("+code+")", true)
	}
}

// index reads the text between brackets, if they come next.
func (t *translator) index() string {
	if !t.Take("[") {
		return ""
	}
	before := t.Rest
	for depth := 1; depth > 0; {
		switch t.Next(1) {
		case "[":
			depth++
		case "]":
			depth--
		case "":
			t.fail("a [ is not closed")
			return ""
		}
	}
	index := strings.TrimSuffix(t.Since(before), "]")
	t.checkIndex(index)
	return index
}

// checkIndex refuses an index that runs anything but arithmetic, since no index is run.
func (t *translator) checkIndex(index string) {
	for _, command := range strings.Split(index, "(")[1:] {
		name, _, _ := strings.Cut(command, " ")
		if !strings.Contains(" math count contains random seq ", " "+name+" ") || strings.ContainsAny(command, ";|&<>\n") {
			t.fail("an index runs a command")
		}
	}
}

// variable reads what follows a $, and reports whether it may be a list.
func (t *translator) variable() (bash string, isList bool) {
	indirect := t.While("$") != ""
	name := t.While(nameChars)
	if !syntax.ValidName(name) {
		t.fail("a $ has no name after it")
		return "", false
	}
	index := t.index()
	held, isSet := t.isList[name]
	switch {
	case indirect:
		return `"${!` + name + `}"`, false
	case name == "status":
		return `"$?"`, false
	case name == "fish_pid":
		return `"$$"`, false
	case name == "last_pid":
		return `"$!"`, false
	case name == "argv":
		return slice("@", index, 0)
	case index == "" && !held && (isSet || name == strings.ToUpper(name)):
		return `"$` + name + `"`, false
	}
	return slice(name+"[@]", index, 1)
}

// slice returns the part of a bash list that fish's index picks; or all of it, if that is not plain.
// Fish counts from 1, and so shift is 1 for an array.
func slice(list, index string, shift int) (bash string, isList bool) {
	from, to, isRange := strings.Cut(index, "..")
	first, err := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	switch {
	case err != nil || first == 0 || isRange && first < 0:
		return `"${` + list + `}"`, true
	case !isRange && first < 0:
		return `"${` + list + ": " + from + `:1}"`, false
	case !isRange:
		return `"${` + list + ":" + strconv.Itoa(first-shift) + `:1}"`, false
	case last >= first:
		return `"${` + list + ":" + strconv.Itoa(first-shift) + ":" + strconv.Itoa(last-first+1) + `}"`, true
	case last > 0:
		return `"${` + list + `}"`, true
	}
	return `"${` + list + ":" + strconv.Itoa(first-shift) + `}"`, true
}

// braces reads what follows a {. Without a comma or a variable, braces are plain text.
func (t *translator) braces(b *builder) {
	defer t.descend()()
	var choices []word
	for closed := false; !closed; {
		var choice builder
		t.While(" \t\n")
		for !t.Take(",") {
			blanks := t.While(" \t\n")
			closed = t.Take("}")
			if closed || t.Take(",") {
				break
			}
			if t.Rest == "" {
				t.fail("a { is not closed")
				return
			}
			choice.text.WriteString(blanks)
			t.part(&choice)
		}
		choices = append(choices, choice.word())
	}
	switch only := choices[0]; {
	case len(choices) > 1:
		b.add("{"+joinWith(choices, ",")+"}", true)
	case strings.Contains(only.bash, `"$`):
		b.add(only.bash, only.isMany)
	case only.expands:
		b.add(`\{`+only.bash+`\}`, only.isMany)
	default:
		b.text.WriteString("{" + only.text + "}")
	}
}
