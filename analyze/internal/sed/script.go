// Package sed parses sed's scripts, and runs the plain ones.
package sed

import (
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// A Script is a parsed program of sed's. Its patterns are compiled only when it is run.
type Script struct {
	Commands    []Command
	syntax      regex.Syntax
	Partial     bool // some of the text was not understood
	CountsLines bool // an address is a line's number

	steps func() ([]step, bool) // compiles it, once
}

// A Command is one command of a script, with its addresses.
type Command struct {
	from, to string // addresses: a number, "$", or "/" and a pattern
	negated  bool
	Name     byte

	pattern, Text, Flags string // of s and y; Text is also that of a, i, c and e
	File                 string // of r, w and s///w
}

type parser struct{ scan.Scanner }

// Parse reads a script whose patterns are in the syntax. It skips what it does not understand.
func Parse(text string, syntax regex.Syntax) *Script {
	s, p := &Script{syntax: syntax}, parser{scan.Scanner{Rest: text}}
	for p.While(" \t\n;"); p.Rest != ""; p.While(" \t\n;") {
		cmd := Command{from: p.address()}
		if p.While(", ") != "" {
			cmd.to = p.address()
		}
		cmd.negated = strings.Contains(p.While("! \t"), "!")
		if p.Rest == "" || !p.command(&cmd) {
			// What follows a part that is not known may still name a file.
			s.Partial = true
			p.Until(";\n")
			continue
		}
		s.CountsLines = s.CountsLines || cmd.from != "" && cmd.from[0] != '/' || cmd.to != "" || cmd.Name == 'q'
		s.Commands = append(s.Commands, cmd)
	}
	s.steps = sync.OnceValues(s.compile)
	return s
}

// delimited consumes text up to and with the delimiter, which a backslash escapes.
func (p *parser) delimited(delimiter byte, isPattern bool) string {
	end := 0
	for end < len(p.Rest) && p.Rest[end] != delimiter {
		switch {
		case p.Rest[end] == '\\':
			end += 2
		case p.Rest[end] == '[' && isPattern:
			end += regex.BracketLength(p.Rest[end:])
		default:
			end++
		}
	}
	text := p.Next(end)
	p.Next(1)
	return text
}

func (p *parser) address() string {
	if len(p.Rest) > 2 && p.Rest[0] == '\\' || p.Sees("/") {
		p.Take(`\`)
		pattern := p.delimited(p.Next(1)[0], true)
		if strings.Contains(p.While("IM"), "I") {
			pattern = effect.Unknown
		}
		return "/" + pattern
	}
	start := p.Rest
	p.Rest = strings.TrimLeftFunc(start, func(r rune) bool { return effect.IsHole(r) || strings.ContainsRune("0123456789$~+", r) })
	return p.Since(start)
}

func (p *parser) command(cmd *Command) (ok bool) {
	cmd.Name = p.Next(1)[0]
	switch cmd.Name {
	case 's', 'y':
		if p.Rest == "" {
			return false
		}
		delimiter := p.Next(1)[0]
		cmd.pattern = p.delimited(delimiter, cmd.Name == 's')
		cmd.Text = p.delimited(delimiter, false)
		cmd.Flags = p.While("0123456789gpiIeMm")
		if p.While("w") != "" {
			cmd.File = strings.TrimSpace(p.Until("\n"))
		}
	case 'r', 'R', 'w', 'W':
		cmd.File = strings.TrimSpace(p.Until("\n"))
	case 'a', 'i', 'c', 'e':
		p.While(" \t")
		p.Rest = strings.TrimPrefix(strings.TrimPrefix(p.Rest, `\`), "\n")
		cmd.Text = strings.ReplaceAll(p.delimited('\n', false), "\\\n", "\n")
	case '#':
		p.Until("\n")
	case ':', 'b', 't', 'T', 'v':
		p.Until(";\n}")
	case 'q', 'Q', 'l':
		p.While(" 0123456789")
	default:
		return strings.IndexByte("{}=dDgGhHnNpPxzF", cmd.Name) >= 0
	}
	return true
}
