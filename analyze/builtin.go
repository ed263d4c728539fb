package analyze

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// builtin runs a builtin that changes the shell, or else a program.
func (in *interp) builtin(c *program.Call) outcome {
	name := c.Words[0].Text
	if t := fixedResult(name); t != truth.Maybe {
		in.external(c)
		return in.branch(t)
	}
	c.EchoDecodes = name == "echo" && in.echoDecodes(c.Words)
	run := findBuiltin(name)
	if run == nil {
		in.followHash(c)
		return in.external(c)
	}
	c.Parse()
	return run(in, c)
}

// echoDecodes reports whether echo decodes escapes with no -e, as in zsh and dash.
// Where sh is bash it may not, so there each reading gets a replay.
func (in *interp) echoDecodes(words []effect.Word) bool {
	hasEscape := func(w effect.Word) bool { return strings.Contains(w.Text, `\`) }
	return in.sink.isRead && slices.ContainsFunc(words, hasEscape) &&
		(in.zsh || in.option("xpg_echo") || in.option("posix") && in.chooseBool())
}

func findBuiltin(name string) func(*interp, *program.Call) outcome {
	switch name {
	case "cd":
		return (*interp).cd
	case "pushd":
		return (*interp).pushd
	case "popd":
		return (*interp).popd
	case "dirs":
		return (*interp).dirs
	case "declare", "typeset", "local", "export", "readonly":
		return func(in *interp, c *program.Call) outcome { return in.declare(c, nil) }
	case "unset":
		return (*interp).unset
	case "set":
		return (*interp).setBuiltin
	case "shopt":
		return (*interp).shopt
	case "setopt", "unsetopt":
		return (*interp).setopt
	case "shift":
		return (*interp).shift
	case "read":
		return (*interp).read
	case "mapfile", "readarray":
		return (*interp).mapfile
	case "getopts":
		return (*interp).getopts
	case "printf", "print":
		return (*interp).printf
	case "let":
		return (*interp).let
	case "test", "[":
		return (*interp).testCommand
	case "eval":
		return (*interp).eval
	case "source", ".":
		return (*interp).sourceFile
	case "trap":
		return (*interp).trap
	case "hash":
		return (*interp).hash
	case "compgen":
		return (*interp).compgen
	case "alias":
		return (*interp).alias
	case "command", "builtin", "exec":
		return (*interp).command
	case "break", "continue":
		return (*interp).leaveLoop
	case "return":
		return (*interp).leaveFunction
	case "exit":
		return (*interp).exit
	}
	return nil
}

func (in *interp) printf(c *program.Call) outcome {
	if name, ok := c.Value("-v"); ok {
		c.Traits &^= effect.Prints
		in.assignText(in.target(name), in.bounded(in.fx.Force(c.Stdout())), c.Vars...)
	} else {
		in.print(c)
	}
	return in.either()
}

// compgen expands its word list, runs its command, and lists variables.
func (in *interp) compgen(c *program.Call) outcome {
	if words, ok := c.Value("-W"); ok {
		in.evaluate(words)
	}
	if code, ok := c.Value("-C"); ok {
		in.background(func() outcome { return in.run(c.Code(code)) })
	}
	if action := c.ValueText("-A"); c.Has("-e", "-v") || action == "export" || action == "variable" {
		names := in.namesStarting(program.Join(c.Operands).Text)
		c.Output = func(*program.Call) string { return program.JoinLines(names, "\n") }
	}
	in.print(c)
	return in.either()
}

// command is command, builtin and exec, which pass over functions.
func (in *interp) command(c *program.Call) outcome {
	switch {
	case len(c.Operands) == 0:
		return in.either()
	case c.Has("-v", "-V"):
		c.Output = files.Located
		in.print(c)
		return in.either()
	}
	if !in.descend() {
		return in.either()
	}
	defer in.ascend()
	return in.within(c, func() outcome { return in.builtin(in.inner(c, c.Operands)) })
}

func isFlag(s string) bool { return len(s) > 1 && (s[0] == '-' || s[0] == '+') }

// numberOperand returns the number that is a builtin's first operand.
func numberOperand(c *program.Call, fallback int) int {
	if n, err := strconv.Atoi(c.Operand(0)); err == nil {
		return n
	}
	return fallback
}

func onlyDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }
