// Package analyze works out what shell text or a tool call would do, without running it.
//
// It is an abstract interpreter over the syntax tree. It follows each branch that
// can run, keeps each variable as the set of values that it may have, matches
// globs against the real disk, and asks package program what each command does
// with its arguments. It writes nothing and knows no rules. The only program
// that it starts is git, to ask about history.
package analyze

import (
	"encoding/json"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/parse"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/tool"
	"github.com/bulkhead/bulkhead/paths"
)

// Config is the world that the text would run in.
type Config struct {
	Dir  string   // where it starts, with links resolved
	Home string   // the user's home directory
	Env  []string // the caller's environment, as KEY=value
	Zsh  bool     // zsh runs it, not bash

	// Bulkhead is the path of the bulkhead binary, which is known by it under any name.
	Bulkhead string

	// Programs is what is known about programs. Its zero value is the built-in knowledge.
	Programs Programs

	// Disk is the file system; nil is an empty one. Its budget bounds the
	// whole analysis.
	Disk *paths.Disk
}

// Bash returns all that the text may do. It never fails: what cannot be worked
// out is among the result's Gaps.
func Bash(text string, cfg Config) *effect.Effects {
	in := &interp{fx: draft.New(text, cfg.Dir, cfg.Home)}
	in.world = program.World{
		Effects: in.fx, Programs: cfg.Programs.registry(), Home: cfg.Home, Start: cfg.Dir,
		Getenv: in.getenv, Exports: in.exports, Spawn: in.spawn, Interpret: in.interpret, Capture: in.captureCode,
		Spend: in.spend, OpenFile: in.openFile,
		Bulkhead: cfg.Bulkhead, TakesSettings: in.takesSettings, AfterUnseen: func() bool { return in.unseen },
		Parses: func(text string) bool { return parse.Bash(text).Err == nil },
	}
	if in.world.Start == "" {
		in.world.Start = "/"
	}
	in.disk = cfg.Disk
	in.view, in.env, in.zsh = cfg.Disk.View(), cfg.Env, cfg.Zsh
	in.subshell(func() outcome { return in.run(&effect.Source{Text: text}) })
	in.markShown()
	in.resolveLoads()
	in.finished = true
	return &in.fx.Effects
}

// Tool returns all that a call to the named tool with the JSON input may do: a
// shell, a file, search or patch tool, or a tool that is known only by its name.
// It fails if the input is not of the shape that a known tool takes.
func Tool(name string, input json.RawMessage, cfg Config) (*effect.Effects, error) {
	bashIn := func(cfg Config) func(text, dir string) *effect.Effects {
		return func(text, dir string) *effect.Effects {
			cfg.Dir = dir
			return Bash(text, cfg)
		}
	}
	return tool.Analyze(name, input, tool.Config{
		Dir: cfg.Dir, Home: cfg.Home, Disk: cfg.Disk,
		Shell:  bashIn(cfg),
		Helper: bashIn(Config{Home: cfg.Home, Programs: cfg.Programs, Disk: cfg.Disk}),
	})
}

// An interp is one analysis under way.
type interp struct {
	state // what commands change, and branches fork
	frame // what enclosing constructs set, and put back

	fx    *draft.Effects
	world program.World

	choices  choices
	revealed []effect.Word  // the variables that the current command's words show
	captures []*effect.Pipe // the substitutions in those words
	reprints []reprint
	settings []capture           // the substitutions that only filter settings files
	noted    map[notedInput]bool // the inputs that their sources already list
	tracer   effect.Place        // the latest command to turn set -x on

	unknowns  map[string]string // the hole that stands for each variable that is not known
	fallbacks map[rune]string   // what a hole comes to if no variable is set beyond the known ones

	guesses   int    // how many have been used
	decisions int    // how many tests have taken only one branch
	inDoubt   string // the file that the test in hand looks for, if only something unseen could have removed it
	unseen    bool   // something may have changed the disk in ways that the view lacks

	steps    int
	forItems int // those of the steps that long loops have taken
	depth    int
	disk     *paths.Disk // holds the budget
	finished bool        // what is worked out now, as a list is walked, draws only on the disk's budget
	halted   bool
}

// A frame is the context that a command runs in.
type frame struct {
	source *effect.Source
	parent *effect.Command // what started this shell
	env    []string
	remote bool
	zsh    bool
	fish   bool // code is translated before it is parsed
	streams

	shell            *shell
	function         *activation
	loop             *loop
	script           *runningScript
	iterating        bool // in a loop, even one that break cannot leave from here
	forked           bool // in a pipeline or the background, since the function began
	tested           bool // the status is looked at, so set -e does not apply
	usesLastArgument bool // the source uses $_
	guessedCode      bool // a guess has gone into the text of the code
	redirecting      bool // in the word of a redirection, which set -x does not print
}
