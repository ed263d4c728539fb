package inline

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// spawn runs a command, given as a line for the shell or as words.
func spawn(c *call) value {
	words := flatten(c.args...)
	if more, ok := c.option("args", "cmd"); ok {
		words = append(words, flatten(more)...)
	}
	if c.op == Shell {
		words = words[:min(1, len(words))]
	}
	a := Action{Op: Exec}
	if dir, ok := c.option("cwd", "chdir"); ok {
		a.Dir = effect.Unknown
		if len(dir.texts) == 1 {
			a.Dir = dir.texts[0]
		}
	}
	if len(words) == 1 || len(words) > 1 && c.hasOption("shell") {
		a.Op, words = Shell, []value{c.join(listValue(words...), textValue(" ")).at(c.args[0].span)}
	}
	if len(words) > 0 {
		c.report(a, words...)
	}
	for _, arg := range c.args {
		if arg.kind == codeKind {
			c.apply(arg.code, nil)
		}
	}
	return value{}
}

// replaceProcess is spawn for the exec family, which names the program twice.
func replaceProcess(c *call) value {
	c.args = c.rest()
	return spawn(c)
}

// shellWords splits a command line into words, which is left to the shell that runs it.
func shellWords(c *call) value { return listValue(c.arg(0)) }

func shellQuote(c *call) value { return c.each(asText(c.arg(0)), shellwords.Quote) }

// eval runs a string as code of the same language.
func eval(c *call) value {
	code := c.arg(0)
	c.mark(code, live)
	if code.kind == codeKind {
		return c.apply(code.code, nil)
	}
	var last value
	for _, text := range code.strings() {
		text = c.Force(text)
		if c.affords(16 * len(text)) {
			last = c.run(draft.Code(c.place(code.span), text))
		}
	}
	return last
}

// runFile runs the code in the file that the first argument names.
func runFile(c *call) value {
	c.args = []value{readFile(c).at(c.span)}
	return eval(c)
}
