package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// An entry says what some functions of a language's library do.
//
// A name is dotted, as in os.path.join. That of a method starts with the kind
// of its receiver (text, path, file, list or any), which is its first argument.
// With = before it, it is a variable or a property, and is not called.
type entry struct {
	names string
	run   func(*call) value
	op    Op // for those functions that serve several
}

type library map[string]*entry

func (l library) has(name string) bool { return l[name] != nil }

func newLibrary(tables [][]entry) library {
	l := make(library, 256)
	for _, table := range tables {
		for i := range table {
			for name := range strings.FieldsSeq(table[i].names) {
				l[name] = &table[i]
			}
		}
	}
	return l
}

// A call is one call of a library's function.
type call struct {
	*process
	op   Op
	args []value
	span effect.Span
}

// arg returns the argument at a position, or else the one that has one of the keywords.
func (c *call) arg(i int, keywords ...string) value {
	v, _ := c.given(i, keywords...)
	return v
}

func (c *call) given(i int, keywords ...string) (value, bool) {
	if i < len(c.args) && c.args[i].key == "" {
		return c.args[i], true
	}
	return value{items: c.args}.field(keywords...)
}

// rest returns the arguments after the first.
func (c *call) rest() []value { return c.args[min(1, len(c.args)):] }

// last returns the last argument, where a callback goes.
func (c *call) last() value { return c.arg(max(len(c.args)-1, 0)) }

// path returns the first argument, which names a file.
func (c *call) path() value {
	return c.arg(0, "file", "path", "src", "filename", "name", "pathname", "top", "filepath_or_buffer")
}

// option returns a keyword argument, or a field of a dictionary of options.
func (c *call) option(names ...string) (value, bool) {
	for _, arg := range c.args {
		if v, ok := arg.field(names...); ok {
			return v, true
		}
	}
	return value{items: c.args}.field(names...)
}

func (c *call) hasOption(names ...string) bool {
	v, _ := c.option(names...)
	return v.isTrue()
}

// name reads a variable, or the name of a function and in some languages its arguments.
func (p *process) name() value {
	start, name := p.pos, p.text()
	p.pos++
	if !effect.IsKnown(name) {
		return textValue(name)
	}
	if p.lang == Perl && name[0] == '$' && p.adjacent() {
		// An element has the sigil of a scalar.
		switch p.kind() {
		case bracketToken:
			name = "@" + name[1:]
		case braceToken:
			name = "%" + name[1:]
		}
	}
	if v, ok := p.vars[name]; ok {
		return v
	}
	f := p.functions[name]
	if f == nil && !p.library.has(name) {
		for _, module := range p.stars {
			if p.library.has(module + name) {
				return symbolValue(module + name)
			}
		}
		if p.lang == Awk && !p.library.has("="+name) {
			return value{}
		}
		return p.symbol(name, start)
	}
	v := symbolValue(name)
	if f != nil && (!p.library.has(name) || p.lang != Python) {
		v = value{kind: codeKind, code: f}
	}
	if p.lang == Python || p.lang == JavaScript || p.text() == "." && p.lang == Ruby || p.text() == "::" {
		return v
	}
	if p.lang == Awk && (name == "print" || name == "printf" || name == "getline") {
		return p.call(v, nil, start) // they read their own operands
	}
	args, _ := p.arguments(true)
	return p.call(v, args, start)
}

// symbol returns the value of a name that the code does not define.
func (p *process) symbol(name string, start int) value {
	const longest = 64
	if len(name) > longest {
		return value{}
	}
	if p.lang == JavaScript {
		name = canonicalJS(name)
	}
	if e := p.library["="+name]; e != nil {
		return p.perform(e, nil, start)
	}
	if name == environ || slices.Contains(kindNames[:], name) && !p.library.has(name) {
		return value{} // a variable that happens to be named like a part of the library's tables
	}
	return symbolValue(name)
}

// arguments reads the arguments of a call, if any are at the cursor. With bare,
// they need no parentheses, and it is a call even without them.
func (p *process) arguments(bare bool) (args []value, called bool) {
	switch kind := p.kind(); {
	case kind == parenToken:
		args = p.items(p.inside()).items
	case kind == stringToken && p.lang == JavaScript:
		args = []value{p.quoted()}
	case !bare:
		return nil, false
	case p.startsOperand() && (kind != bracketToken || !p.adjacent()) || p.text() == "*" && p.tokens[p.pos].end == p.tokens[min(p.pos+1, p.end-1)].start:
		for more := true; more && p.fits(args); more = p.take(",") || p.lang == Perl && len(args) == 1 && p.kind() == stringToken {
			args = p.bareArgument(args)
		}
	}
	if block, ok := p.rubyBlock(); ok {
		args = append(args, block)
	}
	return args, true
}

