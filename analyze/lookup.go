package analyze

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
)

// dispatch runs an alias, a function, a builtin or a program, as the shell would pick.
func (in *interp) dispatch(c *program.Call) outcome {
	if name := c.Words[0].Text; in.vars != nil {
		if alias := in.chosen(keyAlias + name); alias.shape == scalar && (in.zsh || in.option("expand_aliases")) && !in.bypassesAlias(name) {
			return in.expandAlias(alias.first(), c)
		}
		if f := in.chosen(keyFunction + name).function; f != nil {
			return in.call(f, c)
		}
	}
	return in.builtin(c)
}

func (in *interp) expandAlias(code string, c *program.Call) outcome {
	c.Name = c.Words[0].Text
	c.Traits |= effect.Wraps | effect.Function
	// Some versions of bash run the body's lines as commands.
	if _, rest, ok := strings.Cut(code, "<<"); ok && strings.Contains(rest, "\n") {
		in.gap(effect.Gap{Kind: effect.BadSyntax, Detail: "an alias holds a here-document", Hint: "make it a function", Place: c.Place})
	}
	if args := c.Words[1:]; len(args) > 0 {
		code += " " + shellwords.QuoteAll(program.Texts(args))
	}
	// An alias is not expanded within itself.
	key := keyAlias + c.Name
	shadowed := []shadow{{key, in.vars.get(key)}}
	in.set(key, value{})
	return unshadow(in.run(c.Code(effect.Word{Text: code, Place: c.Place})), shadowed)
}

func (in *interp) alias(c *program.Call) outcome {
	for _, w := range c.Operands {
		if name, code, ok := strings.Cut(w.Text, "="); ok {
			in.set(keyAlias+name, text(code))
		}
	}
	return in.either()
}

// hash follows hash -p, which gives a program another name.
func (in *interp) hash(c *program.Call) outcome {
	if file, ok := c.Value("-p"); ok {
		for _, name := range c.Operands {
			in.set(keyHashed+name.Text, text(file.Text))
		}
	}
	return in.either()
}

// followHash runs the file that hash -p has given for a name.
func (in *interp) followHash(c *program.Call) {
	if name := c.Words[0].Text; in.vars != nil {
		if file := in.chosen(keyHashed + name); file.shape == scalar && !in.bypassesAlias(name) {
			c.Words[0].Text = file.first()
		}
	}
}

// bypassesAlias gives a known program's name one replay without its alias or its
// hashed file. Quotes, unalias, hash -r and a new PATH are among the ways past them.
func (in *interp) bypassesAlias(name string) bool {
	return in.world.Programs.Knows(name) && in.chooseBool()
}

// mirroredBy returns the prefix of the names that one of bash's own associative
// arrays is a view of, or "" for any other variable.
func mirroredBy(variable string) string {
	switch variable {
	case "BASH_CMDS":
		return keyHashed
	case "BASH_ALIASES":
		return keyAlias
	}
	return ""
}

// onPath returns the file that a program's name leads to, where the call itself
// has a hand in that: it set PATH, or wrote the file.
func (in *interp) onPath(c *program.Call) string {
	name := c.Words[0].Text
	if strings.Contains(name, "/") {
		return name
	}
	assigned := in.vars.get("PATH")
	if assigned == nil && (!in.view.HasChanges() || in.world.Programs.Knows(name)) {
		return ""
	}
	outer, _ := in.environ("PATH")
	dirs := strings.Split(outer, ":")
	if assigned != nil {
		for dir := range strings.SplitSeq(assigned[len(assigned)-1].first(), ":") {
			if file := path.Join(dir, name); !slices.Contains(dirs, dir) && effect.IsKnown(file) && c.Kind(file)&paths.File != 0 {
				return c.Path(file)
			}
		}
	}
	for _, dir := range dirs {
		if path.IsAbs(dir) && in.view.Changed(dir+"/"+name) {
			return dir + "/" + name
		}
	}
	return ""
}
