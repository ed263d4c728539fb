package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A value is what an expression may be. The zero value is unknown.
type value struct {
	kind   valueKind
	listed bool // it comes from a listing, which the code may go on to filter

	// walked marks the file names that [walk] gives. They have their directories
	// before them, so that a join with the top leads to the file.
	walked bool

	// loop, if not 0, is shared by the values that are made from one loop's item.
	// Their texts are in step: the first of each belongs to the first item, and so on.
	loop int32

	// texts holds each string or path that it may be. For an unknown value, it
	// holds the hole of the download that the value is made from, if any.
	texts []string
	name  string  // of a symbol; of a regular expression, which is otherwise unknown, its literal
	key   string  // in a dictionary, or as a keyword argument
	items []value // of a list or a dictionary
	code  *function

	// latest is what a variable's list holds now. Every name for the list shares it, so
	// that what a callback or a function adds is there afterwards.
	latest *value

	span effect.Span
	from *provenance
}

type valueKind uint8

const (
	unknownKind valueKind = iota
	textKind              // a string or a number
	pathKind              // a path object
	fileKind              // an open file, with its path
	listKind              // also a tuple or a dictionary
	symbolKind            // a name that the code does not define, such as os.path.join
	codeKind              // a function of the code's own
	clientKind            // a service's client, or what is reached through one; its name is the service's address
)

// kindNames start the names of methods in a library.
var kindNames = [...]string{"any", "text", "path", "file", "list", "any", "any", "client"}

// Past these, a value is unknown.
const (
	maxTexts    = 10_000
	maxTextSize = 1 << 20
)

// nothing is the value of a bare return, and of a variable that is only declared.
var nothing = value{kind: symbolKind, name: "null"}

func textValue(texts ...string) value { return value{kind: textKind, texts: texts} }

func symbolValue(name string) value { return value{kind: symbolKind, name: name} }

func listValue(items ...value) value {
	list := value{kind: listKind, items: items}
	for _, item := range items {
		list.from = list.from.and(item.from)
	}
	return list
}

// listing returns a list of any length, each item of which may be what item is.
func listing(item value) value {
	return value{kind: listKind, items: []value{item}, listed: true, from: item.from}
}

func listOf(texts []string) value {
	items := make([]value, len(texts))
	for i := range texts {
		items[i] = value{kind: textKind, texts: texts[i : i+1 : i+1]}
	}
	return listValue(items...)
}

// at returns v as the value of the code in the span.
func (v value) at(span effect.Span) value {
	v.span = span
	return v
}

func (v value) isText() bool { return v.kind == textKind || v.kind == pathKind }

// strings returns each string that v may be; one with a hole if that is not known.
func (v value) strings() []string {
	if v.texts == nil {
		return []string{effect.Unknown}
	}
	return v.texts
}

// only returns the string that v is, if it is just one and fully known.
func (v value) only() (string, bool) {
	if !v.isText() || len(v.texts) != 1 || !effect.IsKnown(v.texts[0]) {
		return "", false
	}
	return v.texts[0], true
}

