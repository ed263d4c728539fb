package analyze

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// assign performs name=value, name[key]=value or name=(…), adding attrs.
func (in *interp) assign(a *syntax.Assign, attrs attr) {
	if a.Name == nil {
		return
	}
	name, revealed, captured := a.Name.Value, len(in.revealed), len(in.captures)
	if attrs&reference == 0 {
		name = in.referent(name)
	}
	if a.Append || a.Index != nil {
		in.noteInputs(in.place(a), parameter{from: in.use(name).from})
	}
	var v value
	if a.Array != nil {
		v = in.arrayValue(name, a)
	} else {
		v = in.textValue(name, a, attrs)
	}
	// The copy is as secret as what it was made from, but making it shows nothing.
	for _, pipe := range in.captures[captured:] {
		in.assignsCapture(pipe)
		v = in.derivedFrom(v, flow.Vars(pipe))
	}
	v, in.revealed = in.derivedFrom(v, in.revealed[revealed:]), in.revealed[:revealed]
	in.store(in.place(a), name, v, attrs)
}

// textValue returns the variable's value after name=value or name[key]=value.
func (in *interp) textValue(name string, a *syntax.Assign, attrs attr) value {
	t := target{name: name}
	if a.Index != nil {
		t.key, t.hasKey = in.subscript(in.lookup(name), a.Index), true
	}
	s := in.assignedText(a.Value)
	isInteger := (attrs|in.attrs(name))&integer != 0
	if a.Append {
		old, _ := in.existing(name).at(t.element())
		if isInteger {
			old, s = cmp.Or(old, "0")+"+", "("+cmp.Or(s, "0")+")"
		}
		s = old + s
		in.spend(len(old) / copiedBytesPerStep)
	}
	if isInteger {
		s = in.arithmText(effect.Word{Text: s, Place: in.place(a)}).String()
	}
	// One word is no prose, and most values are one word.
	if a.Value != nil && strings.Contains(s, " ") {
		in.fx.Store(name, in.place(a.Value))
	}
	return in.updated(t, s)
}

// arrayValue returns the variable's value after name=(…).
func (in *interp) arrayValue(name string, a *syntax.Assign) value {
	v := in.existing(name)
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

// updated returns the variable's value once the target is given s.
func (in *interp) updated(t target, s string) value {
	if len(s) > program.MaxText {
		s = in.bounded(s)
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
	old := in.existing(t.name)
	if old.keys != nil || t.key != strconv.Itoa(len(old.items)) {
		in.spend(len(old.items) / bytesPerStep)
	}
	return old.put(t.element(), s)
}

// existing returns the value that an assignment adds to. A variable that is set nowhere counts as empty.
func (in *interp) existing(name string) value {
	if v := in.chosen(name); v.shape != inherited {
		return v
	}
	if _, ok := in.environ(name); ok || mirroredBy(name) != "" {
		return in.inherit(name)
	}
	return value{shape: unset}
}

// store gives a variable a value by the assignment at a place, keeping the attributes that it has.
func (in *interp) store(at effect.Place, name string, v value, attrs attr) {
	if name == "PS4" { // set -x expands it before each command; like a trap, it counts where it is set
		in.evaluate(effect.Word{Text: v.first(), Place: at})
	}
	if prefix := mirroredBy(name); prefix != "" && in.spend(len(v.items)) {
		for i, item := range v.items {
			in.set(prefix+v.key(i), text(item))
		}
	}
	v.from = []effect.Word{{Text: v.first(), Place: at}}
	v.attrs = attrs | in.attrs(name)&^guessed | in.certainty()
	if _, ok := in.environ(name); ok || in.isAlwaysOn("allexport") {
		v.attrs |= exported
	}
	if v.attrs&exported != 0 {
		in.fx.Use(name, effect.Place{})
	}
	in.set(name, v)
}

// assignText gives a target text that the latest builtin made; from names the variables that went into it.
func (in *interp) assignText(t target, s string, from ...effect.Word) {
	in.assignAt(in.here(), t, s, from...)
}

// assignAt is assignText for text that was made at some other place.
func (in *interp) assignAt(at effect.Place, t target, s string, from ...effect.Word) {
	t.name = in.referent(t.name)
	in.store(at, t.name, in.derivedFrom(in.updated(t, s), from), 0)
}

// assignItem gives a target one item of a loop. Whatever else the list may hold,
// this pass is about this item, so it is no guess unless the environment gave it.
func (in *interp) assignItem(t target, item effect.Word, from []effect.Word) {
	in.assignAt(item.Place, t, item.Text, from...)
	if item.Text != noItem && len(from) == 0 && in.iterating {
		in.changeAttrs(in.referent(t.name), declaration{remove: guessed})
	}
}
