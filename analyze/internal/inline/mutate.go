package inline

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// removingMethods take items out of a list. Which ones is not worked out.
var removingMethods = []string{"remove", "discard", "delete", "pop", "shift", "splice", "clear"}

// held returns v as a variable holds it. A list gets a latest of its own, unless it is all of one that has that.
func (v value) held() value {
	if v.kind == listKind && (v.latest == nil || len(v.latest.items) != len(v.items) || v.latest.listed != v.listed) {
		v.latest = new(value)
		*v.latest = v
	}
	return v
}

// become changes a variable's list in place, and returns it.
func (v value) become(list value) value {
	if v.latest != nil && list.kind == listKind {
		list.latest = v.latest
		*v.latest = list
	}
	return list
}

// unordered returns a list of which it is not certain which items it has, and where.
func unordered(list value) value {
	list.listed = list.listed || list.kind == listKind
	return list
}

// grow is a list's method that adds to its end.
func grow(c *call) value { return c.arg(0).become(extend(c)) }

// insert is a list's method that adds at the position in its first argument, or else at its start.
func insert(c *call) value {
	list, added, at := c.arg(0), c.rest(), 0
	if n, err := strconv.Atoi(c.arg(1).first()); err == nil && len(added) > 1 {
		added, at = added[1:], min(max(n, 0), len(list.items))
	}
	if c.affords(len(list.items)) {
		list.become(unordered(listValue(slices.Concat(list.items[:at], added, list.items[at:])...)))
	}
	return derived(c.args...)
}

// setItem follows an assignment to an element. The old one stays too, as the assignment may not run.
func (p *process) setItem(list, index, item value) {
	p.mark(item, live)
	if !p.affords(len(list.items)) {
		return
	}
	if isNumber(index) || len(list.items) > 0 && list.items[0].key == "" {
		list.become(unordered(p.concat(list, listValue(item))))
		return
	}
	key, _ := index.only()
	if old, ok := list.field(key); ok {
		item = p.either(item, old)
	}
	item.key = cmp.Or(key, effect.Unknown)
	list.become(p.concat(listValue(item), list))
}
