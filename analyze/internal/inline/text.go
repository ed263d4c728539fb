package inline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// same returns its first argument, as far as naming a file goes.
func same(c *call) value {
	c.unlisted(value{}, c.rest())
	v := c.arg(0)
	v.latest = nil // it may be a copy
	return v
}

// holdArguments returns something unknown that holds its arguments, and does not act on them.
func holdArguments(c *call) value { return derived(c.args...) }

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
	count, err := strconv.Atoi(c.argOr(textValue("-1"), 3, "count").first())
	if err != nil {
		return derived(subject, replacement)
	}
	out := c.each(subject, func(s string) string { return strings.Replace(s, from, to, count) })
	out.from = out.from.and(replacement.from)
	return out
}

func replaceFirst(c *call) value {
	c.args = []value{c.arg(0), c.arg(1), c.arg(2), textValue("1")}
	return replace(c)
}

func trim(c *call) value      { return c.trim(strings.Trim) }
func trimStart(c *call) value { return c.trim(strings.TrimLeft) }
func trimEnd(c *call) value   { return c.trim(strings.TrimRight) }

func trimPrefix(c *call) value { return c.trim(strings.TrimPrefix) }
func trimSuffix(c *call) value { return c.trim(strings.TrimSuffix) }

// trim takes from a string what its method is given, or else white space.
func (c *call) trim(without func(s, unwanted string) string) value {
	if !c.arg(0).isText() {
		return same(c)
	}
	unwanted, known := c.argOr(textValue(" \t\r\n"), 1).only()
	if !known {
		return piece(c)
	}
	return c.each(c.arg(0), func(s string) string { return without(s, unwanted) })
}

func lowerCase(c *call) value { return c.each(c.arg(0), strings.ToLower) }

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

// join is a list's method, which takes the separator.
func join(c *call) value { return c.join(c.arg(0), c.arg(1)) }

// joinRest takes the separator first, and then the items or lists of them.
func joinRest(c *call) value { return c.join(listValue(flatten(c.rest()...)...), c.arg(0)) }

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
		out = p.concat(out, textValue(before))
		if !found {
			return out
		}
		field, layout, _ := strings.Cut(field, ":")
		arg, named := value{items: args}.field(field)
		if n, err := strconv.Atoi(field); err == nil && n >= 0 {
			next, field = n, ""
		}
		if !named && next < len(args) {
			arg = args[next]
		}
		if layout != "" || !named && field != "" { // padded, or a part of the argument
			arg = derived(arg)
		}
		out, text = p.concat(out, arg), rest
	}
}

// cutField cuts a template around its first field, such as %-5s, %(name)s or {name}.
// It returns the field as it would be between braces.
func cutField(template string) (before, field, rest string, found bool) {
	const longest = 64
	for i := range len(template) {
		after := template[i+1:]
		switch head := after[:min(len(after), longest)]; template[i] {
		case '%':
			name, layout := "", head
			if strings.HasPrefix(head, "(") {
				name, layout, _ = strings.Cut(head[1:], ")")
			}
			if rest = strings.TrimLeft(layout, "-.0123456789"); rest != "" && ascii.IsLetter(rest[0]) {
				return template[:i], name + ":" + layout[:len(layout)-len(rest)], after[len(head)-len(rest)+1:], true
			}
		case '{':
			if n := strings.IndexAny(after, "{} "); n >= 0 && after[n] == '}' {
				return template[:i], after[:n], after[n+1:], true
			}
		}
	}
	return template, "", "", false
}

// piece returns some part of its receiver, which is as secret as the whole.
func piece(c *call) value { return derived(c.arg(0)) }

// substring returns a slice of v, if its bounds are written as numbers or left out.
func (p *process) substring(v value, from, to string) value {
	start, err1 := strconv.Atoi(cmp.Or(from, "0"))
	end, err2 := strconv.Atoi(cmp.Or(to, strconv.Itoa(maxTextSize)))
	if err1 != nil || err2 != nil || v.walked || slices.ContainsFunc(v.strings(), hasHole) {
		return derived(v)
	}
	return p.each(v, func(s string) string {
		chars := []rune(s)
		at := func(i int) int {
			if i < 0 {
				return max(len(chars)+i, 0)
			}
			return min(i, len(chars))
		}
		return string(chars[at(start):max(at(start), at(end))])
	})
}
