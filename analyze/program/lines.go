package program

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// splitLines returns the lines of text, without their ends.
func splitLines(text, end string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, end), end)
}

func joinLines(lines []string, end string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, end) + end
}

// lineEnd returns what ends a line of the command's input and output.
func (c *Call) lineEnd() string { return terminator(c.Has("--zero-terminated", "--null-data")) }

// terminator returns what ends each line or name: NUL if that is asked for, or else a newline.
func terminator(nul bool) string {
	if nul {
		return "\x00"
	}
	return "\n"
}

// filterLines prints what f makes of the lines of the operands.
func (c *Call) filterLines(f func(lines []string) []string) string {
	return joinLines(f(splitLines(c.contents(c.Operands), c.lineEnd())), c.lineEnd())
}

// mapLines prints f of each line of the operands.
func (c *Call) mapLines(f func(line string) string) string {
	return c.mapLinesIn(c.contents(c.Operands), f)
}

// mapLinesIn prints f of each line of text.
func (c *Call) mapLinesIn(text string, f func(line string) string) string {
	lines := splitLines(text, c.lineEnd())
	for i, line := range lines {
		lines[i] = c.mapText(line, f)
	}
	return joinLines(lines, c.lineEnd())
}

// mapText applies f to known text, or in time to each member of a list.
func (c *Call) mapText(text string, f func(string) string) string {
	if effect.IsKnown(text) {
		return f(text)
	}
	return c.Respell(text, f)
}

func catOutput(c *Call) string {
	if c.Has("-n", "-b", "-A", "-e", "-E", "--number", "--show-all", "--line-range") {
		return effect.Unknown
	}
	return c.contents(c.Operands)
}

// lineCount returns the count given to head or tail, which may be written -5.
func (c *Call) lineCount() string {
	if w, ok := c.Value("-n"); ok {
		return w.Text
	}
	for _, w := range c.Words[1:] {
		if count, ok := strings.CutPrefix(w.Text, "-"); ok && startsWithDigit(count, 10) {
			return count
		}
	}
	return "10"
}

// keepLines prints the lines that part chooses, or all where their number or order is not known.
func (c *Call) keepLines(part func(lines []string, count string, n int) []string) string {
	if c.Has("-c", "-b") || len(c.Operands) > 1 && !c.Has("-q") {
		return effect.Unknown
	}
	return c.filterLines(func(lines []string) []string {
		count := c.lineCount()
		n, err := strconv.ParseUint(strings.TrimLeft(count, "+-"), 10, 31)
		if err != nil || c.inputShuffled() || slices.ContainsFunc(lines, hasHole) {
			return lines
		}
		return part(lines, count, int(n))
	})
}

// inputShuffled reports whether an earlier stage put the lines in an order that was not worked out.
func (c *Call) inputShuffled() bool {
	for up := range c.Upstream() {
		if name := strings.TrimPrefix(up.Name, "g"); name == "shuf" || name == "sort" && !isPlainSort(up) {
			return true
		}
	}
	return false
}

func headOutput(c *Call) string {
	return c.keepLines(func(lines []string, count string, n int) []string {
		if count[0] == '-' {
			return lines[:max(len(lines)-n, 0)]
		}
		return lines[:min(n, len(lines))]
	})
}

func tailOutput(c *Call) string {
	return c.keepLines(func(lines []string, count string, n int) []string {
		if count[0] == '+' {
			return lines[min(max(n-1, 0), len(lines)):]
		}
		return lines[max(len(lines)-n, 0):]
	})
}

func tacOutput(c *Call) string {
	if c.Has("-s") {
		return effect.Unknown
	}
	return c.filterLines(func(lines []string) []string {
		slices.Reverse(lines)
		return lines
	})
}

func revOutput(c *Call) string {
	return c.mapLines(func(line string) string {
		runes := []rune(line)
		slices.Reverse(runes)
		return string(runes)
	})
}

func isPlainSort(c *effect.Command) bool {
	return !slices.ContainsFunc(c.Options, func(o effect.Option) bool { return !o.Is("-r") && !o.Is("-u") && !o.Is("-z") })
}

func sortOutput(c *Call) string {
	return c.filterLines(func(lines []string) []string {
		slices.Sort(lines)
		if c.Has("-u") {
			lines = slices.Compact(lines)
		}
		if c.Has("-r") {
			slices.Reverse(lines)
		}
		return lines
	})
}

func shufOutput(c *Call) string {
	switch {
	case c.Has("-i"):
		return effect.Unknown
	case c.Has("-e"):
		return c.printEach(c.Operands, func(s string) string { return s })
	}
	return c.contents(c.Operands)
}

func uniqOutput(c *Call) string {
	if c.Has("-c") || len(c.Operands) > 1 {
		return effect.Unknown
	}
	return c.filterLines(slices.Compact)
}

func pasteOutput(c *Call) string {
	delimiter, _ := c.Value("-d")
	between := Unescape(cmp.Or(delimiter.Text, "\t"), FormatEscapes)
	if !c.Has("-s") || len(c.Operands) > 1 || len(between) != 1 {
		return effect.Unknown
	}
	return c.filterLines(func(lines []string) []string { return []string{strings.Join(lines, between)} })
}

func seqOutput(c *Call) string {
	var numbers []int
	for _, w := range c.Operands {
		n, err := strconv.ParseInt(w.Text, 10, 32)
		if err != nil {
			return effect.Unknown
		}
		numbers = append(numbers, int(n))
	}
	if len(numbers) == 0 || slices.ContainsFunc(c.Options, func(o effect.Option) bool { return !o.Is("-w") }) {
		return effect.Unknown
	}
	first, step, last := 1, 1, numbers[len(numbers)-1]
	if len(numbers) > 1 {
		first = numbers[0]
	}
	if len(numbers) > 2 {
		step = numbers[1]
	}
	// A long count is a loop's, whose body needs looking at once and not for each number.
	const longest = 1000
	if step <= 0 || (last-first)/step >= longest {
		return effect.Unknown
	}
	width := 0
	if c.Has("-w") {
		width = max(len(c.Operands[0].Text), len(c.Operands[len(numbers)-1].Text))
	}
	var lines []string
	for n := first; n <= last; n += step {
		lines = append(lines, fmt.Sprintf("%0*d", width, n))
	}
	return joinLines(lines, "\n")
}
