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

// execWith runs a program with arguments that did not follow its name.
func (c *Call) execWith(program Word, args []Word) { c.Exec(slices.Concat([]Word{program}, args)) }

// Bash runs code in a new shell. args starts with $0.
func (c *Call) Bash(code Word, args ...Word) {
	c.Traits |= effect.Wraps
	c.Interpret(c, c.Code(code), args)
}

// tryBash runs text that may not be meant for bash, and reports whether it parsed.
func (c *Call) tryBash(code Word) bool {
	if !c.Parses(c.Effects.Force(code.Text)) {
		return false
	}
	c.Bash(code)
	return true
}

// tryKnownBash is [Call.tryBash] for text such as keys typed into a terminal,
// where a program that is not known is no gap.
func (c *Call) tryKnownBash(code Word) {
	if strings.TrimSpace(effect.KnownPrefix(c.Effects.Force(code.Text))) != "" {
		c.tryBash(code)
	}
}

// bashInput runs standard input, if there is any, in a new shell. args starts with $0.
func (c *Call) bashInput(args ...Word) {
	if c.Stdin != "" {
		code := c.inputWord()
		c.Stdin = ""
		c.Bash(code, args...)
	}
}

// bashWith runs code with args as further words of its last command.
func (c *Call) bashWith(code Word, args []Word) {
	c.Bash(code.With(code.Text+` "$@"`), slices.Concat(c.Words[:1], args)...)
}

// shellIfIdle is the Run of a wrapper that opens a shell when it is given no command.
func shellIfIdle(c *Call) {
	if !c.Is(effect.Wraps) {
		c.bashInput()
	}
}

// remoteShellIfIdle is [shellIfIdle] on another machine.
func remoteShellIfIdle(c *Call) {
	c.Away = true
	shellIfIdle(c)
}

func execAfterDashes(c *Call) { c.Exec(c.afterDashes()) }

func execAwayAfterDashes(c *Call) {
	c.Away = true
	execAfterDashes(c)
}

// hook runs a command that a program starts along the way. Unlike a wrapper, the
// program keeps its input, and still has an output of its own.
func (c *Call) hook(code Word) {
	traits, stdin := c.Traits, c.Stdin
	c.Stdin = ""
	c.Bash(code)
	c.Traits, c.Stdin = traits, stdin
}

// runHooks runs the commands in those of the variables that the call has set.
// The caller's own pager or editor is no part of what the call does.
func (c *Call) runHooks(variables string) {
	for name := range strings.FieldsSeq(variables) {
		if !c.Exports(name) {
			continue
		}
		value, _ := c.Getenv(name)
		c.Env = append(c.Env, name) // or a hook that starts this program would never end
		if effect.KnownPrefix(value) != "" {
			c.hook(Word{Text: value, Place: c.Place})
		}
	}
}
