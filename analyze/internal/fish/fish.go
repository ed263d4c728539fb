// Package fish translates fish code into bash, so that one interpreter follows both.
//
// The bash does the same to files and programs, given a shell in which IFS is a
// line break and the options globstar and lastpipe are on. Where bash cannot say
// just what fish does, the translation does more: it takes every line of (cmd)[1],
// and runs a command whose glob matches nothing. A plain command is left as it was.
package fish

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

const maxDepth = 50

// ToBash translates the code. Its error says what in the code is not fish, or is not followed.
func ToBash(code string) (string, error) {
	// The first pass only finds out which variables hold lists.
	isList := map[string]bool{}
	(&translator{Scanner: scan.Scanner{Rest: code}, isList: isList}).body()
	t := &translator{Scanner: scan.Scanner{Rest: code}, isList: isList}
	bash := t.body()
	if t.Rest != "" {
		t.fail("a ) closes nothing")
	}
	return bash, t.err
}

// A translator reads fish from the front of its text. Each method returns the bash for what it has read.
type translator struct {
	scan.Scanner
	err   error
	depth int

	isList     map[string]bool // for each variable that the code sets
	inFunction bool
	loops      []string // over the lists in the current word; see combinations
}

func (t *translator) fail(cause string) {
	if t.err == nil {
		t.err = errors.New(cause)
	}
	t.Rest = ""
}

// descend counts one more level of nesting, until its result is called.
func (t *translator) descend() (ascend func()) {
	t.depth++
	if t.depth > maxDepth {
		t.fail("it nests more than 50 levels deep")
	}
	return func() { t.depth-- }
}

// skipBlanks also skips a comment, up to the end of its line.
func (t *translator) skipBlanks() {
	for continued := false; ; continued = true {
		t.While(" \t\r")
		if t.Sees("#") {
			t.Until("\n")
			if !continued || !t.Take("\n") { // a comment does not end a continued line
				return
			}
		} else if !t.Take("\\\n") {
			return
		}
	}
}

// skipBreaks skips all that parts two statements.
func (t *translator) skipBreaks() {
	t.skipBlanks()
	for t.While("\n;") != "" {
		t.skipBlanks()
	}
}

// nextKeyword returns the one of the keywords that comes next, or "".
func (t *translator) nextKeyword(keywords ...string) string {
	t.skipBlanks()
	for _, keyword := range keywords {
		if after, ok := strings.CutPrefix(t.Rest, keyword); ok && endsWord(after) {
			return keyword
		}
	}
	return ""
}

// takeKeyword is nextKeyword, and reads the keyword.
func (t *translator) takeKeyword(keywords ...string) string {
	keyword := t.nextKeyword(keywords...)
	t.Take(keyword)
	return keyword
}

// body reads statements up to one of the keywords, a ) or the end of the code.
func (t *translator) body(until ...string) string {
	var lines []string
	for t.skipBreaks(); t.Rest != "" && t.Rest[0] != ')' && t.nextKeyword(until...) == ""; t.skipBreaks() {
		lines = append(lines, t.statement())
	}
	if len(lines) == 0 {
		return ":"
	}
	return strings.Join(lines, "\n")
}

// statement reads a chain, and those that "and" and "or" tie to it.
func (t *translator) statement() string {
	t.takeKeyword("and", "or") // of a status from before the block, which could be either
	var b strings.Builder
	chain, _ := t.chain()
	for b.WriteString(chain); ; b.WriteString(chain) {
		if t.Take("&") {
			return b.String() + " &"
		}
		if t.Rest != "" && !strings.ContainsAny(t.Rest[:1], "\n;)") {
			t.fail("a command goes on after its end")
		}
		t.skipBreaks()
		switch t.takeKeyword("and", "or") {
		case "and":
			b.WriteString(" && ")
		case "or":
			b.WriteString(" || ")
		default:
			return b.String()
		}
		var isLong bool
		chain, isLong = t.chain()
		if isLong {
			chain = "{ " + chain + "; }"
		}
	}
}

// chain reads pipelines that && and || join, and reports whether there are several.
func (t *translator) chain() (bash string, isLong bool) {
	parts := []string{t.pipeline()}
	for t.Sees("&&") || t.Sees("||") {
		operator := t.Next(2)
		t.skipBreaks()
		parts = append(parts, operator, t.pipeline())
	}
	return strings.Join(parts, " "), len(parts) > 1
}

func (t *translator) pipeline() string {
	var parts []string
	negated := false
	for {
		for keyword := t.takeKeyword("not", "!", "time"); keyword != ""; keyword = t.takeKeyword("not", "!", "time") {
			negated = negated != (keyword != "time")
		}
		parts = append(parts, t.command())
		pipe := t.pipe()
		if pipe == "" {
			break
		}
		parts = append(parts, pipe)
		t.skipBreaks()
	}
	if negated {
		return "! " + strings.Join(parts, " ")
	}
	return strings.Join(parts, " ")
}

// pipe reads a pipe, if one comes next.
func (t *translator) pipe() string {
	switch {
	case t.Sees("||"):
	case t.Take("|"), t.Take(">|"), t.Take("1>|"):
		return "|"
	case t.Take("&|"), t.Take("2>|"):
		return "|&"
	}
	return ""
}

