package shell

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// runFish hands the code to the interpreter, which translates it.
func runFish(c *program.Call) {
	code := c.AllValues("-C", "-c")
	switch {
	case c.Is(effect.DryRun):
		c.ReadIfPaths(c.Operands)
		return
	case len(code) > 0: // it all runs in one shell
		c.Bash(program.JoinWith(code, "\n"), slices.Concat(c.Words[:1], c.Operands)...)
	}
	switch {
	case c.Has("-c"):
	case len(c.Operands) > 0:
		c.BashFile(c.Operands[0], c.Operands[1:]...)
	default:
		c.BashInput()
	}
}

// runString marks fish's string as printing its operands, unless it only tests or measures them.
func runString(c *program.Call) {
	if len(c.Operands) > 0 && c.Operands[0].Text != "length" && !c.Has("-q") {
		c.Traits |= effect.Prints
	}
}

// stringOutput works out the plain uses of fish's string.
func stringOutput(c *program.Call) string {
	args := program.Texts(c.Operands)
	if len(args) == 0 || slices.ContainsFunc(c.Options, func(o effect.Option) bool { return !o.Is("-a") }) {
		return effect.Unknown
	}
	// The strings follow the subcommand's own arguments, or else are the lines of the input.
	own := map[string]int{"split": 2, "join": 2, "replace": 3}[args[0]]
	own = max(own, 1)
	if len(args) < own || !effect.IsKnown(strings.Join(args[:own], "")) {
		return effect.Unknown
	}
	text := strings.Join(args[own:], "\n")
	if len(args) == own {
		text = strings.TrimSuffix(c.Input(), "\n")
	}
	if !effect.IsKnown(text) && args[0] != "collect" && args[0] != "trim" || own > 1 && len(text)*len(args[own-1]) > program.MaxText {
		return effect.Unknown
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		switch args[0] {
		case "collect":
		case "join":
			return strings.Join(lines, args[1]) + "\n"
		case "split":
			lines[i] = strings.Join(strings.Split(line, args[1]), "\n")
		case "trim":
			lines[i] = strings.TrimSpace(line)
		case "replace":
			times := 1
			if c.Has("-a") {
				times = -1
			}
			lines[i] = strings.Replace(line, args[1], args[2], times)
		default:
			return effect.Unknown
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
