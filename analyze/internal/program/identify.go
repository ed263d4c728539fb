package program

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// identify names the command after the program's file, and returns its entry, if it has one.
func (c *Call) identify(file string) (entry *Entry) {
	c.Name = path.Base(file)
	entry, c.Program = c.Programs.Lookup(c.Name)
	if file == c.Bulkhead && file != "" {
		entry, c.Program = c.Programs.Lookup("bulkhead")
	}
	return entry
}

// runFile runs the program at a path through its interpreter, if it is a script
// that is to be read. It reports whether it was.
func (c *Call) runFile(file Word) bool {
	const longestShebang = 256
	if c.Is(effect.Remote) || c.IsInstalled(path.Clean(c.Path(file.Text))) {
		return false
	}
	target := c.Realpath(file.Text)
	if c.IsInstalled(target) {
		return c.runRenamed(file, target)
	}
	head, err := c.View.Head(target, longestShebang)
	if errors.Is(err, paths.ErrRefused) {
		c.Read(file)
	}
	head = c.Effects.Force(head)
	if strings.Contains(head, "\x00") {
		return c.View.Changed(target) && c.runRenamed(file, c.original(target))
	}
	builtHere := HasHole(head) && effect.KnownPrefix(head) == "" && !c.IsFetched(head)
	if err != nil || builtHere {
		return false
	}
	c.identify(file.Text)
	c.Operands = c.Words[1:]
	line, _, _ := strings.Cut(head, "\n")
	interpreter, ok := strings.CutPrefix(line, "#!")
	if !ok || strings.TrimSpace(interpreter) == "" {
		c.BashFile(file, c.Words[1:]...)
		return true
	}
	c.Exec(slices.Concat(Fields(file.With(interpreter)), []Word{file}, c.Words[1:]))
	return true
}

// runRenamed runs a link to or a copy of a known program as that program, and
// reports whether file is one. rm is rm, whatever it is called.
func (c *Call) runRenamed(file Word, original string) bool {
	name := path.Base(original)
	if name == path.Base(file.Text) || !c.Programs.Knows(name) {
		return false
	}
	c.identify(file.Text)
	c.ExecWith(file.With(original), c.Words[1:])
	return true
}

// original returns the file that the call copied or moved to this one, by any
// number of steps. A transfer records its source just before its destination.
func (c *Call) original(file string) string {
	accesses := c.Effects.Accesses
	c.Spend(len(accesses) / accessSteps)
	for i := len(accesses) - 1; i > 0; i-- {
		if from, to := &accesses[i-1], &accesses[i]; to.Op == effect.Write && to.Path == file && from.Command == to.Command {
			file = from.Path
		}
	}
	return file
}

// runOtherSpelling runs the known program that an unknown name stands for, if there is
// one. macOS finds a program in any letter case, and WSL runs those of Windows.
func (c *Call) runOtherSpelling() bool {
	name := strings.TrimSuffix(strings.ToLower(c.Name), ".exe")
	argv := c.Words[1:]
	switch sub, isGit := strings.CutPrefix(name, "git-"); {
	case isGit:
		name, argv = "git", slices.Concat([]Word{c.Words[0].With(sub)}, argv)
	case name == "hub":
		name = "git"
	}
	if name == c.Name || !c.Programs.Knows(name) {
		return false
	}
	c.ExecWith(c.Words[0].With(name), argv)
	return true
}
