package program

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// SplitLines returns the lines of text, without their ends.
func SplitLines(text, end string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, end), end)
}

// JoinLines undoes [SplitLines].
func JoinLines(lines []string, end string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, end) + end
}

// MapLines returns the text with [Call.MapText] applied to each of its lines.
func (c *Call) MapLines(text string, f func(line string) string) string {
	lines := SplitLines(text, c.LineEnd())
	for i, line := range lines {
		lines[i] = c.MapText(line, f)
	}
	return JoinLines(lines, c.LineEnd())
}

// LineEnd returns what ends a line of the command's input and output.
func (c *Call) LineEnd() string { return Terminator(c.Has("--zero-terminated", "--null-data")) }

// Terminator returns what ends each line or name: NUL if that is asked for, or else a newline.
func Terminator(nul bool) string {
	if nul {
		return "\x00"
	}
	return "\n"
}

// Dirname differs from [path.Dir] in that it does not clean the path.
func Dirname(name string) string {
	dir, base := path.Split(strings.TrimRight(name, "/"))
	dir = strings.TrimRight(dir, "/")
	switch {
	case HasHole(base):
		return effect.Unknown
	case dir == "" && path.IsAbs(name):
		return "/"
	}
	return cmp.Or(dir, ".")
}
