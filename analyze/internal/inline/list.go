package inline

import (
	"slices"
	"strconv"
)

func extend(c *call) value {
	out := c.arg(0)
	for _, arg := range c.rest() {
		out = c.concat(out, arg)
	}
	return out
}

func slice(c *call) value {
	list := c.arg(0)
	text, _ := c.arg(1).only()
	if n, err := strconv.Atoi(text); err == nil && n >= 0 && n <= len(list.items) && !list.listed {
		list.items, list.latest = list.items[n:], nil
	}
	return list
}

// reordered returns a list in an order that is not worked out.
func reordered(c *call) value { return unordered(same(c)) }

func anyElement(c *call) value { return c.element(c.arg(0)) }

// callWith calls a function of the code's own or of the library.
func (c *call) callWith(f, arg value) value {
	if name, ok := f.only(); ok && c.colonStrings { // as in each(&:delete)
		arg.span = c.span
		return c.invoke(arg, name, nil, c.pos)
	}
	if f.kind == symbolKind && c.library.has(f.name) {
		arg.span = c.span
	}
	return c.call(f, []value{arg}, c.pos)
}

func forEach(c *call) value {
	element, f := c.element(c.arg(0)), c.arg(1)
	if f.kind == codeKind && c.arg(0).name == environ { // which gives a name and a value
		return listing(c.apply(f.code, []value{element, element}))
	}
	return listing(c.callWith(f, element))
}

func flatMap(c *call) value {
	c.args = []value{forEach(c)}
	return flat(c)
}

// flat takes apart the lists in a list.
func flat(c *call) value {
	item := c.element(c.arg(0))
	if item.kind == listKind {
		item = c.element(item)
	}
	return listing(item)
}

// mapOver is forEach for a function that takes the list last.
func mapOver(c *call) value {
	f := c.arg(0)
	if name, ok := f.only(); ok { // as PHP names a function
		f = symbolValue(name)
	}
	c.args = []value{c.arg(1), f}
	return forEach(c)
}

func filter(c *call) value {
	if c.arg(0).kind == symbolKind { // a part of it is not the thing that the name stands for
		return c.unlisted(c.arg(0), c.rest())
	}
	element, f := c.element(c.arg(0)), c.arg(1)
	if f.kind != codeKind {
		return c.arg(0)
	}
	c.apply(f.code, []value{element})
	if element.isText() && len(element.texts) > 0 && !c.testing {
		c.testing = true
		results := nameTest{c.process, nil, len(element.texts)}.returned(f.code, []value{element})
		c.testing = false
		element = testedItem{results: results}.passing(element, true)
	} else {
		element.noteTested()
	}
	return listing(element)
}

func reduce(c *call) value {
	start := c.arg(2).held()
	if f := c.arg(1); f.kind == codeKind {
		return c.either(c.apply(f.code, []value{start, c.element(c.arg(0))}), start)
	}
	return c.unlisted(c.arg(0), c.rest())
}

func find(c *call) value { return c.element(filter(c)) }

func then(c *call) value { return c.callWith(c.arg(1), c.arg(0)) }

// pairs returns the keys and values of a dictionary.
func pairs(c *call) value {
	dict := c.arg(0)
	if dict.kind != listKind || !c.affords(len(dict.items)) {
		return derived(dict)
	}
	items := make([]value, len(dict.items))
	for i, item := range dict.items {
		key := textValue(item.key)
		item.key = ""
		items[i] = listValue(key, item)
	}
	return listValue(items...)
}

func keys(c *call) value {
	if dict := c.arg(0); dict.name == environ || dict.kind == listKind && c.affords(len(dict.items)) {
		return keysOf(dict)
	}
	return value{}
}

// values returns the items of a dictionary without their keys, which a loop would yield instead.
func values(c *call) value {
	dict := same(c)
	if dict.kind != listKind || !c.affords(len(dict.items)) {
		return dict
	}
	dict.items, dict.latest = slices.Clone(dict.items), nil
	for i := range dict.items {
		dict.items[i].key = ""
	}
	return dict
}

func zip(c *call) value {
	var elements []value
	for _, list := range c.args {
		elements = append(elements, c.element(list))
	}
	return listValue(listValue(elements...))
}

func enumerate(c *call) value { return listValue(listValue(value{}, c.element(c.arg(0)))) }

// keysOf returns the keys of a dictionary, and any other value as it is.
func keysOf(v value) value {
	if v.name == environ {
		return value{from: &provenance{place: v.from.place, variable: true, nameOnly: true}}
	}
	if v.kind != listKind || len(v.items) == 0 || v.items[0].key == "" {
		return v
	}
	keys := make([]string, len(v.items))
	for i, item := range v.items {
		keys[i] = item.key
	}
	return listOf(keys)
}

func listOfArguments(c *call) value { return listValue(c.args...) }
