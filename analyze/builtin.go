package analyze

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
)

// builtin runs a builtin that changes the shell, or else a program.
func (in *interp) builtin(c *program.Call) outcome {
	name := c.Words[0].Text
	if t := constant(name); t != maybe {
		in.external(c)
		return in.expected(t)
	}
	run := findBuiltin(name)
	if run == nil {
		in.followHash(c)
		return in.external(c)
	}
	c.Parse()
	return run(in, c)
}

func findBuiltin(name string) func(*interp, *program.Call) outcome {
	switch name {
	case "cd":
		return (*interp).cd
	case "pushd":
		return (*interp).pushd
	case "dirs":
		return (*interp).dirs
	case "popd":
		return (*interp).popd
	case "declare", "typeset", "local", "export", "readonly":
		return func(in *interp, c *program.Call) outcome { return in.declare(c, nil) }
	case "unset":
		return (*interp).unset
	case "set":
		return (*interp).setBuiltin
	case "shopt":
		return (*interp).shopt
	case "shift":
		return (*interp).shift
	case "read":
		return (*interp).read
	case "mapfile", "readarray":
		return (*interp).mapfile
	case "getopts":
		return (*interp).getopts
	case "printf":
		return (*interp).printf
	case "let":
		return (*interp).let
	case "test", "[":
		return (*interp).testCommand
	case "eval":
		return (*interp).eval
	case "source", ".":
		return (*interp).sourceFile
	case "trap":
		return (*interp).trap
	case "hash":
		return (*interp).hash
	case "compgen":
		return (*interp).compgen
	case "alias":
		return (*interp).alias
	case "command", "builtin", "exec":
		return (*interp).command
	case "break", "continue":
		return func(in *interp, c *program.Call) outcome { return in.leaveLoop(c.Name == "continue", c.Operands) }
	case "return":
		return func(in *interp, c *program.Call) outcome { return in.leaveFunction(c.Operands) }
	case "exit", "logout":
		return func(in *interp, _ *program.Call) outcome { return in.exit() }
	}
	return nil
}

// setBuiltin is set: options, then the new arguments.
func (in *interp) setBuiltin(c *program.Call) outcome {
	args, traced := c.Words[1:], in.isTraced()
	if len(args) == 0 {
		c.Traits |= effect.ShowsEnv
	}
	for len(args) > 0 {
		flags := args[0].Text
		if flags == "-" && len(args) == 1 {
			break // it only turns off -x and -v
		}
		if flags == "--" || !isFlag(flags) {
			if flags == "--" || flags == "-" {
				args = args[1:]
			}
			in.setArguments(args)
			break
		}
		args = args[1:]
		for _, letter := range flags[1:] {
			if i := strings.IndexRune("aefCx", letter); i >= 0 {
				in.setOption([...]string{"allexport", "errexit", "noglob", "noclobber", "xtrace"}[i], flags[0] == '-')
			} else if letter == 'o' && len(args) > 0 {
				in.setOption(args[0].Text, flags[0] == '-')
				args = args[1:]
			}
		}
	}
	if !traced && in.isTraced() {
		in.tracer = c.Place
	}
	return in.either()
}

func (in *interp) shopt(c *program.Call) outcome {
	if c.Has("-s", "-u") {
		for _, w := range c.Operands {
			in.setOption(w.Text, c.Has("-s"))
		}
	}
	return in.either()
}

func (in *interp) shift(c *program.Call) outcome {
	v := in.lookup(keyArguments)
	if len(c.Operands) > 0 && !effect.IsKnown(c.Operands[0].Text) {
		n, _ := in.choose(len(v.items) + 1)
		v.items = v.items[n:]
	} else if n := count(c.Operands, 1); 0 <= n && n <= len(v.items) {
		v.items = v.items[n:]
	}
	v.used = nil
	in.set(keyArguments, v)
	return in.either()
}

// getopts gives the option any letter, and its value any of the arguments.
func (in *interp) getopts(c *program.Call) outcome {
	if len(c.Operands) < 2 {
		return in.either()
	}
	values, args := binding{text("")}, in.lookup(keyArguments).items
	in.fx.UseArguments(args, effect.Place{})
	for _, arg := range args {
		if isFlag(arg) {
			arg = arg[2:] // -fVALUE
		}
		values = values.union(binding{text(arg)})
	}
	in.assignText(in.target(c.Operands[1]), effect.Unknown, 0)
	in.assignText(target{name: "OPTIND"}, effect.Unknown, 0)
	in.vars = in.vars.with("OPTARG", values)
	return in.either()
}

func (in *interp) printf(c *program.Call) outcome {
	if name, ok := c.Value("-v"); ok {
		c.Traits &^= effect.Prints
		in.assignText(in.target(name), in.keep(in.fx.Force(c.Stdout())), 0, c.Vars...)
	} else {
		in.print(c)
	}
	return in.either()
}

// print adds what a command prints to the output, if anything will read it.
func (in *interp) print(c *program.Call) {
	if in.sink.kept {
		in.out = in.out.then(c.Stdout())
	}
}

func (in *interp) let(c *program.Call) outcome {
	for _, w := range c.Operands {
		in.arithmText(w)
	}
	return in.either()
}

func (in *interp) testCommand(c *program.Call) outcome {
	for i := 2; i < len(c.Words); i++ {
		op := c.Words[i-1].Text
		if comparesText(op) || measuresText(op) {
			c.Words[i].Inert = true
		}
		if comparesText(op) && i > 2 {
			c.Words[i-2].Inert = true
		}
	}
	args := c.Operands
	if c.Name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	return in.verdict(in.testBuiltin(args))
}

// within runs something on behalf of a builtin.
func (in *interp) within(c *program.Call, run func() outcome) outcome {
	c.Traits |= effect.Wraps
	parent := in.parent
	in.parent = c.Command
	o := run()
	in.parent = parent
	return o
}

func (in *interp) eval(c *program.Call) outcome {
	return in.within(c, func() outcome { return in.run(c.Code(program.Join(c.Operands))) })
}

func (in *interp) sourceFile(c *program.Call) outcome {
	if len(c.Operands) == 0 {
		return in.either()
	}
	file, args := c.Operands[0], c.Operands[1:]
	scripts := c.Scripts(file, true)
	if len(scripts) == 0 {
		return in.either()
	}
	i, _ := in.choose(len(scripts))
	return in.within(c, func() outcome {
		return in.activate(new(activation), func() outcome {
			in.shadow(in.function, "BASH_SOURCE")
			in.set("BASH_SOURCE", text(file.Text))
			if len(args) > 0 {
				in.shadow(in.function, keyArguments)
				in.setArguments(args)
			}
			return in.run(scripts[i])
		})
	})
}

// compgen expands its word list, and runs its command.
func (in *interp) compgen(c *program.Call) outcome {
	if words, ok := c.Value("-W"); ok {
		in.evaluate(words)
	}
	if code, ok := c.Value("-C"); ok {
		in.background(func() outcome { return in.run(c.Code(code)) })
	}
	in.print(c)
	return in.either()
}

// command is command, builtin and exec, which pass over functions.
func (in *interp) command(c *program.Call) outcome {
	switch {
	case len(c.Operands) == 0:
		return in.either()
	case c.Has("-v", "-V"):
		c.Output = program.Located
		in.print(c)
		return in.either()
	}
	if !in.descend() {
		return in.either()
	}
	defer in.ascend()
	return in.within(c, func() outcome { return in.builtin(in.inner(c, c.Operands)) })
}