func isNumber(v value) bool {
	text, _ := v.only()
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// first returns one string that v may be.
func (v value) first() string {
	if len(v.texts) == 0 {
		return effect.Unknown
	}
	return v.texts[0]
}

func (v value) isTrue() bool {
	text, _ := v.only()
	return v.name == "True" || v.name == "true" || text != "" && text != "0"
}

// field returns the item of a dictionary that has one of the keys.
func (v value) field(keys ...string) (value, bool) {
	const longest = 256 // keeps repeated look-ups linear
	for _, item := range v.items[:min(len(v.items), longest)] {
		if item.key != "" && slices.Contains(keys, item.key) {
			item.key = ""
			return item, true
		}
	}
	return value{}, false
}

// derived returns an unknown value that is made from vs.
func derived(vs ...value) value {
	var out value
	for _, v := range vs {
		out.from = out.from.and(v.from)
		if out.texts == nil && v.kind == unknownKind {
			out.texts = v.texts
		}
	}
	return out
}

// either returns a value that may be any of vs.
func (p *process) either(vs ...value) value {
	if len(vs) == 0 {
		return value{}
	}
	out := vs[0].now()
	for _, v := range vs {
		if out.kind == unknownKind || out.kind == symbolKind && v.kind != unknownKind && v.kind != symbolKind || out.isText() && v.kind == listKind {
			out = v.now()
		}
	}
	if len(vs) == 1 || !p.affords(len(vs)) {
		return out
	}
	out.key, out.from, out.loop, out.latest = "", nil, 0, nil
	if out.kind == unknownKind {
		out.name = ""
	}
	texts := []string{}
	var columns [][]value
	for _, v := range vs {
		v = v.now()
		out.from, out.listed = out.from.and(v.from), out.listed || v.listed
		switch {
		case out.kind == listKind:
			if v.isText() || v.kind == unknownKind {
				v, out.listed = listValue(v), true
			}
			if !p.affords(len(v.items)) {
				return derived(vs...)
			}
			for i, item := range v.items {
				if i < len(columns) && columns[i][0].key != item.key {
					i = len(columns)
				}
				if i == len(columns) {
					columns = append(columns, nil)
				}
				columns[i] = append(columns[i], item)
			}
		case v.kind == symbolKind:
		case p.affords(len(v.texts)):
			texts = append(texts, v.strings()...)
		default:
			texts = append(texts, effect.Unknown)
		}
	}
	if out.kind == listKind {
		if !p.enter() {
			return value{}
		}
		defer p.leave()
		out.items = make([]value, len(columns))
		for i, column := range columns {
			out.items[i] = p.either(column...)
			out.items[i].key = column[0].key
		}
	} else if out.isText() || out.kind == fileKind {
		out.texts = slices.Compact(texts)
		if len(out.texts) > maxTexts {
			out.texts = nil
		}
	}
	return out
}

// element returns what a loop over v may see.
func (p *process) element(v value) value {
	switch {
	case v.kind == listKind && len(v.items) == 0:
		return value{kind: textKind, texts: []string{}}
	case v.kind == listKind:
		item := p.either(v.items...)
		item.from, item.key, item.loop = item.from.and(v.from), "", p.newLoop()
		return item
	case v.kind == clientKind:
		return v
	case v.name == "stdin":
		lines := textValue(strings.Split(strings.TrimSuffix(p.Force(p.Stdin), "\n"), "\n")...)
		lines.listed = true
		return lines
	}
	return derived(v)
}

func (p *process) newLoop() int32 {
	p.loops++
	return p.loops
}

// pick returns v with only the strings at some indexes.
func (v value) pick(indexes ...int) value {
	texts := make([]string, len(indexes))
	for i, at := range indexes {
		texts[i] = v.texts[at]
	}
	v.texts, v.loop = texts, 0
	return v
}

// inStep reports whether two values are made from the item of one loop.
func inStep(a, b value) bool { return a.loop != 0 && a.loop == b.loop && len(a.texts) == len(b.texts) }

// combine returns join of each string of a with each of b, or with its own if they are in step.
func (p *process) combine(a, b value, join func(x, y string) string) value {
	out := value{kind: textKind, listed: a.listed || b.listed, from: a.from.and(b.from)}
	xs, ys := a.strings(), b.strings()
	n, paired := len(xs)*len(ys), inStep(a, b)
	switch {
	case paired:
		n, out.loop = len(xs), a.loop
	case len(xs) == 1 && len(ys) == 1:
		out.loop = max(a.loop, b.loop) // the inner one
	case len(ys) == 1 && a.loop != 0:
		out.loop = a.loop
	case len(xs) == 1:
		out.loop = b.loop
	}
	if n > maxTexts || !p.affords(n) {
		return out
	}
	texts := make([]string, 0, n)
	for i, x := range xs {
		if paired {
			ys = b.strings()[i : i+1]
		}
		for _, y := range ys {
			const bytesPerStep = 64
			if size := len(x) + len(y); size > maxTextSize || !p.affords(size/bytesPerStep) {
				return out
			}
			texts = append(texts, join(x, y))
		}
	}
	out.texts = texts
	return out
}

func (p *process) concat(a, b value) value {
	if a.kind == listKind && p.affords(len(a.items)+len(b.items)) {
		if b.kind != listKind {
			b = listValue(b)
		}
		return value{kind: listKind, items: slices.Concat(a.items, b.items), from: a.from.and(b.from)}
	}
	return p.combine(a, b, func(x, y string) string { return x + y })
}

// each returns v with change applied to each of its strings.
func (p *process) each(v value, change func(string) string) value {
	out := p.combine(v, textValue(""), func(x, _ string) string { return change(x) })
	if v.kind == pathKind {
		out.kind = pathKind
	}
	out.walked = v.walked
	return out
}

// item returns the item of v at an index.
func (p *process) item(v value, i int) value {
	switch {
	case v.kind != listKind, v.listed:
		return p.element(v)
	case i < len(v.items):
		return v.items[i].now()
	}
	return value{}
}

// flatten returns the positional values of vs, with lists taken apart.
func flatten(vs ...value) []value {
	var flat []value
	for _, v := range vs {
		switch {
		case v.key != "", v.kind == codeKind:
		case v.kind == listKind:
			for _, item := range v.items {
				if item.key == "" {
					flat = append(flat, item.at(v.span))
				}
			}
		default:
			flat = append(flat, v)
		}
	}
	return flat
}
