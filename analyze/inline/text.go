package inline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// commonMethods are those of strings, lists and database clients, under the
// names that Python, JavaScript and Ruby have for them.
var commonMethods = []entry{
	{names: `any.strip any.rstrip any.trim any.trimEnd any.chomp any.encode any.decode any.toString any.to_s any.to_a any.freeze
		any.sort any.reverse any.uniq any.copy any.values any.catch any.finally`, run: same},
	{names: "any.replace any.replaceAll any.sub any.gsub any.sub! any.gsub!", run: replace},
	{names: `any.startswith any.endswith any.startsWith any.endsWith any.start_with? any.end_with? any.includes any.include?
		any.index any.indexOf any.rindex any.rfind any.lastIndexOf text.find any.count any.match any.match? any.matchAll
		any.search any.scan any.test any.partition`, run: search},
	{names: "any.split", run: split},
	{names: "any.splitlines any.lines", run: splitLines},
	{names: "text.format", run: format},
	{names: "any.join", run: join},
	{names: "list.append list.push list.extend list.concat text.concat", run: extend},
	{names: "any.insert any.splice any.unshift any.append any.push", run: keep},
	{names: "list.slice list.drop", run: slice},
	{names: "list.first list.last list.pop list.shift list.at list.get list.find", run: anyElement},
	{names: "any.forEach any.each any.each_with_index any.map any.flatMap any.flat_map any.some any.every", run: forEach},
	{names: "any.filter any.select", run: filter},
	{names: "any.then", run: then},
	{names: "any.items any.entries any.to_h any.inspect any.to_json", run: pairs},
	{names: "any.keys", run: keys},
	{names: "file.write file.writelines file.puts file.print file.push file.end", run: writeOpenFile},
	{names: "file.read file.readlines file.readline file.text", run: readOpenFile},
	{names: "any.connect any.createConnection", run: accessText, op: Connect},
	{names: "any.execute any.executemany any.executescript any.exec any.query any.prepare any.run any.raw any.unsafe any.$executeRawUnsafe", run: query},
}

// same returns its first argument, as far as naming a file goes.
func same(c *call) value {
	c.unlisted(value{}, c.rest())
	return c.arg(0)
}

// keep returns something unknown that holds its arguments, and does not act on them.
func keep(c *call) value { return derived(c.args...) }

// search looks for text in text.
func search(c *call) value {
	for _, arg := range c.args {
		c.mark(arg, data)
	}
	return value{}
}

// replace is a string's method that takes the old text and the new.
func replace(c *call) value {
	subject, old, replacement := c.arg(0), c.arg(1), c.arg(2)
	c.mark(old, data)
	from, ok1 := old.only()
	to, ok2 := replacement.only()
	if !subject.isText() || !ok1 || !ok2 || from == "" || len(to) > 64 || slices.ContainsFunc(subject.strings(), hasHole) {
		return derived(subject, replacement)
	}
	out := c.each(subject, func(s string) string { return strings.ReplaceAll(s, from, to) })
	out.from = out.from.and(replacement.from)
	return out
}

func hasHole(s string) bool { return !effect.IsKnown(s) }

func split(c *call) value {
	c.mark(c.arg(1), data)
	text, known := c.arg(0).only()
	separator, given := c.arg(1).only()
	if !known || !c.affords(len(text)) || len(c.args) > 1 && !given {
		return derived(c.arg(0))
	}
	parts := strings.Fields(text)
	if given {
		parts = strings.Split(text, separator)
	}
	list := listOf(parts)
	list.from = c.arg(0).from
	return list
}

func splitLines(c *call) value {
	c.args = []value{c.arg(0), textValue("\n")}
	return split(c)
}

// join is the method of a list or of its separator.
func join(c *call) value {
	list, separator := c.arg(0), c.arg(1)
	if c.lang == Python || c.lang == Perl {
		list, separator = listValue(flatten(c.rest())...), c.arg(0)
		if c.lang == Python && c.arg(1).kind != listKind {
			list = c.arg(1)
		}
	}
	return c.join(list, separator)
}

