package program

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A sedStep is a command while the script runs.
type sedStep struct {
	*sedCommand
	first, last func(sedLine) bool
	regex       *regexp.Regexp
	inRange     bool
}

// A sedLine is what an address is tested against.
type sedLine struct {
	text   string
	number int
	last   bool
}

// run returns what the script prints, if it keeps to s, d, p, q, a, i and c.
func (s *sedScript) run(input string, quiet bool) string {
	steps, ok := s.steps()
	if !ok {
		return effect.Unknown
	}
	steps = slices.Clone(steps)
	lines, work := splitLines(input, "\n"), 0
	var out strings.Builder
	for i, line := range lines {
		shown, quit, after := !quiet, false, ""
	commands:
		for j := range steps {
			step := &steps[j]
			if work += 1 + len(line); work > 2*MaxText {
				return effect.Unknown
			}
			if !step.selects(sedLine{line, i + 1, i+1 == len(lines)}) {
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
		out.WriteString(after)
		if quit {
			break
		}
	}
	return out.String()
}

// rewrite returns what the script makes of one name.
func (s *sedScript) rewrite(name string) string {
	return strings.TrimSuffix(s.run(name+"\n", false), "\n")
}

func (s *sedScript) compile() (steps []sedStep, ok bool) {
	const mostCommands = 200
	ok = !s.partial && len(s.commands) <= mostCommands
	address := func(text string, isEnd bool) func(sedLine) bool {
		switch pattern, isPattern := strings.CutPrefix(text, "/"); {
		case text == "":
			return nil
		case text == "$":
			return func(l sedLine) bool { return l.last }
		case isPattern:
			re := compileRegex(s.syntax.translate(pattern), false)
			ok = ok && re != nil && pattern != ""
			return func(l sedLine) bool { return re.MatchString(l.text) }
		}
		n, err := strconv.ParseUint(text, 10, 31)
		ok = ok && err == nil && n > 0
		return func(l sedLine) bool { return l.number == int(n) || isEnd && l.number > int(n) }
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

func (s *sedStep) selects(line sedLine) bool {
	selected := s.first == nil || s.inRange || s.first(line)
	if selected && s.last != nil {
		// A pattern that ends a range is not tried on the line that starts it.
		s.inRange = !s.inRange && s.to[0] == '/' || !s.last(line)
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
