package inline

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// name reads a variable, or the name of a function and in some languages its arguments.
func (p *process) name() value {
	start, name := p.pos, p.text()
	p.pos++
	if !effect.IsKnown(name) {
		return textValue(name)
	}
	if start > 0 && p.definesAt(start-1) {
		return value{} // it is declared without a body, as in an interface
	}
	if p.sigilsByUse && name[0] == '$' && p.adjacent() {
		// An element has the sigil of a scalar.
		switch p.kind() {
		case bracketToken:
			name = "@" + name[1:]
		case braceToken:
			name = "%" + name[1:]
		}
	}
	if v, ok := p.get(name); ok {
		return v
	}
	f := p.functions[name]
	if f == nil && !p.library.has(name) {
		for _, module := range p.starImports {
			if p.library.has(module + name) {
				return symbolValue(module + name)
			}
		}
		if p.dot == "" && !p.library.has("="+name) {
			return value{} // with no modules, it is a variable that is not set
		}
		return p.symbol(name, start)
	}
	v := symbolValue(name)
	if f != nil && (!p.library.has(name) || !p.libraryFirst) {
		v = value{kind: codeKind, code: f}
	}
	if p.functionValues || p.text() == "." && p.dot == "." || p.text() == "::" {
		return v
	}
	if e := p.library[name]; e != nil && e.raw {
		return p.call(v, nil, start)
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
	if p.canonical != nil {
		name = p.canonical(name)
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
	case kind == stringToken && p.taggedStrings:
		args = []value{p.quoted()}
	case !bare:
		return nil, false
	case p.startsBareArgument():
		for p.fits(args) {
			args = p.bareArgument(args)
			afterHandle := p.barewords && len(args) == 1 && p.kind() == stringToken // as in: print OUT "x"
			if !p.take(",") && !afterHandle {
				break
			}
		}
	}
	if block, ok := p.callBlock(); ok {
		args = append(args, block)
	}
	return args, true
}

// startsBareArgument tells f [1] and f *args from a subscript and a product.
func (p *process) startsBareArgument() bool {
	if p.text() == "*" {
		return p.tokens[p.pos].end == p.tokens[min(p.pos+1, p.end-1)].start
	}
	return p.startsOperand() && (p.kind() != bracketToken || !p.adjacent())
}

// bareArgument reads an argument that is not in parentheses, and so also ends at "and" or "or".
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
	if v.kind == symbolKind {
		return p.symbol(v.name+"."+name, start)
	}
	if e := p.method(v, "=", name); e != nil {
		return p.perform(e, []value{v}, start)
	}
	if v.kind == clientKind {
		return v
	}
	if v.kind == listKind {
		return p.lookUp(v, name)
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
	if v.kind == symbolKind {
		f := p.symbol(v.name+"."+name, start)
		if e := p.library[f.name]; e != nil && f.kind == symbolKind {
			return p.perform(e, args, start)
		}
		if f.kind != symbolKind || f.name == environ {
			return f // a variable, which Ruby reads by a call
		}
	}
	f := p.functions[name]
	isOwnMethod := f != nil && v.kind == unknownKind && f.params.text() == "self"
	if e := p.method(v, "", name); e != nil && !isOwnMethod {
		return p.perform(e, append([]value{v}, args...), start)
	}
	if v.kind == clientKind {
		return useClient(&call{process: p, args: args, span: p.spanFrom(start)}, v, name)
	}
	if f != nil && (v.kind != symbolKind || v.name == "self") {
		return p.apply(f, args)
	}
	return p.unlisted(v, args)
}
