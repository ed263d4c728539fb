package inline

import "slices"

// A function is one that the code defines.
type function struct {
	params, body  cursor
	captured      []binding // the variables of the function that returned it
	named, called bool
	walker        *walker // once it has called itself with paths
	running       int     // how many calls of it are being followed
}

// hoist notes every named function of the source, which may be called before it is defined.
func (p *process) hoist() {
	for i := range p.tokens {
		if p.definesAt(i) && p.kindAt(i+1) == wordToken {
			p.pos = i
			name := p.textAt(i + 1)
			if f := p.definition(); f != nil {
				if p.functions == nil {
					p.functions = make(map[string]*function)
				}
				f.named = true
				p.functions[name] = f
				p.defined = append(p.defined, f)
			}
		}
	}
	p.pos = 0
}

func (p *process) definesAt(i int) bool {
	return p.defines != "" && p.textAt(i) == p.defines
}

// definition reads a function that starts with a keyword, if its body follows soon.
func (p *process) definition() *function {
	const longestHead = 32
	f := new(function)
	for i, n := p.pos+1, 0; i < p.end && n < longestHead; i, n = p.after(i), n+1 {
		switch kind := p.kindAt(i); {
		case kind == parenToken && f.params.tokens == nil:
			f.params = p.slice(i+1, p.after(i)-1)
		case kind == blockToken, kind == braceToken:
			p.pos = i
			f.body = p.inside()
			return f
		case p.textAt(i) == ";":
			return nil
		}
	}
	return nil
}

// functionLiteral reads a function of any form, if one is at the cursor.
func (p *process) functionLiteral() (f *function) {
	isNamed := p.definesAt(p.pos) && p.kindAt(p.pos+1) == wordToken // and so hoisted
	if p.definesAt(p.pos) {
		f = p.definition()
	} else if p.lambda != nil {
		f = p.lambda(p)
	}
	if f != nil && !isNamed {
		p.defined = append(p.defined, f)
	}
	return f
}

func (p *process) expressionBody() cursor {
	start := p.pos
	p.pos = p.seek(start, ",")
	return p.slice(start, p.pos)
}

// callBlock reads the block of a call, if one is at the cursor.
func (p *process) callBlock() (value, bool) {
	if kind := p.kind(); !p.callBlocks || kind != blockToken && kind != braceToken {
		return value{}, false
	}
	f := &function{body: p.inside()}
	if body := f.body; body.take("|") {
		f.params, _, f.body = body.cut("|")
	}
	p.defined = append(p.defined, f)
	return value{kind: codeKind, code: f}, true
}

// apply follows a call of f, and returns what it may return.
func (p *process) apply(f *function, args []value) value {
	if f.running > 0 {
		return p.recurse(f, args)
	}
	return p.follow(f, args)
}

// follow reads the body of f once.
func (p *process) follow(f *function, args []value) value {
	const deepest = 3 * maxDepth
	if p.depth > deepest || f.called && !p.affords(4*(f.body.end-f.body.pos)) {
		return value{}
	}
	f.called = true
	f.running++
	outer, result := len(p.replaced), p.result
	p.result = nil
	for _, b := range f.captured {
		p.set(b.name, b.value)
	}
	if p.sigilsByUse {
		p.set("@_", listValue(args...))
	}
	p.within(f.params, func() { p.bindParams(args) })
	p.within(f.body, func() {
		if last := p.statements(); p.result == nil {
			p.result = append(p.result, last)
		}
	})
	v := p.either(p.result...)
	if v.kind == codeKind && p.affords(len(p.replaced)-outer) {
		v.code = p.closure(v.code, p.replaced[outer:])
	}
	p.leaveFunction(f, outer)
	f.running--
	p.result = result
	return v
}

// closure returns a function that stands for f, and keeps what some variables hold now.
func (p *process) closure(f *function, variables []binding) *function {
	c := &function{params: f.params, body: f.body, captured: slices.Clone(f.captured), called: f.called}
	for _, b := range variables {
		if !b.outer {
			c.captured = append(c.captured, binding{name: b.name, value: p.vars[b.name]})
		}
	}
	f.called = true
	p.defined = append(p.defined, c)
	return c
}

func (p *process) bindParams(args []value) {
	for i := 0; p.pos < p.end; i++ {
		end := p.seek(p.pos, ",")
		rest := p.take("*") || p.take("...")
		target := p.slice(p.pos, min(p.after(p.pos), end))
		v, given := value{items: args}.field(p.text())
		switch {
		case given:
		case p.text() == "self", p.text() == "cls":
			i--
		case rest && i < len(args):
			v = listValue(args[i:]...)
		case i < len(args) && args[i].key == "":
			v = args[i]
		default:
			if at := p.seek(p.pos, "=", ","); at < end {
				p.within(p.slice(at+1, end), func() { v = p.expression() })
			}
		}
		p.bind(target, v)
		p.pos = end + 1
	}
}