// command reads a block or a simple command, with its redirections.
func (t *translator) command() string {
	defer t.descend()()
	var block string
	switch keyword := t.takeKeyword("begin", "if", "while", "for", "switch", "function", "end", "else", "case"); keyword {
	case "":
		return t.simple()
	case "begin":
		block = "{\n" + t.block() + "\n}"
	case "if":
		block = t.ifBlock()
	case "while":
		block = "while " + t.statement() + "\ndo\n" + t.block() + "\ndone"
	case "for":
		block = t.forBlock()
	case "switch":
		block = t.switchBlock()
	case "function":
		block = t.function()
	default:
		t.fail(keyword + " is outside its block")
	}
	words, redirections := t.arguments()
	if len(words) > 0 {
		t.fail("words follow an end")
	}
	return block + redirections
}

// block reads statements, and the end after them.
func (t *translator) block() string {
	body := t.body("end")
	t.end()
	return body
}

func (t *translator) end() {
	if t.takeKeyword("end") == "" {
		t.fail("a block has no end")
	}
}

func (t *translator) ifBlock() string {
	var b strings.Builder
	for keyword := "if"; ; keyword = "elif" {
		b.WriteString(keyword + " " + t.statement() + "\nthen\n" + t.body("else", "end") + "\n")
		switch {
		case t.takeKeyword("else") == "":
			t.end()
			return b.String() + "fi"
		case t.takeKeyword("if") == "":
			return b.String() + "else\n" + t.block() + "\nfi"
		}
	}
}

func (t *translator) forBlock() string {
	words, _ := t.arguments()
	if len(words) < 2 || !syntax.ValidName(words[0].text) || words[1].text != "in" || words[0].expands || words[1].expands {
		t.fail("for lacks its variable, or in")
		return ""
	}
	t.declare(words[0].text, false)
	return "for " + words[0].text + " in " + join(words[2:]) + "\ndo\n" + t.block() + "\ndone"
}

func (t *translator) switchBlock() string {
	subject, _ := t.arguments()
	if len(subject) != 1 {
		t.fail("switch takes one word")
		return ""
	}
	var b strings.Builder
	b.WriteString("case " + subject[0].bash + " in\n")
	for t.skipBreaks(); t.takeKeyword("case") != ""; {
		words, _ := t.arguments()
		patterns := []string{"''"}
		if len(words) > 0 {
			patterns = nil
		}
		for _, w := range words {
			patterns = append(patterns, w.pattern())
		}
		b.WriteString("(" + strings.Join(patterns, "|") + ")\n" + t.body("case", "end") + "\n;;\n")
	}
	t.end()
	return b.String() + "esac"
}

func (t *translator) function() string {
	words, _ := t.arguments()
	if len(words) == 0 || words[0].bash != words[0].text || strings.Contains(words[0].text, "=") || isReserved(words[0].text) {
		t.fail("a function has no plain name")
		return ""
	}
	var locals []string
	var call string
	for i, isNaming := 1, false; i < len(words); i++ {
		switch text := words[i].text; {
		case text == "-a" || text == "--argument-names" || text == "--argument":
			isNaming = true
		case strings.HasPrefix(text, "-"):
			if strings.HasPrefix(text, "--on-") || slices.Contains([]string{"-e", "-v", "-s", "-j", "-p"}, text) {
				call = "\n" + words[0].text // an event may call it at any time
			}
			if !strings.Contains(text, "=") && text != "-S" && text != "--no-scope-shadowing" {
				i++
			}
		case isNaming && syntax.ValidName(text):
			t.declare(text, false)
			locals = append(locals, fmt.Sprintf("local %s=\"${%d}\"\n", text, len(locals)+1))
		}
	}
	outer := t.inFunction
	t.inFunction = true
	body := t.block()
	t.inFunction = outer
	return "{ " + words[0].text + "() {\n" + strings.Join(locals, "") + body + "\n}" + call + "\n}"
}

// arguments reads words and redirections, up to the end of the command.
func (t *translator) arguments() (words []word, redirections string) {
	var b strings.Builder
	for {
		t.skipBlanks()
		if operator := t.redirection(); operator != "" {
			t.skipBlanks()
			if endsWord(t.Rest) {
				t.fail("a redirection has no file")
			}
			b.WriteString(" " + operator + t.word().bash)
		} else if endsWord(t.Rest) || t.Sees("1>|") || t.Sees("2>|") {
			return words, b.String()
		} else {
			words = append(words, t.word())
		}
	}
}

// redirection reads the operator of a redirection, if one comes next.
func (t *translator) redirection() string {
	before := t.Rest
	from := t.While(digits)
	if from == "" && t.Take("&") {
		from = "&"
	}
	switch {
	case t.Sees(">|"):
	case t.Take(">>"), t.Take(">?"): // which fails if the file is there, so it too destroys nothing
		return from + ">> "
	case from != "&" && t.Take(">&"):
		return from + ">&"
	case t.Take(">"):
		return from + "> "
	case from == "&":
	case t.Take("<&"):
		return from + "<&"
	case t.Take("<?"), t.Take("<"):
		return from + "< "
	}
	t.Rest = before
	return ""
}
