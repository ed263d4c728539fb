package analyze

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

func (in *interp) bind(name string, b binding) { in.vars = in.vars.with(name, b) }

func (in *interp) set(name string, v value) { in.bind(name, binding{v}) }

// chosen returns the value that a name has in this replay.
func (in *interp) chosen(name string) value {
	b := in.vars.get(name)
	switch len(b) {
	case 0:
		return value{}
	case 1:
		return b[0]
	}
	i, ok := in.choose(len(b))
	if !ok {
		return b[0].widened()
	}
	in.set(name, b[i])
	return b[i]
}

// lookup returns a variable's value, from the command or else from outside.
func (in *interp) lookup(name string) value {
	name = in.referent(name)
	if v := in.chosen(name); v.shape != inherited {
		return v
	}
	return in.inherit(name)
}

// use is lookup for a value that goes into the current command.
func (in *interp) use(name string) value {
	v := in.lookup(name)
	if v.attrs&guessed != 0 {
		in.guess()
	}
	return v
}

// attrs returns a variable's attributes without choosing among its values.
func (in *interp) attrs(name string) (a attr) {
	for _, v := range in.vars.get(name) {
		a |= v.attrs
	}
	return a
}

// referent follows declare -n.
func (in *interp) referent(name string) string {
	const maxReferences = 8
	for i := 0; i < maxReferences && in.attrs(name)&reference != 0; i++ {
		v := in.chosen(name)
		if v.attrs&reference == 0 || v.first() == "" {
			break
		}
		name = v.first()
		in.fx.Use(name, effect.Place{})
	}
	return name
}

// A target is a variable or one of its elements.
type target struct {
	name   string
	key    string
	hasKey bool
}

// target reads a name that is only known at run time, such as 'a[$i]'.
func (in *interp) target(w effect.Word) target {
	name, subscript, ok := strings.Cut(w.Text, "[")
	if !syntax.ValidName(name) {
		return target{} // bash refuses it, and it might be one of the table's own names
	}
	if !ok {
		return target{name: name}
	}
	key := strings.TrimSuffix(subscript, "]")
	if key != "@" && key != "*" && (in.lookup(name).shape != associative || strings.ContainsAny(key, "$`")) {
		key = in.keyAt(in.lookup(name), in.arithmText(w.With(key)))
	}
	return target{name, key, true}
}

// subscript evaluates the index of an array.
func (in *interp) subscript(v value, index syntax.ArithmExpr) string {
	if w, ok := index.(*syntax.Word); ok && (v.shape == associative || w.Lit() == "@" || w.Lit() == "*") {
		return in.literal(w)
	}
	return in.keyAt(v, in.arithm(index))
}

// keyAt returns the key of an array for an index, which counts from the end if it is negative. zsh counts from 1.
func (in *interp) keyAt(v value, n number) string {
	switch {
	case n.value < 0:
		n.value += v.nextKey()
	case n.value > 0 && in.zsh:
		n.value--
	}
	return n.String()
}

// element returns the key that t stands for: a plain name is element 0.
func (t target) element() string {
	if t.hasKey {
		return t.key
	}
	return "0"
}
