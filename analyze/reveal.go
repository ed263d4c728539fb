package analyze

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
)

// A variable from outside the call may hold a secret. Its name travels with its
// text, as a value's origins, so that a command that prints a copy is known to
// show it.

// reveal notes the variables whose values an expansion shows, where the call does not spell them out.
func (in *interp) reveal(pe *syntax.ParamExp, p parameter) {
	names := p.origins
	if len(p.items) == 1 && !effect.IsKnown(p.items[0]) && !slices.Contains(names, p.name) && syntax.ValidName(p.name) {
		names = append(slices.Clip(names), p.name)
	}
	if !in.spend(2 * len(names)) {
		return
	}
	for _, name := range names {
		in.revealed = append(in.revealed, effect.Word{Text: name, Place: in.place(pe)})
	}
	in.trace(in.revealed[len(in.revealed)-len(names):])
}

// trace lists the line of set -x that shows the variables, as a command that
// prints them to standard error.
func (in *interp) trace(vars []effect.Word) {
	if len(vars) == 0 || !in.isTraced() {
		return
	}
	// What is not resolved in the project's own tooling passes.
	if in.inTrackedScript() {
		vars = slices.DeleteFunc(slices.Clone(vars), func(w effect.Word) bool {
			_, isSet := in.environ(w.Text)
			return !isSet
		})
	}
	if len(vars) > 0 && in.spend(commandSteps) {
		at := cmp.Or(in.tracer, vars[0].Place)
		c := in.newCall([]effect.Word{{Text: "set", Place: at}, {Text: "-x"}}, at)
		c.Name, c.Vars, c.Out = "set", slices.Clone(vars), in.sinkAt("2").pipe
		c.Traits |= effect.Known | effect.Prints
		in.fx.Commands = append(in.fx.Commands, c.Command)
	}
}

// isTraced reports whether set -x prints what is being expanded.
func (in *interp) isTraced() bool { return !in.redirecting && in.surely("xtrace") }

// derivedFrom returns v as text made from the variables, and so as secret as they are.
func (in *interp) derivedFrom(v value, vars []effect.Word) value {
	if len(vars) > 0 && in.spend(len(v.origins)+len(vars)/bytesPerStep) {
		v.origins = slices.Clip(v.origins)
		for _, w := range vars {
			v.origins = append(v.origins, w.Text)
		}
		slices.Sort(v.origins)
		v.origins = slices.Compact(v.origins)
	}
	return v
}

// revealedIn returns the variables that the words show.
func (in *interp) revealedIn(words ...effect.Word) (vars []effect.Word) {
	for _, v := range in.revealed {
		holds := func(w effect.Word) bool { return w.Place.Holds(v.Place) }
		if in.spend(len(words)/bytesPerStep) && slices.ContainsFunc(words, holds) {
			vars = append(vars, v)
		}
	}
	return vars
}

// markShown works out what the agent sees, once it is known where each command's
// output ends up: the files that a command loads and prints, and output that is
// saved to a file which a later command shows.
func markShown(fx *effect.Effects) {
	var writer *effect.Command // of the latest write, since sed -i reads a file and shows nothing
	for i := len(fx.Accesses) - 1; i >= 0; i-- {
		switch a := &fx.Accesses[i]; {
		case a.Op == effect.Load && a.Command.Is(effect.PrintsLoads) && a.Command.Shown():
			a.Op = effect.Read
		case a.Op == effect.Write:
			writer = a.Command
		case a.Op == effect.Read && a.Command != writer && a.Command.Is(effect.Filters) && a.View.Changed(a.Path) && a.Command.Shown():
			texts, _ := a.View.ReadFile(a.Path, program.MaxText)
			for _, from := range fx.Producers(strings.Join(texts, "")) {
				if from.Out != nil {
					from.Out.Shown = true
				}
			}
		}
	}
}

// hideFields keeps the pieces that IFS cuts a value from the environment into
// out of verdicts. Those between blanks are hidden with the value.
func (in *interp) hideFields(s, ifs string) {
	if separators := strings.Trim(ifs, defaultIFS); separators != "" {
		isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
		in.fx.HideDerived(s, strings.Join(strings.FieldsFunc(s, isSeparator), " "))
	}
}
