package analyze

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// A test takes only one branch if its values are certain: the call's own text,
// its arguments, and the disk until something unseen may have changed it. Any
// other value is a guess, such as one from the guard's environment, which need
// not be the shell's. A test of a guess counts on both sides.

// guess notes that the command in hand, and those that take its output, use a guess.
func (in *interp) guess() { in.guesses++ }

// hasGuessed reports whether the command in hand has used a guess.
func (in *interp) hasGuessed() bool { return in.guesses != in.choices.guesses || in.guessedCode }

// certainty returns the attribute for a value that the command in hand makes.
func (in *interp) certainty() attr {
	if in.hasGuessed() {
		return guessed
	}
	return 0
}

// branch turns a test's result into an outcome. Where the result is a guess,
// the other branch counts too, but its state gives way to the expected one's.
func (in *interp) branch(t truth.Value) outcome {
	if t == truth.Maybe {
		return in.either()
	}
	o := outcome{in.state, nowhere}
	if in.hasGuessed() {
		o.fail = in.atMost(unexpected)
	} else {
		in.decisions++
	}
	if t == truth.No {
		return o.negated()
	}
	return o
}

// fixedResult returns the result of a command that always has the same one.
func fixedResult(name string) truth.Value {
	switch name {
	case "true", ":":
		return truth.Yes
	case "false":
		return truth.No
	}
	return truth.Maybe
}

// doubt returns s with a guess made of all that differs in other.
func (in *interp) doubt(s, other state) state {
	in.unseen = in.unseen || s.view != other.view
	for _, name := range changedNames(s.vars, other.vars) {
		if b := s.vars.get(name); b != nil && in.spend(1) {
			s = s.with(name, b.withAttrs(guessed, 0))
		}
	}
	return s
}

// doubtVariables notes that code which cannot be seen has run in this very shell.
func (in *interp) doubtVariables() {
	in.unseen = true
	if !in.skimming() {
		in.state = in.doubt(in.state, state{vars: (*table)(nil).with(keyArguments, in.vars.get(keyArguments))})
	}
}

const (
	// These programs print exactly what their entries say, from their words alone or from files too.
	exactPrinters = "true false : test [ echo printf pwd basename dirname tr"
	exactReaders  = "cat cut sed readlink realpath"
	// These change no file but as their entries record.
	seenPrograms = exactPrinters + " " + exactReaders + " type which whereis umask ls head tail wc grep rg sort uniq tee diff cmp jq " +
		"stat du file date seq expr uname hostname whoami id nproc find xargs mkdir touch cp mv rm rmdir ln chmod mktemp " +
		"printenv " + plainWrappers
	plainWrappers   = "env sudo timeout nice nohup stdbuf"
	seenGitCommands = "rev-parse status diff log show describe ls-files branch tag remote config"
	shells          = "sh bash dash zsh"
)

// isSeen reports whether all that a program has done to the disk is in the view.
// It has added the sources and the accesses.
func isSeen(c *program.Call, sources []*effect.Source, accesses []effect.Access) bool {
	isRough := func(a effect.Access) bool { return a.Op >= effect.Write && (a.Bounded || !effect.IsKnown(a.Path)) }
	switch {
	case slices.ContainsFunc(accesses, isRough):
		return false
	case !c.Is(effect.Known):
		return c.Is(effect.Wraps) // a script, whose own commands tell
	case c.Is(effect.DryRun):
		return true
	case program.HasField(shells, c.Program):
		return len(sources) > 0
	case c.Program == "git":
		return len(c.Sub) > 0 && program.HasField(seenGitCommands, c.Sub[0])
	}
	return program.HasField(seenPrograms, c.Program)
}

// printsExactly reports whether what c is taken to print is no guess.
func (in *interp) printsExactly(c *program.Call) bool {
	switch {
	case c.Is(effect.Wraps): // the command that it starts has had its say
		return program.HasField(plainWrappers, c.Program)
	case c.Program == "git": // a change to files leaves the repository where it is
		return slices.Contains(c.Sub, "rev-parse") && !in.unseen && !in.remote
	}
	return program.HasField(exactPrinters, c.Program) || program.HasField(exactReaders, c.Program) && in.isDiskAsFound()
}

// isDiskAsFound reports whether nothing can have changed the disk yet.
func (in *interp) isDiskAsFound() bool { return !in.unseen && !in.remote && !in.view.HasChanges() }
