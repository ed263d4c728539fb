package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func runSed(c *Call) {
	backup, files := c.sedBackup()
	var pieces []Word
	for i := range c.Options {
		switch o := &c.Options[i]; {
		case o.Is("-e"):
			pieces = append(pieces, o.Value)
		case o.Is("-f"):
			pieces = append(pieces, o.Value.With(c.Text(o.Value.Text)))
		}
	}
	if len(pieces) == 0 && len(files) > 0 {
		pieces, files = files[:1], files[1:]
	}
	if len(pieces) == 0 {
		return
	}
	lines, syntax := make([]string, len(pieces)), basicRegex
	for i, w := range pieces {
		lines[i] = w.Text
	}
	if c.Has("-E") {
		syntax = extendedRegex
	}
	if slices.ContainsFunc(lines, masksValues) {
		c.hideInput()
	}
	script := parseSed(strings.Join(lines, "\n"), syntax)
	c.Output = func(c *Call) string { return c.sedOutput(script, c.contents(files)) }
	if executes := c.sedEffects(script, Join(pieces)); !executes {
		for _, w := range pieces {
			c.prose(w)
		}
	}
	inPlace := c.Has("-i")
	for _, w := range files {
		c.apply(roleRead, w)
		if inPlace {
			c.sedInPlace(script, w, backup)
			c.Output = silent
		}
	}
}

// sedBackup returns the suffix that -i is given, and the operands without it.
func (c *Call) sedBackup() (suffix string, operands []Word) {
	operands = c.Operands
	for i := range c.Options {
		if o := &c.Options[i]; o.Is("-i") {
			suffix = o.Value.Text
			// BSD takes it as the next word.
			if !o.HasValue && o.After+1 < len(operands) && c.isBackupSuffix(operands[o.After].Text) {
				suffix, operands = operands[o.After].Text, slices.Concat(operands[:o.After], operands[o.After+1:])
			}
		}
	}
	return suffix, operands
}

// isBackupSuffix reports whether a word can be neither a script nor a file.
func (c *Call) isBackupSuffix(s string) bool {
	if s == "" || hasField(".bak .orig .old .tmp ~", s) {
		return true
	}
	looksLikeOne := strings.IndexAny(s, ".~_") == 0 && !strings.Contains(s, "/")
	return looksLikeOne && c.Kind(s) == paths.Missing && !c.Has("-e", "-f")
}

// sedEffects records the files that the script names and the commands that it
// runs, and reports whether it runs any.
func (c *Call) sedEffects(script *sedScript, source Word) (executes bool) {
	for i := range script.commands {
		cmd := &script.commands[i]
		switch {
		case cmd.name == 'r' || cmd.name == 'R':
			c.Read(source.With(cmd.file))
		case cmd.file != "":
			c.Write(source.With(cmd.file), c.product())
		}
		switch {
		case cmd.name == 'e' && cmd.text != "":
			c.Bash(source.With(cmd.text))
		case cmd.name == 'e' || strings.Contains(cmd.flags, "e"):
			c.Bash(source.With(c.later(c.Output)))
		default:
			continue
		}
		executes = true
	}
	return executes
}

func (c *Call) sedInPlace(script *sedScript, w Word, backup string) {
	follow := c.Has("--follow-symlinks")
	if c.holdsList(w.Text) {
		c.Record(effect.Access{Op: effect.Write, Word: w}, follow)
		return
	}
	if backup != "" {
		name := w.Text + backup
		if strings.Contains(backup, "*") {
			name = strings.ReplaceAll(backup, "*", w.Text)
		}
		c.place(transfer{w, w.With(name)}, true, false)
	}
	targets := c.Record(effect.Access{Op: effect.Write, Word: w}, follow)
	if c.Kind(w.Text)&paths.File == 0 {
		return
	}
	edited := c.later(func(c *Call) string {
		old := c.Text(w.Text)
		if text := c.sedOutput(script, old); text != effect.Unknown {
			return text
		}
		return old
	})
	c.Change(targets, func(v paths.View, path string) paths.View { return v.Write(path, edited) })
}

// sedOutput runs the script. Over a list of files, it can follow only a script
// that treats every line alike.
func (c *Call) sedOutput(script *sedScript, input string) string {
	quiet := c.Has("-n")
	if !c.holdsList(input) {
		return script.run(input, quiet)
	}
	lines := splitLines(input, "\n")
	for i, line := range lines {
		if !script.countsLines {
			lines[i] = c.mapText(line, func(s string) string { return strings.TrimSuffix(script.run(s+"\n", quiet), "\n") })
		}
	}
	return joinLines(lines, "\n")
}

// masksValues reports whether a script replaces all that follows the "=" of each line.
func masksValues(script string) bool {
	if len(script) < 2 || script[0] != 's' {
		return false
	}
	parts := strings.Split(script[2:], script[1:2])
	return len(parts) == 3 && hasField(`=.* =.*$ =.+ =.\+ =..*`, parts[0]) && !strings.Contains(parts[1], "&")
}
