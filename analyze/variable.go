package analyze

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
)

func (in *interp) set(name string, v value) { in.vars = in.vars.with(name, binding{v}) }

// pick returns the value that a name has in this replay.
func (in *interp) pick(name string) value {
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
	if v := in.pick(name); v.shape != inherited {
		return v
	}
	return in.inherit(name)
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
		v := in.pick(name)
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
		key = in.arithmText(w.With(key)).String()
	}
	return target{name, key, true}
}

// subscript evaluates the index of an array.
func (in *interp) subscript(v value, index syntax.ArithmExpr) string {
	if w, ok := index.(*syntax.Word); ok && (v.shape == associative || w.Lit() == "@" || w.Lit() == "*") {
		return in.literal(w)
	}
	n := in.arithm(index)
	if n.known && n.value < 0 {
		n.value += v.nextKey()
	}
	return n.String()
}

// assign performs name=value, name[key]=value or name=(…), adding attrs.
func (in *interp) assign(a *syntax.Assign, attrs attr) {
	if a.Name == nil {
		return
	}
	from, captured := len(in.revealed), len(in.captures)
	t := target{name: a.Name.Value}
	if attrs&reference == 0 {
		t.name = in.referent(t.name)
	}
	var v value
	if a.Array != nil {
		v = in.arrayValue(t.name, a)
	} else {
		if a.Index != nil {
			t.key, t.hasKey = in.subscript(in.lookup(t.name), a.Index), true
		}
		s := in.assignedText(a.Value)
		if (attrs|in.attrs(t.name))&integer != 0 {
			s = in.arithmText(effect.Word{Text: s, Place: in.place(a)}).String()
			if a.Append {
				s = effect.Unknown
			}
		} else if a.Append {
			old, _ := in.own(t.name).at(t.element())
			s = old + s
			in.spend(len(old) / (bytesPerStep * bytesPerStep))
		}
		v = in.updated(t, s)
		// One word is no prose, and most values are one word.
		if a.Value != nil && strings.Contains(s, " ") {
			in.fx.Keep(t.name, in.place(a.Value))
		}
	}
	// The copy is as secret as what it was made from, but making it shows nothing.
	for _, pipe := range in.captures[captured:] {
		v = in.derivedFrom(v, pipe.Vars())
	}
	v = in.derivedFrom(v, in.revealed[from:])
	in.revealed = in.revealed[:from]
	if in.choices.sawItem {
		attrs |= loopItem
	}
	in.store(t.name, v, attrs)
}

// element returns the key that t stands for: a plain name is element 0.
func (t target) element() string {
	if t.hasKey {
		return t.key
	}
	return "0"
}

// own returns the value that is added to. One that is set nowhere counts as empty.
func (in *interp) own(name string) value {
	if v := in.pick(name); v.shape != inherited {
		return v
	}
	if _, ok := in.environ(name); ok || mirroredBy(name) != "" {
		return in.inherit(name)
	}
	return value{shape: unset}
}

// updated returns the variable's value once the target is given s.
func (in *interp) updated(t target, s string) value {
	if len(s) > program.MaxText {
		s = in.keep(s)
	}
	switch attrs := in.attrs(t.name); {
	case attrs&lowercase != 0:
		s = strings.ToLower(s)
	case attrs&uppercase != 0:
		s = strings.ToUpper(s)
	}
	if !t.hasKey && !slices.ContainsFunc(in.vars.get(t.name), value.isArray) {
		return text(s)
	}
	old := in.own(t.name)
	if old.keys != nil || t.key != strconv.Itoa(len(old.items)) {
		in.spend(len(old.items) / bytesPerStep)
	}
	return old.put(t.element(), s)
}

func (in *interp) arrayValue(name string, a *syntax.Assign) value {
	v := in.own(name)
	if !a.Append {
		v = value{shape: v.shape}
	}
	v.shape = max(v.shape, indexed)
	for _, elem := range a.Array.Elems {
		if elem.Index != nil {
			v = v.put(in.subscript(v, elem.Index), in.assignedText(elem.Value))
			in.spend(len(v.items) / bytesPerStep)
			continue
		}
		for _, w := range in.fields([]*syntax.Word{elem.Value}) {
			v = v.put(strconv.Itoa(v.nextKey()), w.Text)
		}
	}
	return v
}

// store gives a variable a value, keeping the attributes that it has.
func (in *interp) store(name string, v value, attrs attr) {
	if name == "PS4" { // set -x expands it before each command; like a trap, it counts where it is set
		in.evaluate(effect.Word{Text: v.first(), Place: in.here()})
	}
	if prefix := mirroredBy(name); prefix != "" && in.spend(len(v.items)) {
		for i, item := range v.items {
			in.set(prefix+v.key(i), text(item))
		}
	}
	v.attrs = attrs | in.attrs(name)&^loopItem
	if _, ok := in.environ(name); ok || in.surely("allexport") {
		v.attrs |= exported
	}
	if v.attrs&exported != 0 {
		in.fx.Use(name, effect.Place{})
	}
	in.set(name, v)
}

// assignText gives a target text that a builtin made, from the variables if any.
func (in *interp) assignText(t target, s string, attrs attr, from ...effect.Word) {
	t.name = in.referent(t.name)
	in.store(t.name, in.derivedFrom(in.updated(t, s), from), attrs)
}

func (in *interp) assignItem(t target, s string, from []effect.Word) {
	attrs := loopItem
	if s == noItem {
		attrs = 0
	}
	in.assignText(t, s, attrs, from...)
}

func (in *interp) setArguments(args []effect.Word) {
	items := make([]string, len(args))
	for i, w := range args {
		items[i] = w.Text
	}
	v := array(items)
	if in.choices.sawItem {
		v.attrs = loopItem
	}
	in.set(keyArguments, in.derivedFrom(v, in.revealedIn(args...)))
}

// option reports whether an option of set or shopt is on in this replay.
func (in *interp) option(name string) bool {
	return in.vars != nil && in.pick(keyOption+name).shape == scalar
}

// surely reports whether an option is on, whatever path led here.
func (in *interp) surely(name string) bool {
	b := in.vars.get(keyOption + name)
	return len(b) == 1 && b[0].shape == scalar
}

func (in *interp) setOption(name string, on bool) {
	var v value
	if on {
		v.shape = scalar
	}
	in.set(keyOption+name, v)
}
