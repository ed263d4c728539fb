package inline

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// removingMethods take items out of a list. Which ones is not worked out.
var removingMethods = []string{"remove", "discard", "delete", "pop", "shift", "splice", "clear"}

// held returns v as a variable holds it. A list gets a latest of its own, unless it has one.
func (v value) held() value {
	if v.kind == listKind && v.latest == nil {
		v.latest = new(value)
		*v.latest = v
	}
	return v
}

// now returns v with any changes that were made to it in place.
func (v value) now() value {
	if v.latest == nil {
		return v
	}
	now := *v.latest
	now.key = v.key
	return now
}

// become changes a variable's list in place, and returns it. Past a limit, the list is unknown.
func (v value) become(list value) value {
	if v.latest != nil {
		if list.kind != listKind {
			list = listing(derived(list))
		}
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

// push is grow for a method that adds a list as one item.
func push(c *call) value {
	c.args = []value{c.arg(0), listValue(c.rest()...)}
	return grow(c)
}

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

// assignItem reads an assignment to an element or a member of v, from its operator on.
func (p *process) assignItem(v, index value) value {
	var old value
	if key, ok := index.only(); ok && p.text() != "=" {
		old = p.lookUp(v, key)
	}
	item := p.newValue(old)
	if v.name == environ {
		p.act(Setenv, p.concat(p.concat(index, textValue("=")), item))
	} else {
		p.setItem(v, index, item)
	}
	return item
}

// assignAll reads "name[:] = items", from its operator on. It also notes the items
// under "name[:]", as only this assignment tells os.walk which directories to enter.
func (p *process) assignAll(list value, name string) value {
	items := p.newValue(list)
	list.become(unordered(p.concat(list, items)))
	p.set(name, items)
	p.set(name+"[:]", items)
	return items
}

// setItem gives a list or a dictionary an item. The old one stays too, as the assignment may not run.
func (p *process) setItem(list, index, item value) {
	p.mark(item, live)
	if list.kind != listKind {
		return
	}
	item = item.held()
	if isNumber(index) || len(list.items) > 0 && list.items[0].key == "" {
		list.become(unordered(p.concat(list, listValue(item))))
		return
	}
	// A key that may be several strings makes an entry for each.
	var entries []value
	for i, key := range index.strings() {
		entry := item
		if inStep(index, item) {
			entry = item.pick(i)
		}
		entry.key = cmp.Or(key, effect.Unknown)
		entries = append(entries, entry)
	}
	list.become(p.concat(list, listValue(entries...)))
}

// setEntry is a dictionary's method that takes a key and its value.
func setEntry(c *call) value {
	item := c.arg(2).held()
	c.setItem(c.arg(0), c.arg(1), item)
	return item
}

// getEntry is a dictionary's method that takes a key and a default.
func getEntry(c *call) value { return c.either(c.element(c.arg(0)), c.argOr(nothing, 2)) }

// lookUp returns what a dictionary may hold under a key.
func (p *process) lookUp(dict value, key string) value {
	if !p.affords(len(dict.items) / 16) {
		return value{}
	}
	var found []value
	for _, item := range dict.items {
		if item.key != "" && (item.key == key || hasHole(item.key)) {
			item = item.now()
			item.key = ""
			found = append(found, item)
		}
	}
	return p.either(found...)
}
