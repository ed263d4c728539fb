package analyze

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
)

// A function is a shell function. It counts where it is called.
type function struct {
	body   *syntax.Stmt
	source *effect.Source
}

// An activation is one call of a function, or one sourced file.
type activation struct {
	outer    *activation
	function *function
	args     []effect.Word
	shell    *shell
	forked   bool // its caller was in a pipeline or the background
	returned state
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
	in.set(keyFunction+decl.Name.Value, value{shape: scalar, function: &function{decl.Body, in.source}})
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
	args, depth, forked := c.Operands, 0, in.forked
	for a := in.function; a != nil; a = a.outer {
		if a.function == f {
			if slices.EqualFunc(a.args, args, func(v, w effect.Word) bool { return v.Text == w.Text }) || depth > maxRecursion {
				if forked {
					c.Traits |= effect.ForksItself
				}
				return in.either()
			}
			depth++
		}
		forked = forked || a.forked
	}
	if depth >= maxRecursion {
		args = slices.Repeat([]effect.Word{{Text: effect.Unknown, Place: c.Place}}, len(args))
	}
	source, loop := in.source, in.loop
	in.source, in.loop = f.source, nil
	o := in.activate(&activation{function: f, args: args}, func() outcome {
		in.shadow(keyArguments)
		in.setArguments(args)
		return in.stmt(f.body)
	})
	in.source, in.loop = source, loop
	return o
}

// activate runs something that return leaves.
func (in *interp) activate(a *activation, run func() outcome) outcome {
	a.outer, a.shell, a.forked, a.returned = in.function, in.shell, in.forked, nowhere
	in.function, in.forked = a, false
	o := run()
	in.function, in.forked = a.outer, a.forked
	return unshadow(in.joinOutcomes(o, outcome{a.returned, a.returned}), a.shadowed)
}

// shadow makes a name local to the function in hand.
func (in *interp) shadow(name string) (first bool) {
	a := in.function
	if a == nil || a.shell != in.shell || !in.spend(len(a.shadowed)/bytesPerStep) || slices.ContainsFunc(a.shadowed, func(s shadow) bool { return s.name == name }) {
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
			s.vars = s.vars.with(old.name, old.binding)
		}
		return s
	})
}

// leaveFunction is return.
func (in *interp) leaveFunction() outcome {
	switch a := in.function; {
	case a == nil:
		return in.either()
	case a.shell != in.shell:
		return in.exit()
	default:
		a.returned = in.join(a.returned, in.state)
		return outcome{nowhere, nowhere}
	}
}
