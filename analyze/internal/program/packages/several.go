package packages

import (
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// runAll is npm-run-all. Each operand is a pattern for scripts, and then their arguments.
func runAll(c *program.Call) {
	p := nearestPackage(c)
	if p == nil {
		return
	}
	args := c.AfterDashes()
	for _, task := range c.BeforeDashes() {
		pattern, rest, _ := strings.Cut(task.Text, " ")
		var own []effect.Word
		for field := range strings.FieldsSeq(rest) {
			own = append(own, fillArgument(task.With(field), args)...)
		}
		// A colon parts a name as a slash does a path.
		asPath := func(name string) string { return strings.ReplaceAll(name, ":", "/") }
		p.runLike(c, program.WithoutDashes(own), func(name string) bool { return matchesDir(asPath(pattern), asPath(name)) })
	}
}

// fillArgument returns what a word stands for, if it is a placeholder such as {1} or {@}.
func fillArgument(w effect.Word, args []effect.Word) []effect.Word {
	if w.Text == "{@}" || w.Text == "{*}" {
		return args
	}
	if n, err := strconv.Atoi(strings.Trim(w.Text, "{}")); err == nil && w.Text[0] == '{' {
		return args[min(max(n-1, 0), len(args)):min(max(n, 0), len(args))]
	}
	return []effect.Word{w.With(strings.Trim(w.Text, `"'`))}
}

// runConcurrently runs each operand as shell code, where npm:NAME is short for npm run NAME.
func runConcurrently(c *program.Call) {
	commands := c.Operands
	if c.Has("--passthrough-arguments") {
		commands = c.BeforeDashes()
	}
	for _, w := range commands {
		manager, script, _ := strings.Cut(w.Text, ":")
		verb := " run "
		switch manager {
		case "npm", "yarn", "pnpm", "bun":
		case "node":
			verb = " --run "
		case "deno":
			verb = " task "
		default:
			c.Bash(w)
			continue
		}
		pattern, args, _ := strings.Cut(script, " ")
		for _, name := range scriptsMatching(c, pattern) {
			c.Bash(w.With(manager + verb + shellwords.Quote(name) + " " + args))
		}
	}
}

// scriptsMatching reads concurrently's patterns, in which (!x) leaves out the names that hold x.
func scriptsMatching(c *program.Call, pattern string) []string {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	p := nearestPackage(c)
	if p == nil {
		return nil
	}
	before, rest, omits := strings.Cut(pattern, "(!")
	omitted, after, _ := strings.Cut(rest, ")")
	isOmitted := regex.Test(omitted, false)
	return p.scriptsLike(func(name string) bool {
		return pick.Match(before+after, name) && (!omits || isOmitted(name) != truth.Yes)
	})
}
