package analyze

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

// A function is a shell function. It counts where it is called.
type function struct {
	body   *syntax.Stmt
	source *effect.Source

	skimmedCalls map[effect.Place]bool // where it has been called from, in code that is only skimmed
}

// An activation is one call of a function, or one sourced file.
type activation struct {
	outer    *activation
	function *function
	args     []effect.Word
	shell    *shell
	forked   bool // its caller was in a pipeline or the background
	returned outcome
	shadowed []shadow
}

// A shadow is a binding to put back.
type shadow struct {
	name    string
	binding binding
}

// maxRecursion is how deep a function is followed into itself with new arguments.
const maxRecursion = 8

func (in *interp) define(decl *syntax.FuncDecl) outcome {
	in.set(keyFunction+decl.Name.Value, value{shape: scalar, function: &function{body: decl.Body, source: in.source, skimmedCalls: map[effect.Place]bool{}}})
	// The shell itself calls this one, for any program that is not installed. Like a trap, it counts where it is set.
	if strings.HasPrefix(decl.Name.Value, "command_not_found_handle") {
		return in.background(func() outcome {
			in.set(keyArguments, array([]string{effect.Unknown}))
			return in.stmt(decl.Body)
		})
	}
	return in.either()
}

// call runs a function that a command names.
func (in *interp) call(f *function, c *program.Call) outcome {
	c.Name, c.Operands = c.Words[0].Text, c.Words[1:]
	// Its name is no program's, and its arguments mean what its body makes of them.
	c.Traits |= effect.Wraps | effect.Function
	if in.skimming() {
		if f.skimmedCalls[c.Place] || in.effort() > lastSteps && len(f.skimmedCalls) > 0 {
			return in.either()
		}
		f.skimmedCalls[c.Place] = true
	}
	depth, repeats := in.recursion(f, c)
	if repeats {
		return in.either()
	}
	args := c.Operands
	if depth >= maxRecursion {
		args = slices.Repeat([]effect.Word{{Text: effect.Unknown, Place: c.Place}}, len(args))
	}
	in.fx.StoreArguments(args)
	source, loop := in.source, in.loop
	in.source, in.loop = f.source, nil
	o := in.activate(&activation{function: f, args: args}, func() outcome {
		in.shadow(in.function, keyArguments)
		in.setArguments(args)
		return in.stmt(f.body)
	})
	in.source, in.loop = source, loop
	return o
}

// recursion returns how many calls of f are under way, and whether nothing new
// can come of c, which is one more. It marks a call that forks without end.
func (in *interp) recursion(f *function, c *program.Call) (depth int, repeats bool) {
	sameText := func(v, w effect.Word) bool { return v.Text == w.Text }
	forked := in.forked
	for a := in.function; a != nil; a = a.outer {
		if a.function == f {
			if depth > maxRecursion || slices.EqualFunc(a.args, c.Operands, sameText) {
				// One that calls itself for each item of a list is going down a tree, which ends.
				if forked && (!in.iterating || depth == 0 && effect.IsKnown(program.Join(c.Operands).Text)) {
					hazard.Add(&c.Hazards, hazard.ForksItself)
				}
				return depth, true
			}
			depth++
		}
		forked = forked || a.forked
	}
	return depth, false
}

// activate runs something that return leaves.
func (in *interp) activate(a *activation, run func() outcome) outcome {
	a.outer, a.shell, a.forked, a.returned = in.function, in.shell, in.forked, outcome{nowhere, nowhere}
	in.function, in.forked = a, false
	o := run()
	in.function, in.forked = a.outer, a.forked
	return unshadow(in.joinOutcomes(o, a.returned), a.shadowed)
}

// scope returns the call that a local variable belongs to. A sourced file has no locals of its own.
func (in *interp) scope() *activation {
	a := in.function
	for a != nil && a.function == nil {
		a = a.outer
	}
	return a
}

// shadow makes a name local to an activation, if there is one, and reports whether it was not yet.
func (in *interp) shadow(a *activation, name string) (first bool) {
	if a == nil || a.shell != in.shell || !in.spend(len(a.shadowed)/bytesPerStep) {
		return false
	}
	if slices.ContainsFunc(a.shadowed, func(s shadow) bool { return s.name == name }) {
		return false
	}
	a.shadowed = append(a.shadowed, shadow{name, in.vars.get(name)})
	return true
}

func unshadow(o outcome, shadowed []shadow) outcome {
	if len(shadowed) == 0 {
		return o
	}
	return o.changed(func(s state) state {
		for _, old := range slices.Backward(shadowed) {
			s = s.with(old.name, old.binding)
		}
		return s
	})
}

// leaveFunction is return.
func (in *interp) leaveFunction(c *program.Call) outcome {
	a := in.function
	switch {
	case a == nil:
		return in.either()
	case a.shell != in.shell:
		return in.exit(c)
	}
	succeeds := truth.Maybe
	if status := numberOperand(c, -1); status >= 0 {
		succeeds = truth.Of(uint8(status) == 0)
	}
	a.returned = in.joinOutcomes(a.returned, in.branch(succeeds))
	return outcome{nowhere, nowhere}
}
