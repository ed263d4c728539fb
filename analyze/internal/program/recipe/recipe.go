// Package recipe is what all task runners share: finding the project's file,
// and running a piece of it as code that remembers where it came from.
package recipe

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// A Script is shell code that a span of a file defines.
type Script struct {
	File   *effect.Source
	Name   string // of the script, target or task
	Span   effect.Span
	Code   string
	Inputs Inputs

	Dir  string        // where it runs
	Env  []string      // NAME=value
	Args []effect.Word // $0, $1 and on

	// Interpreter is the program that runs the code, if a shell does not.
	Interpreter string
}

// Append adds arguments to the end of the code, as npm does.
func (s *Script) Append(args []effect.Word) {
	if len(args) > 0 {
		s.Code = strings.TrimRight(s.Code, "\n") + " " + s.Inputs.Quote(args)
	}
}

// Run runs the script as a child of the runner's call.
func (s *Script) Run(c *program.Call) {
	s.start(c, func(code *effect.Source) {
		switch name := strings.TrimRight(s.Interpreter, "0123456789."); {
		case IsShell(name):
			c.Interpret(c, code, s.Args)
		case inlineOption(name) != "":
			w := effect.Word{Text: code.Text, Place: draft.Whole(code)}
			c.Spawn(c, slices.Concat([]effect.Word{w.With(s.Interpreter), w.With(inlineOption(name)), w}, s.Args[min(1, len(s.Args)):]))
		default:
			Unfollowed(c, s.Name+" is written for "+s.Interpreter)
		}
	})
}

// Output runs the script, and returns what it prints without the last line break.
func (s *Script) Output(c *program.Call) string {
	out := effect.Unknown
	s.start(c, func(code *effect.Source) { out = c.Capture(c, code) })
	return out
}

// IsShell reports whether the interpreter reads bash, or is the default one.
func IsShell(interpreter string) bool {
	return interpreter == "" || program.HasField("sh bash dash ash zsh ksh", interpreter)
}

func inlineOption(interpreter string) string {
	switch interpreter {
	case "python":
		return "-c"
	case "node", "bun", "ruby", "perl":
		return "-e"
	}
	return ""
}

// Interpreter returns the name of the program in a command line or a "#!" line.
func Interpreter(line string) string {
	line, _, _ = strings.Cut(strings.TrimPrefix(line, "#!"), "\n")
	for word := range strings.FieldsSeq(line) {
		if name := path.Base(word); name != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return name
		}
	}
	return ""
}

// maxScripts is how many scripts and recipe lines one tool call is followed into.
const maxScripts = 2000

func (s *Script) start(c *program.Call, run func(*effect.Source)) {
	if strings.TrimSpace(s.Code) == "" {
		return
	}
	started := program.Shared(c.World, "scripts started", func() *int { return new(int) })
	*started++
	if *started > maxScripts {
		Unfollowed(c, fmt.Sprintf("the call runs more than %d scripts and recipe lines", maxScripts))
		return
	}
	dir, env := c.Dir, c.Env
	c.Dir, c.Env = cmp.Or(s.Dir, dir), slices.Concat(env, s.Env)
	if at := (effect.Place{Source: s.File, Span: s.Span}); s.File.File == "" { // the call itself spells it out
		run(draft.Code(at, s.Code))
	} else {
		run(draft.NewFragment(at, s.Name, s.Code, s.Inputs))
	}
	c.Dir, c.Env = dir, env
}

// Unfollowed records that the runner runs something that was not followed.
func Unfollowed(c *program.Call, why string) {
	const mostReasons = 32
	gap := effect.Gap{Kind: effect.UnknownCode, Detail: why, Place: c.Place, Command: c.Command}
	said := c.Effects.Unfollowed
	isSaid := func(g effect.Gap) bool { return g.Detail == why && g.Command == c.Command }
	if len(said) < mostReasons && !slices.ContainsFunc(said, isSaid) {
		c.Effects.Unfollowed = append(c.Effects.Unfollowed, gap)
	}
}

// Missing records that the file has nothing of that name, as far as can be seen.
func Missing(c *program.Call, file *effect.Source, name string) {
	Unfollowed(c, name+" was not found in "+path.Base(file.File))
}
