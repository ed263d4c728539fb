package text

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// filterLines prints what f makes of the lines of the operands.
func filterLines(c *program.Call, f func(lines []string) []string) string {
	return program.JoinLines(f(program.SplitLines(c.Contents(c.Operands), c.LineEnd())), c.LineEnd())
}

func catOutput(c *program.Call) string {
	if c.Has("-n", "-b", "-A", "-e", "-E", "--number", "--show-all", "--line-range") {
		return effect.Unknown
	}
	return c.Contents(c.Operands)
}

// lineCount returns the count given to head or tail, which may be written -5.
func lineCount(c *program.Call) string {
	if w, ok := c.Value("-n"); ok {
		return w.Text
	}
	for _, w := range c.Words[1:] {
		if count, ok := strings.CutPrefix(w.Text, "-"); ok && escape.StartsWithDigit(count, 10) {
			return count
		}
	}
	return "10"
}

// keepLines prints the lines that part chooses, or all where their number or order is not known.
func keepLines(c *program.Call, part func(lines []string, count string, n int) []string) string {
	if c.Has("-c", "-b") || len(c.Operands) > 1 && !c.Has("-q") {
		return effect.Unknown
	}
	return filterLines(c, func(lines []string) []string {
		count := lineCount(c)
		n, err := strconv.ParseUint(strings.TrimLeft(count, "+-"), 10, 31)
		if err != nil || slices.ContainsFunc(slices.Collect(flow.Upstream(c.Command)), isRough) || slices.ContainsFunc(lines, program.HasHole) {
			return lines
		}
		return part(lines, count, int(n))
	})
}

// isRough reports whether the lines that a command is taken to print may be in
// another order, or more, than those that it does print.
func isRough(c *effect.Command) bool {
	switch c.Program {
	case "shuf":
		return true
	case "sort":
		return slices.ContainsFunc(c.Options, func(o effect.Option) bool { return !o.Is("-r") && !o.Is("-u") && !o.Is("-z") })
	case "uniq":
		return len(c.Options) > 0
	case "ls":
		return c.Has("-v", "-U", "-f", "-X", "-c", "-u", "--time", "--group-directories-first")
	case "grep", "egrep", "fgrep", "rg":
		return c.Has("-m", "-A", "-B", "-C")
	}
	return false
}

func headOutput(c *program.Call) string {
	return keepLines(c, func(lines []string, count string, n int) []string {
		if count[0] == '-' {
			return lines[:max(len(lines)-n, 0)]
		}
		return lines[:min(n, len(lines))]
	})
}

func tailOutput(c *program.Call) string {
	return keepLines(c, func(lines []string, count string, n int) []string {
		if count[0] == '+' {
			return lines[min(max(n-1, 0), len(lines)):]
		}
		return lines[max(len(lines)-n, 0):]
	})
}

func tacOutput(c *program.Call) string {
	if c.Has("-s") {
		return effect.Unknown
	}
	return filterLines(c, func(lines []string) []string {
		slices.Reverse(lines)
		return lines
	})
}

func revOutput(c *program.Call) string {
	return c.MapLines(c.Contents(c.Operands), func(line string) string {
		runes := []rune(line)
		slices.Reverse(runes)
		return string(runes)
	})
}

func sortOutput(c *program.Call) string {
	return filterLines(c, func(lines []string) []string {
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

func shufOutput(c *program.Call) string {
	switch {
	case c.Has("-i"):
		return effect.Unknown
	case c.Has("-e"):
		return files.PrintEach(c, c.Operands, func(s string) string { return s })
	}
	return c.Contents(c.Operands)
}

func uniqOutput(c *program.Call) string {
	if c.Has("-c") || len(c.Operands) > 1 {
		return effect.Unknown
	}
	return filterLines(c, slices.Compact)
}

func pasteOutput(c *program.Call) string {
	between := escape.Decode(cmp.Or(c.ValueText("-d"), "\t"), escape.Format)
	if !c.Has("-s") || len(c.Operands) > 1 || len(between) != 1 {
		return effect.Unknown
	}
	return filterLines(c, func(lines []string) []string { return []string{strings.Join(lines, between)} })
}

func seqOutput(c *program.Call) string {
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
	return program.JoinLines(lines, "\n")
}