// bareArgument reads an argument that and or or may end.
func (p *process) bareArgument(args []value) []value {
	end := p.seek(p.pos, ",", "and", "or")
	p.within(p.slice(p.pos, end), func() {
		args = p.listItem(args)
		end = p.pos
	})
	p.pos = end
	return args
}

// member returns a member of v that is not called.
func (p *process) member(v value, name string, start int) value {
	if v.name == environ {
		return p.getenv(textValue(name), p.spanFrom(start))
	}
	if v.kind == symbol {
		return p.symbol(v.name+"."+name, start)
	}
	if e := p.method(v, "=", name); e != nil {
		return p.perform(e, []value{v}, start)
	}
	if field, ok := v.field(name); ok {
		return field
	}
	return value{texts: derived(v).texts}
}

// method returns the entry for a method or, with the prefix =, a property of v.
func (p *process) method(v value, prefix, name string) *entry {
	if e := p.library[prefix+kindNames[v.kind]+"."+name]; e != nil {
		return e
	}
	return p.library[prefix+"any."+name]
}

// invoke follows a call of a method, or of a module's function.
func (p *process) invoke(v value, name string, args []value, start int) value {
	if v.kind == symbol {
		f := p.symbol(v.name+"."+name, start)
		if e := p.library[f.name]; e != nil && f.kind == symbol {
			return p.perform(e, args, start)
		} else if f.kind != symbol || f.name == environ {
			return f // a variable, which Ruby reads by a call
		}
	}
	if e := p.method(v, "", name); e != nil {
		return p.perform(e, append([]value{v}, args...), start)
	}
	if f := p.functions[name]; f != nil && v.kind != symbol || v.name == "self" && f != nil {
		return p.apply(f, args)
	}
	return p.unlisted(v, args)
}

// call follows a call of f.
func (p *process) call(f value, args []value, start int) value {
	if f.kind == codeKind {
		return p.apply(f.code, args)
	}
	if e := p.library[f.name]; e != nil {
		return p.perform(e, args, start)
	}
	return p.unlisted(f, args)
}

func (p *process) perform(e *entry, args []value, start int) value {
	c := call{process: p, op: e.op, args: args, span: p.spanFrom(start)}
	for i := range args {
		if args[i].span == (effect.Span{}) {
			args[i].span = c.span
		}
	}
	return e.run(&c)
}

// unlisted follows a call that no entry describes. It may act on its arguments,
// and call those that are functions with something made from its receiver.
func (p *process) unlisted(receiver value, args []value) value {
	made := value{texts: derived(append(args, receiver)...).texts}
	for _, arg := range args {
		if p.mark(arg, live); arg.kind == codeKind {
			p.apply(arg.code, []value{made})
		}
	}
	return made
}

// act reports an action on the given operands, once for each string that they may be.
func (p *process) act(op Op, operands ...value) { p.report(Action{Op: op}, operands...) }

// report is act for an action that has more than an Op. Operands that may be
// several strings are taken in step, since they mostly come from one loop.
func (p *process) report(a Action, operands ...value) {
	cases := 0
	for _, v := range operands {
		p.mark(v, live)
		if len(v.strings()) == 0 {
			return
		}
		cases = max(cases, len(v.strings()))
	}
	const stepsPerWord = 8
	for i := range cases {
		if p.budget -= stepsPerWord * len(operands); p.budget < 0 {
			return
		}
		a.Words = make([]effect.Word, len(operands))
		for j, v := range operands {
			texts := v.strings()
			a.Words[j] = effect.Word{Text: texts[i%len(texts)], Place: p.place(v.span)}
		}
		if !p.speculating || effect.IsKnown(a.Words[0].Text) {
			p.Do(a)
		}
	}
}

// place returns a span as a place. A value from other code has none here.
func (p *process) place(span effect.Span) effect.Place {
	if span.End > len(p.source.Text) {
		span = effect.Span{}
	}
	return effect.Place{Source: p.source, Span: span}
}
