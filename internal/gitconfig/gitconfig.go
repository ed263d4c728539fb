// Package gitconfig parses the syntax of git's settings, which .gitmodules has too.
package gitconfig

import (
	"strings"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A Setting is one line. Its key is in lower case, but for a subsection.
type Setting struct{ Key, Value string }

// Parse returns the settings in the text of one file. It passes over a line that git would refuse.
func Parse(text string) (settings []Setting) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	var section string
	for {
		text = strings.TrimLeft(text, " \t\r\n")
		switch name := text[:nameLength(text)]; {
		case text == "":
			return settings
		case text[0] == '[':
			section, text = cutSection(text[1:])
		case name == "":
			_, text, _ = strings.Cut(text, "\n")
		default:
			s := Setting{section + "." + strings.ToLower(name), "true"}
			text = strings.TrimLeft(text[len(name):], " \t")
			if strings.HasPrefix(text, "=") {
				s.Value, text = cutValue(text[1:])
			}
			settings = append(settings, s)
		}
	}
}

func nameLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '-' || r == '.' || ascii.IsLetter(r) || ascii.IsDigit(r)
	}))
}

// cutSection reads `name]` or `name "subsection"]`, and returns them joined by a dot.
func cutSection(text string) (section, rest string) {
	n := nameLength(text)
	name := []byte(strings.ToLower(text[:n]))
	rest, hasSubsection := strings.CutPrefix(strings.TrimLeft(text[n:], " \t"), `"`)
	if hasSubsection {
		name = append(name, '.')
		for ; rest != "" && rest[0] != '"' && rest[0] != '\n'; rest = rest[1:] {
			if rest[0] == '\\' && len(rest) > 1 {
				rest = rest[1:]
			}
			name = append(name, rest[0])
		}
	}
	return string(name), strings.TrimLeft(rest, `"]`)
}

// cutValue reads a value to the end of its line, with its quotes, escapes and continued lines.
func cutValue(text string) (value, rest string) {
	var b []byte
	quoted, length := false, 0 // without the blanks at the end
	for ; text != ""; text = text[1:] {
		switch c := text[0]; {
		case c == '\n', !quoted && (c == '#' || c == ';'):
			_, rest, _ = strings.Cut(text, "\n")
			return string(b[:length]), rest
		case !quoted && (c == ' ' || c == '\t'):
			if len(b) > 0 {
				b = append(b, ' ')
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && len(text) > 1:
			text = text[1:]
			if i := strings.IndexByte(`ntb"\`, text[0]); i >= 0 {
				b = append(b, "\n\t\b\"\\"[i])
			}
		default:
			b = append(b, c)
		}
		length = len(b)
	}
	return string(b[:length]), ""
}
