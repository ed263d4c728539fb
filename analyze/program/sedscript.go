package program

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A sedScript is a parsed program of sed's. Its patterns are compiled only when it is run.
type sedScript struct {
	commands    []sedCommand
	syntax      regexSyntax
	partial     bool // some of the text was not understood
	countsLines bool // an address is a line's number
}

type sedCommand struct {
	from, to string // addresses: a number, "$", or "/" and a pattern
	negated  bool
	name     byte

	pattern, text, flags string // of s and y; text is also that of a, i, c and e
	file                 string // of r, w and s///w
}

type sedParser struct{ rest string }

func parseSed(text string, syntax regexSyntax) *sedScript {
	s, p := &sedScript{syntax: syntax}, sedParser{text}
	for p.take(" \t\n;"); p.rest != ""; p.take(" \t\n;") {
		cmd := sedCommand{from: p.address()}
		if p.take(", ") != "" {
			cmd.to = p.address()
		}
		cmd.negated = strings.Contains(p.take("! \t"), "!")
		if p.rest == "" || !p.command(&cmd) {
			// What follows a part that is not known may still name a file.
			s.partial = true
			p.until(";\n")
			continue
		}
		s.countsLines = s.countsLines || cmd.from != "" && cmd.from[0] != '/' || cmd.to != "" || cmd.name == 'q'
		s.commands = append(s.commands, cmd)
	}
	return s
}

// take consumes any run of the characters.
func (p *sedParser) take(chars string) string {
	taken := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, chars))]
	p.rest = p.rest[len(taken):]
	return taken
}

// until consumes all before the first of the characters.
func (p *sedParser) until(chars string) string {
	end := strings.IndexAny(p.rest, chars)
	if end < 0 {
		end = len(p.rest)
	}
	taken := p.rest[:end]
	p.rest = p.rest[end:]
	return taken
}

// delimited consumes text up to and with the delimiter, which a backslash escapes.
func (p *sedParser) delimited(delimiter byte, isPattern bool) string {
	end := 0
	for end < len(p.rest) && p.rest[end] != delimiter {
		switch {
		case p.rest[end] == '\\':
			end += 2
		case p.rest[end] == '[' && isPattern:
			end += bracketLength(p.rest[end:])
		default:
			end++
		}
	}
	text := p.rest[:min(end, len(p.rest))]
	p.rest = p.rest[min(end+1, len(p.rest)):]
	return text
}

