package analyze

import (
	"strings"

	shellprograms "github.com/bulkhead/bulkhead/analyze/internal/program/shell"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// option reports whether an option of set or shopt is on in this replay.
func (in *interp) option(name string) bool {
	return in.vars != nil && in.chosen(keyOption+name).shape == scalar
}

// isAlwaysOn reports whether an option is on, whatever path led here.
func (in *interp) isAlwaysOn(name string) bool {
	if in.vars == nil {
		return false
	}
	b := in.vars.get(keyOption + name)
	return len(b) == 1 && b[0].shape == scalar
}

// mayBeOn reports whether any path to here has set the option.
func (in *interp) mayBeOn(name string) bool { return in.vars.get(keyOption+name) != nil }

func (in *interp) setOption(name string, on bool) {
	if in.zsh {
		name, on = zshOption(name, on)
	}
	var v value
	if on {
		v.shape = scalar
	}
	in.set(keyOption+name, v)
}

// zshOption returns the option of bash that one of zsh's is. In their names, case
// and underscores do not count, and "no" in front turns one around.
func zshOption(name string, on bool) (string, bool) {
	plain := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
	plain, negated := strings.CutPrefix(plain, "no")
	on = on != negated
	switch plain {
	case "globdots":
		return "dotglob", on
	case "glob", "clobber":
		return "no" + plain, !on
	case "dotglob", "nullglob", "errexit", "xtrace", "allexport":
		return plain, on
	}
	return name, on != negated
}

// setopt is zsh's setopt and unsetopt, which in bash are no commands.
func (in *interp) setopt(c *program.Call) outcome {
	for _, w := range c.Operands {
		if in.zsh {
			in.setOption(w.Text, c.Name == "setopt")
		}
	}
	return in.either()
}

// setBuiltin is set: options, then the new arguments.
func (in *interp) setBuiltin(c *program.Call) outcome {
	args, wasTraced := c.Words[1:], in.isTraced()
	if len(args) == 0 {
		c.Traits |= effect.ShowsEnv
	}
	for len(args) > 0 && isFlag(args[0].Text) && args[0].Text != "--" {
		on, letters := args[0].Text[0] == '-', args[0].Text[1:]
		args = args[1:]
		for _, letter := range letters {
			if letter == 'o' && len(args) > 0 {
				in.setOption(args[0].Text, on)
				args = args[1:]
			} else if name := shellprograms.OptionName(letter); name != "" {
				in.setOption(name, on)
			}
		}
	}
	if !wasTraced && in.isTraced() {
		in.tracer = c.Place
	}
	switch {
	case len(args) == 0:
	case len(args) == 1 && args[0].Text == "-":
		in.setOption("xtrace", false)
	case args[0].Text == "--", args[0].Text == "-":
		in.setArguments(args[1:])
	default:
		in.setArguments(args)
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
