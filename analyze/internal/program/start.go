package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// Exec runs argv as a command of its own.
func (c *Call) Exec(argv []Word) {
	if len(argv) > 0 {
		c.Traits |= effect.Wraps
		c.Spawn(c, argv)
	}
}

// ExecWith runs a program with arguments that did not follow its name.
func (c *Call) ExecWith(program Word, args []Word) { c.Exec(slices.Concat([]Word{program}, args)) }

// Bash runs code in a new shell. args starts with $0.
func (c *Call) Bash(code Word, args ...Word) {
	c.Traits |= effect.Wraps
	c.Interpret(c, c.Code(code), args)
}

// TryBash runs text that may not be meant for bash, and reports whether it parsed.
func (c *Call) TryBash(code Word) bool {
	if !c.Parses(c.Effects.Force(code.Text)) {
		return false
	}
	c.Bash(code)
	return true
}

// TryKnownBash is [Call.TryBash] for text such as keys typed into a terminal,
// where a program that is not known is no gap.
func (c *Call) TryKnownBash(code Word) {
	if strings.TrimSpace(effect.KnownPrefix(c.Effects.Force(code.Text))) != "" {
		c.TryBash(code)
	}
}

// BashInput runs standard input, if there is any, in a new shell. args starts with $0.
func (c *Call) BashInput(args ...Word) {
	if c.Stdin != "" {
		code := c.InputWord()
		c.Stdin = ""
		c.Bash(code, args...)
	}
}

// BashWith runs code with args as further words of its last command.
func (c *Call) BashWith(code Word, args []Word) {
	c.Bash(code.With(code.Text+` "$@"`), slices.Concat(c.Words[:1], args)...)
}

// ShellIfIdle is the Run of a wrapper that opens a shell when it is given no command.
func ShellIfIdle(c *Call) {
	if !c.Is(effect.Wraps) {
		c.BashInput()
	}
}

// RemoteShellIfIdle is [ShellIfIdle] on another machine.
func RemoteShellIfIdle(c *Call) {
	c.Away = true
	ShellIfIdle(c)
}

// ExecAfterDashes is the Run of a wrapper whose command follows "--".
func ExecAfterDashes(c *Call) { c.Exec(c.AfterDashes()) }

// ExecAwayAfterDashes is [ExecAfterDashes] on another machine.
func ExecAwayAfterDashes(c *Call) {
	c.Away = true
	ExecAfterDashes(c)
}

// RunHelper runs a command that a program starts along the way, such as its pager.
// Unlike a wrapper, the program keeps its input, and still has an output of its own.
func (c *Call) RunHelper(code Word) {
	traits, stdin := c.Traits, c.Stdin
	c.Stdin = ""
	c.Bash(code)
	c.Traits, c.Stdin = traits, stdin
}

// runHelpers runs the commands in those of the variables that the call has set.
// The caller's own pager or editor is no part of what the call does.
func (c *Call) runHelpers(variables string) {
	for name := range strings.FieldsSeq(variables) {
		if !c.Exports(name) {
			continue
		}
		value, _ := c.Getenv(name)
		c.Env = append(c.Env, name) // or a helper that starts this program would never end
		if effect.KnownPrefix(value) != "" {
			c.RunHelper(Word{Text: value, Place: c.Place})
		}
	}
}