func (p *sedParser) address() string {
	if len(p.rest) > 2 && p.rest[0] == '\\' || strings.HasPrefix(p.rest, "/") {
		p.rest = strings.TrimPrefix(p.rest, `\`)
		delimiter := p.rest[0]
		p.rest = p.rest[1:]
		pattern := p.delimited(delimiter, true)
		if strings.Contains(p.take("IM"), "I") {
			pattern = effect.Unknown
		}
		return "/" + pattern
	}
	start := p.rest
	p.rest = strings.TrimLeftFunc(start, func(r rune) bool { return effect.IsHole(r) || strings.ContainsRune("0123456789$~+", r) })
	return start[:len(start)-len(p.rest)]
}

func (p *sedParser) command(cmd *sedCommand) (ok bool) {
	cmd.name, p.rest = p.rest[0], p.rest[1:]
	switch cmd.name {
	case 's', 'y':
		if p.rest == "" {
			return false
		}
		delimiter := p.rest[0]
		p.rest = p.rest[1:]
		cmd.pattern = p.delimited(delimiter, cmd.name == 's')
		cmd.text = p.delimited(delimiter, false)
		cmd.flags = p.take("0123456789gpiIeMm")
		if p.take("w") != "" {
			cmd.file = strings.TrimSpace(p.until("\n"))
		}
	case 'r', 'R', 'w', 'W':
		cmd.file = strings.TrimSpace(p.until("\n"))
	case 'a', 'i', 'c', 'e':
		p.take(" \t")
		p.rest = strings.TrimPrefix(strings.TrimPrefix(p.rest, `\`), "\n")
		cmd.text = strings.ReplaceAll(p.delimited('\n', false), "\\\n", "\n")
	case '#':
		p.until("\n")
	case ':', 'b', 't', 'T', 'v':
		p.until(";\n}")
	case 'q', 'Q', 'l':
		p.take(" 0123456789")
	default:
		return strings.IndexByte("{}=dDgGhHnNpPxzF", cmd.name) >= 0
	}
	return true
}

// A sedStep is a command while the script runs.
type sedStep struct {
	*sedCommand
	first, last func(number int, line string) bool
	regex       *regexp.Regexp
	inRange     bool
}

// run returns what the script prints, if it keeps to s, d, p, q, a, i and c.
func (s *sedScript) run(input string, quiet bool) string {
	const mostWork = 1 << 20
	lines := splitLines(input, "\n")
	steps, ok := s.compile(len(lines))
	if !ok || len(steps)*len(lines) > mostWork {
		return effect.Unknown
	}
	var out strings.Builder
	for i, line := range lines {
		shown, quit, after := !quiet, false, ""
	commands:
		for j := range steps {
			step := &steps[j]
			if !step.selects(i+1, line) {
				continue
			}
			switch step.name {
			case 's':
				var changed bool
				if line, changed = step.substitute(line); changed && strings.Contains(step.flags, "p") {
					out.WriteString(line + "\n")
				}
			case 'p':
				out.WriteString(line + "\n")
			case 'a':
				after += step.text + "\n"
			case 'i':
				out.WriteString(step.text + "\n")
			case 'c':
				out.WriteString(step.text + "\n")
				fallthrough
			case 'd':
				shown = false
				break commands
			case 'q':
				quit = true
				break commands
			}
			if out.Len()+len(line)+len(after) > MaxText {
				return effect.Unknown
			}
		}
		if shown {
			out.WriteString(line + "\n")
		}
		if out.WriteString(after); quit {
			break
		}
	}
	return out.String()
}

func (s *sedScript) compile(lineCount int) (steps []sedStep, ok bool) {
	ok = !s.partial
	address := func(text string, isEnd bool) func(int, string) bool {
		if pattern, isPattern := strings.CutPrefix(text, "/"); isPattern {
			re := compileRegex(s.syntax.translate(pattern), false)
			ok = ok && re != nil && pattern != ""
			return func(_ int, line string) bool { return re.MatchString(line) }
		}
		if text == "" {
			return nil
		}
		n, err := strconv.ParseUint(strings.Replace(text, "$", strconv.Itoa(lineCount), 1), 10, 31)
		ok = ok && err == nil && n > 0
		return func(number int, _ string) bool { return number == int(n) || isEnd && number > int(n) }
	}
	for i := range s.commands {
		cmd := &s.commands[i]
		step := sedStep{sedCommand: cmd, first: address(cmd.from, false), last: address(cmd.to, true)}
		if cmd.name == 's' {
			step.regex = compileRegex(s.syntax.translate(cmd.pattern), strings.ContainsAny(cmd.flags, "iI"))
			ok = ok && step.regex != nil && cmd.pattern != "" && strings.Trim(cmd.flags, "gpiIe") == ""
		}
		if ok = ok && strings.IndexByte("sdpqaicw#", cmd.name) >= 0; !ok {
			break
		}
		steps = append(steps, step)
	}
	return steps, ok
}

func (s *sedStep) selects(number int, line string) bool {
	selected := s.first == nil || s.inRange || s.first(number, line)
	if selected && s.last != nil {
		// A pattern that ends a range is not tried on the line that starts it.
		s.inRange = !s.inRange && s.to[0] == '/' || !s.last(number, line)
	}
	return selected != s.negated
}

func (s *sedStep) substitute(line string) (result string, changed bool) {
	limit := 1
	if strings.Contains(s.flags, "g") {
		limit = -1
	}
	var out []byte
	done := 0
	matches := s.regex.FindAllStringSubmatchIndex(line, limit)
	for _, match := range matches {
		out = append(out, line[done:match[0]]...)
		done = match[1]
		for i := 0; i < len(s.text) && len(out) <= MaxText; i++ {
			switch b := s.text[i]; {
			case b == '&':
				out = append(out, line[match[0]:match[1]]...)
			case b != '\\' || i+1 == len(s.text):
				out = append(out, b)
			default:
				i++
				out = s.escape(out, s.text[i], line, match)
			}
		}
	}
	return string(out) + line[done:], len(matches) > 0
}

// escape adds what a backslash and the letter stand for in a replacement.
func (s *sedStep) escape(out []byte, letter byte, line string, match []int) []byte {
	switch {
	case '0' <= letter && letter <= '9':
		return s.regex.ExpandString(out, "${"+string(letter)+"}", line, match)
	case letter == 'n':
		return append(out, '\n')
	case letter == 't':
		return append(out, '\t')
	case isLetter(letter): // a change of case
		return append(out, effect.Unknown...)
	}
	return append(out, letter)
}
