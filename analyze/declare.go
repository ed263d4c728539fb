package analyze

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// A declaration is what the flags of declare, export, local and their kin ask for.
type declaration struct {
	add, remove attr
	shape       shape
	local       bool
	functions   bool
	prints      bool
}

// declClause runs a declaration whose assignments the parser has taken apart.
func (in *interp) declClause(clause *syntax.DeclClause) outcome {
	in.choices.onlyText = true
	words := []effect.Word{{Text: clause.Variant.Value, Place: in.place(clause.Variant)}}
	var assigns []*syntax.Assign
	for _, a := range clause.Args {
		switch {
		case !a.Naked:
			assigns = append(assigns, a)
		case a.Name != nil:
			words = append(words, effect.Word{Text: a.Name.Value, Place: in.place(a)})
		default:
			words = append(words, in.fields([]*syntax.Word{a.Value})...)
		}
	}
	for _, a := range clause.Assigns {
		in.assign(a, 0)
	}
	c := in.newCall(words, in.place(clause))
	in.connect(c)
	c.Parse()
	return in.declare(c, assigns)
}

// declare is declare and its kin. The parser has taken assigns out of its words.
func (in *interp) declare(c *program.Call, assigns []*syntax.Assign) outcome {
	d, names := parseDeclaration(c.Words)
	switch {
	case d.functions:
		for _, w := range names {
			in.changeAttrs(keyFunction+w.Text, d)
		}
		return in.either()
	case len(names)+len(assigns) == 0 && c.Name != "local" && c.Name != "readonly":
		c.Traits |= effect.ShowsEnv
	case d.prints:
		c.Traits, c.Vars = c.Traits|effect.Prints, names
		return in.either()
	}
	for _, w := range names {
		in.takesSettings(w.Text)
		in.declareWord(c, d, w)
	}
	// All values are expanded before any is assigned: local a=x b=$a gives b the old a.
	made := make([]shadow, len(assigns))
	for i, a := range assigns {
		name := a.Name.Value
		old := in.vars.get(name)
		in.introduce(name, d, true, func() { in.assign(a, d.add) })
		made[i] = shadow{name, in.vars.get(name)}
		in.bind(name, old)
	}
	for _, m := range made {
		in.bind(m.name, m.binding)
	}
	return in.either()
}

// declareWord declares a name, or name=value, that is only known after expansion.
func (in *interp) declareWord(c *program.Call, d declaration, w effect.Word) {
	name, s, isAssignment := strings.Cut(w.Text, "=")
	name, appends := strings.CutSuffix(name, "+")
	t := in.target(w.With(name))
	in.introduce(t.name, d, isAssignment, func() {
		switch {
		case !isAssignment:
		case d.shape != inherited && strings.HasPrefix(s, "("):
			in.state = in.after(in.run(c.Code(w)))
		case appends:
			in.assignText(t, in.existing(t.name).first()+s)
		default:
			in.assignText(t, s)
		}
	})
}

func parseDeclaration(words []effect.Word) (d declaration, names []effect.Word) {
	variant := words[0].Text
	d.local = variant != "export" && variant != "readonly"
	if variant == "export" {
		d.add = exported
	}
	for names = words[1:]; len(names) > 0 && isFlag(names[0].Text); names = names[1:] {
		flags := names[0].Text
		attrs := &d.add
		if flags[0] == '+' {
			attrs = &d.remove
		}
		for _, letter := range flags[1:] {
			switch letter {
			case 'x':
				*attrs |= exported
			case 'i':
				*attrs |= integer
			case 'l':
				*attrs |= lowercase
			case 'u':
				*attrs |= uppercase
			case 'n':
				if d.local {
					*attrs |= reference
				} else {
					d.remove = exported
				}
			case 'a':
				d.shape = indexed
			case 'A':
				d.shape = associative
			case 'g':
				d.local = false
			case 'f', 'F':
				d.functions = true
			case 'p':
				d.prints = true
			}
		}
	}
	return d, names
}

// introduce declares one name, around the assignment that gives it a value.
func (in *interp) introduce(name string, d declaration, assigned bool, assign func()) {
	// An assignment may use the outer value: local dir=$dir.
	fresh := d.local && in.shadow(in.scope(), name)
	switch {
	case d.shape != inherited && (fresh || !in.chosen(name).isArray()):
		in.set(name, value{shape: d.shape})
	case fresh && !assigned:
		in.set(name, value{shape: unset})
	}
	in.changeAttrs(name, declaration{add: d.add &^ reference})
	assign()
	in.changeAttrs(name, d)
}

func (in *interp) changeAttrs(name string, d declaration) {
	if d.add == 0 && d.remove == 0 {
		return
	}
	if d.add&exported != 0 {
		in.fx.Use(name, effect.Place{})
	}
	in.bind(name, in.vars.get(name).withAttrs(d.add, d.remove))
}

func (in *interp) unset(c *program.Call) outcome {
	for _, w := range c.Operands {
		t := in.target(w)
		onlyFunction := in.vars.get(w.Text) == nil && in.vars.get(keyFunction+w.Text) != nil
		switch {
		case c.Has("-f"), onlyFunction && !c.Has("-v"):
			in.set(keyFunction+w.Text, value{})
		case t.hasKey && t.key != "@" && t.key != "*":
			in.set(t.name, in.existing(t.name).without(t.key))
		case c.Has("-n"):
			in.set(t.name, value{shape: unset})
		default:
			in.set(in.referent(t.name), value{shape: unset})
		}
	}
	return in.either()
}
