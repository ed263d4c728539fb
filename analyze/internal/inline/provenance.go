package inline

import (
	"iter"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A provenance is the tree of string literals and environment variables that a
// value is made from.
type provenance struct {
	left, right *provenance
	place       effect.Place
	variable    bool
	name        string // of the variable; "" for all of them
	nameOnly    bool   // the value is the name of any variable, not its value
	marks       mark
}

// A mark says what became of a value.
type mark uint8

const (
	data    mark = 1 << iota // printed, written or searched for
	live                     // given to something that might act on it
	printed                  // shown to the agent
	sent                     // in the body of a request
)

func (o *provenance) and(other *provenance) *provenance {
	switch {
	case o == nil, o == other:
		return other
	case other == nil:
		return o
	}
	return &provenance{left: o, right: other}
}

// newlyMarked marks all that v is made from, and yields what lacked the mark.
func newlyMarked(v value, m mark) iter.Seq[*provenance] {
	return func(yield func(*provenance) bool) {
		for todo := append(make([]*provenance, 0, 8), v.from); len(todo) > 0; {
			o := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if o == nil || o.marks&m == m {
				continue
			}
			o.marks |= m
			if !yield(o) {
				return
			}
			todo = append(todo, o.left, o.right)
		}
	}
}

// mark marks all that v is made from, and reports what that prints.
func (p *process) mark(v value, m mark) {
	for o := range newlyMarked(v, m) {
		switch {
		case m&printed == 0 || p.inUncalled:
		case o.variable && !o.nameOnly:
			p.Do(Action{Op: Show, Words: []effect.Word{{Text: o.name, Place: o.place}}})
		case p.Spliced && !o.variable && o.place.Source != nil:
			p.Do(Action{Op: Print, Words: []effect.Word{{Text: o.place.Raw(), Place: o.place}}})
		}
	}
}

func (p *process) print(v value) {
	if p.Shown {
		p.mark(v, data|printed)
	} else {
		p.mark(v, live|printed)
	}
}
