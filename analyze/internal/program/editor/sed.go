package editor

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/sed"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

func runSed(c *program.Call) {
	backup, files := sedBackup(c)
	var pieces []effect.Word
	for i := range c.Options {
		switch o := &c.Options[i]; {
		case o.Is("-e"):
			pieces = append(pieces, o.Value)
		case o.Is("-f"):
			pieces = append(pieces, o.Value.With(c.Content(o.Value.Text)))
		}
	}
	if len(pieces) == 0 && len(files) > 0 {
		pieces, files = files[:1], files[1:]
	}
	if len(pieces) == 0 {
		return
	}
	lines, syntax := program.Texts(pieces), regex.Basic
	if c.Has("-E") {
		syntax = regex.Extended
	}
	if slices.ContainsFunc(lines, masksValues) {
		c.HideInput()
	}
	script := sed.Parse(strings.Join(lines, "\n"), syntax)
	c.Output = func(c *program.Call) string { return sedOutput(c, script, c.Contents(files)) }
	if executes := sedEffects(c, script, program.Join(pieces)); !executes {
		for _, w := range pieces {
			c.Prose(w)
		}
	}
	inPlace := c.Has("-i")
	for _, w := range files {
		c.Apply(program.RoleRead, w)
		if inPlace {
			sedInPlace(c, script, w, backup)
			c.Output = program.Silent
		}
	}
}

// sedBackup returns the suffix that -i is given, and the operands without it.
func sedBackup(c *program.Call) (suffix string, operands []effect.Word) {
	operands = c.Operands
	for i := range c.Options {
		if o := &c.Options[i]; o.Is("-i") {
			suffix = o.Value.Text
			// BSD takes it as the next word.
			if !o.HasValue && o.After+1 < len(operands) && isBackupSuffix(c, operands[o.After].Text) {
				suffix, operands = operands[o.After].Text, slices.Concat(operands[:o.After], operands[o.After+1:])
			}
		}
	}
	return suffix, operands
}

// isBackupSuffix reports whether a word can be neither a script nor a file.
func isBackupSuffix(c *program.Call, s string) bool {
	if s == "" || program.HasField(".bak .orig .old .tmp ~", s) {
		return true
	}
	looksLikeOne := strings.IndexAny(s, ".~_") == 0 && !strings.Contains(s, "/")
	return looksLikeOne && c.Kind(s) == paths.Missing && !c.Has("-e", "-f")
}

// sedEffects records the files that the script names and the commands that it
// runs, and reports whether it runs any.
func sedEffects(c *program.Call, script *sed.Script, source effect.Word) (executes bool) {
	for i := range script.Commands {
		cmd := &script.Commands[i]
		switch {
		case cmd.Name == 'r' || cmd.Name == 'R':
			c.Read(source.With(cmd.File))
		case cmd.File != "":
			c.Write(source.With(cmd.File), c.UnknownContent())
		}
		switch {
		case cmd.Name == 'e' && cmd.Text != "":
			c.Bash(source.With(cmd.Text))
		case cmd.Name == 'e' || strings.Contains(cmd.Flags, "e"):
			c.Bash(source.With(c.Later(c.Output)))
		default:
			continue
		}
		executes = true
	}
	return executes
}

func sedInPlace(c *program.Call, script *sed.Script, w effect.Word, backup string) {
	follow := c.Has("--follow-symlinks")
	if c.HoldsList(w.Text) {
		c.Record(effect.Access{Op: effect.Write, Word: w, Change: effect.Edit}, follow)
		return
	}
	if backup != "" {
		name := w.Text + backup
		if strings.Contains(backup, "*") {
			name = strings.ReplaceAll(backup, "*", w.Text)
		}
		files.WriteCopy(c, files.Transfer{From: w, To: w.With(name)}, true, false)
	}
	targets := c.Record(effect.Access{Op: effect.Write, Word: w, Change: effect.Edit}, follow)
	if c.Kind(w.Text)&paths.File == 0 {
		return
	}
	edited := c.Later(func(c *program.Call) string {
		old := c.Content(w.Text)
		if text := sedOutput(c, script, old); text != effect.Unknown {
			return text
		}
		return old
	})
	c.Change(targets, func(v paths.View, path string) paths.View { return v.Write(path, edited) })
}

// sedOutput runs the script. Over a list of files, it can follow only a script
// that treats every line alike.
func sedOutput(c *program.Call, script *sed.Script, input string) string {
	quiet := c.Has("-n")
	if !c.HoldsList(input) {
		return script.Run(input, quiet)
	}
	if script.CountsLines {
		return input
	}
	return c.MapLines(input, func(line string) string { return strings.TrimSuffix(script.Run(line+"\n", quiet), "\n") })
}

// masksValues reports whether a script replaces all that follows the "=" of each line.
func masksValues(script string) bool {
	if len(script) < 2 || script[0] != 's' {
		return false
	}
	parts := strings.Split(script[2:], script[1:2])
	return len(parts) == 3 && program.HasField(`=.* =.*$ =.+ =.\+ =..*`, parts[0]) && !strings.Contains(parts[1], "&")
}

// sedSets is the [rewrite.Forms.Sets] of sed, whose first operand is its script unless an option gives that.
func sedSets(s *rewrite.Stop) []string {
	scripts := slices.Collect(s.Values("-e"))
	if i := slices.IndexFunc(s.Operands, func(w effect.Word) bool { return w.Inert }); scripts == nil && i >= 0 {
		scripts = s.Operands[i : i+1]
	}
	if s.Has("-f", "-n") {
		return nil
	}
	return sed.Settings(scripts)
}
