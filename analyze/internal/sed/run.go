package sed

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A step is a command while the script runs.
type step struct {
	*Command
	first, last func(inputLine) bool
	regex       *regexp.Regexp
	inRange     bool
}

// An inputLine is what an address is tested against.
type inputLine struct {
	text   string
	number int
	last   bool
}

// Run returns what the script prints, if it keeps to s, d, p, q, a, i and c.
func (s *Script) Run(input string, quiet bool) string {
	steps, ok := s.steps()
	if !ok {
		return effect.Unknown
	}
	steps = slices.Clone(steps)
	lines, work := program.SplitLines(input, "\n"), 0
	var out strings.Builder
	for i, line := range lines {
		shown, quit, after := !quiet, false, ""
	commands:
		for j := range steps {
			step := &steps[j]
			work += 1 + len(line)
			if work > 2*program.MaxText {
				return effect.Unknown
			}
			if !step.selects(inputLine{line, i + 1, i+1 == len(lines)}) {
				continue
			}
			switch step.Name {
			case 's':
				var changed bool
				line, changed = step.substitute(line)
				if changed && strings.Contains(step.Flags, "p") {
					out.WriteString(line + "\n")
				}
			case 'p':
				out.WriteString(line + "\n")
			case 'a':
				after += step.Text + "\n"
			case 'i':
				out.WriteString(step.Text + "\n")
			case 'c':
				out.WriteString(step.Text + "\n")
				fallthrough
			case 'd':
				shown = false
				break commands
			case 'q':
				quit = true
				break commands
			}
			if out.Len()+len(line)+len(after) > program.MaxText {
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

// Rewrite returns what the script makes of one name.
func (s *Script) Rewrite(name string) string {
	return strings.TrimSuffix(s.Run(name+"\n", false), "\n")
}

func (s *Script) compile() (steps []step, ok bool) {
	const mostCommands = 200
	ok = !s.Partial && len(s.Commands) <= mostCommands
	address := func(text string, isEnd bool) func(inputLine) bool {
		switch pattern, isPattern := strings.CutPrefix(text, "/"); {
		case text == "":
			return nil
		case text == "$":
			return func(l inputLine) bool { return l.last }
		case isPattern:
			re := regex.Compile(s.syntax.Translate(pattern), false)
			ok = ok && re != nil && pattern != ""
			return func(l inputLine) bool { return re.MatchString(l.text) }
		}
		n, err := strconv.ParseUint(text, 10, 31)
		ok = ok && err == nil && n > 0
		return func(l inputLine) bool { return l.number == int(n) || isEnd && l.number > int(n) }
	}
	for i := range s.Commands {
		cmd := &s.Commands[i]
		step := step{Command: cmd, first: address(cmd.from, false), last: address(cmd.to, true)}
		if cmd.Name == 's' {
			step.regex = regex.Compile(s.syntax.Translate(cmd.pattern), strings.ContainsAny(cmd.Flags, "iI"))
			ok = ok && step.regex != nil && cmd.pattern != "" && strings.Trim(cmd.Flags, "gpiIe") == ""
		}
		ok = ok && strings.IndexByte("sdpqaicw#", cmd.Name) >= 0
		if !ok {
			break
		}
		steps = append(steps, step)
	}
	return steps, ok
}

func (s *step) selects(line inputLine) bool {
	selected := s.first == nil || s.inRange || s.first(line)
	if selected && s.last != nil {
		// A pattern that ends a range is not tried on the line that starts it.
		s.inRange = !s.inRange && s.to[0] == '/' || !s.last(line)
	}
	return selected != s.negated
}

func (s *step) substitute(line string) (result string, changed bool) {
	limit := 1
	if strings.Contains(s.Flags, "g") {
		limit = -1
	}
	var out []byte
	done := 0
	matches := s.regex.FindAllStringSubmatchIndex(line, limit)
	for _, match := range matches {
		out = append(out, line[done:match[0]]...)
		done = match[1]
		for i := 0; i < len(s.Text) && len(out) <= program.MaxText; i++ {
			switch b := s.Text[i]; {
			case b == '&':
				out = append(out, line[match[0]:match[1]]...)
			case b != '\\' || i+1 == len(s.Text):
				out = append(out, b)
			default:
				i++
				out = s.escape(out, s.Text[i], line, match)
			}
		}
	}
	return string(out) + line[done:], len(matches) > 0
}

// escape adds what a backslash and the letter stand for in a replacement.
func (s *step) escape(out []byte, letter byte, line string, match []int) []byte {
	switch {
	case '0' <= letter && letter <= '9':
		return s.regex.ExpandString(out, "${"+string(letter)+"}", line, match)
	case letter == 'n':
		return append(out, '\n')
	case letter == 't':
		return append(out, '\t')
	case ascii.IsLetter(letter): // a change of case
		return append(out, effect.Unknown...)
	}
	return append(out, letter)
}