func (p *process) join(list, separator value) value {
	if list.kind != listKind || len(list.items) == 0 {
		return derived(list)
	}
	out := p.concat(textValue(""), list.items[0])
	for _, item := range list.items[1:] {
		out = p.concat(p.concat(out, separator), item)
	}
	out.from = out.from.and(list.from)
	return out
}

func format(c *call) value { return c.format(c.arg(0), c.rest()) }

// format fills in the %s or {} of a template.
func (p *process) format(template value, args []value) value {
	text, ok := template.only()
	if !ok {
		return derived(append(args, template)...)
	}
	out := value{kind: textKind, texts: []string{""}, from: template.from}
	for next := 0; ; next++ {
		before, field, rest, found := cutField(text)
		if out = p.concat(out, textValue(before)); !found {
			return out
		}
		arg, named := value{items: args}.field(field)
		if n, err := strconv.Atoi(field); err == nil && n >= 0 {
			next = n
		}
		if !named && next < len(args) {
			arg = args[next]
		}
		out, text = p.concat(out, arg), rest
	}
}

// cutField cuts a template around its first field, such as %-5s or {name}.
func cutField(template string) (before, field, rest string, found bool) {
	for i := range len(template) {
		after := template[i+1:]
		switch template[i] {
		case '%':
			if rest = strings.TrimLeft(after[:min(len(after), 8)], "-.0123456789"); rest != "" && isLetter(rest[0]) {
				return template[:i], "", after[min(len(after), 8)-len(rest)+1:], true
			}
		case '{':
			if n := strings.IndexAny(after, "{} "); n >= 0 && after[n] == '}' {
				return template[:i], after[:n], after[n+1:], true
			}
		}
	}
	return template, "", "", false
}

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
	if n, err := strconv.Atoi(text); err == nil && n >= 0 && n <= len(list.items) && !list.found {
		list.items = list.items[n:]
	}
	return list
}

func anyElement(c *call) value { return c.element(c.arg(0)) }

// callWith calls a function of the code's own or of the library.
func (c *call) callWith(f, arg value) value {
	if f.kind == symbol && c.library.has(f.name) {
		arg.span = c.span
	}
	return c.call(f, []value{arg}, c.pos)
}

func forEach(c *call) value {
	element, f := c.element(c.arg(0)), c.arg(1)
	var result value
	if c.lang == Ruby && f.kind == codeKind && c.arg(0).name == environ {
		result = c.apply(f.code, []value{element, element})
	} else {
		result = c.callWith(f, element)
	}
	return value{kind: listKind, items: []value{result}, found: true, from: result.from}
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
	element, f := c.element(c.arg(0)), c.arg(1)
	if f.kind != codeKind {
		return c.arg(0)
	}
	c.apply(f.code, []value{element})
	name := f.code.params.text()
	outer := c.vars[name]
	element.found = true
	c.vars[name] = element
	c.narrow(f.code.body, false)
	element, c.vars[name] = c.vars[name], outer
	return value{kind: listKind, items: []value{element}, found: true, from: element.from}
}

func then(c *call) value { return c.callWith(c.arg(1), c.arg(0)) }

// pairs returns the keys and values of a dictionary.
func pairs(c *call) value {
	dict := c.arg(0)
	if dict.kind != listKind || !c.affords(len(dict.items)) {
		return derived(dict)
	}
	items := make([]value, len(dict.items))
	for i, item := range dict.items {
		items[i] = listValue(textValue(item.key), item)
	}
	return listValue(items...)
}

func keys(c *call) value {
	if dict := c.arg(0); dict.name == environ || dict.kind == listKind && c.affords(len(dict.items)) {
		return keysOf(dict)
	}
	return value{}
}

func enumerate(c *call) value { return listValue(listValue(value{}, c.element(c.arg(0)))) }
