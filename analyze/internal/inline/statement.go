package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

func (p *process) statements() (last value) {
	for p.pos < p.end && p.work.Err() == nil {
		if p.kind() == newlineToken || p.text() == ";" {
			p.pos++
		} else {
			last = p.statement()
		}
	}
	return last
}

func (p *process) statementsIn(c cursor) { p.within(c, func() { p.statements() }) }

// statement reads at least one token.
func (p *process) statement() value {
	start := p.pos
	defer func() { p.pos = max(p.pos, start+1) }()
	if kind := p.kind(); kind == braceToken && !p.indents || kind == blockToken {
		p.block()
		return value{}
	}
	switch word := p.text(); word {
	case "import", "from":
		if p.imports != nil && p.imports(p) {
			return value{}
		}
	case "for", "foreach":
		p.loop()
		return value{}
	case "if", "elif", "elsif", "unless", "while":
		p.pos++
		p.conditional(word != "unless")
		if word == "while" && !p.testing {
			p.workList(p.slice(start+1, p.pos))
		}
		return value{}
	case "else", "try", "finally", "do", "then", "with", "assert", "async", "export":
		p.pos++
		return value{}
	case "global", "nonlocal":
		if p.kindAt(p.pos+1) == wordToken {
			p.declareOuter()
			return value{}
		}
	case "return":
		p.pos++
		v := p.tuple()
		if p.pos == start+1 {
			v = nothing
		}
		p.result = append(p.result, v)
		return v
	case "yield":
		p.pos++
		delegates := p.take("from") || p.take("*")
		v := p.tuple()
		if delegates {
			v = p.element(v)
		}
		p.result = append(p.result, listing(v))
		return value{}
	default:
		if !effect.IsKnown(word) {
			p.act(Eval, textValue(word).at(p.tokens[start].span()))
		}
	}
	if p.modifiers != nil {
		return p.modified()
	}
	if p.docstrings && p.kind() == stringToken && p.kindAt(p.after(p.pos)) == newlineToken {
		p.mark(p.expression(), data)
		return value{}
	}
	return p.assignment()
}

// declareOuter reads "global a, b".
func (p *process) declareOuter() {
	n := len(p.replaced)
	for more := true; more; more = p.text() == "," && p.kindAt(p.pos+1) == wordToken {
		name := p.textAt(p.pos + 1)
		v, ok := p.get(name)
		if !ok {
			v = nothing
		}
		p.set(name, v)
		p.pos += 2
	}
	p.markOuter(n)
}

// block follows a block that may or may not run.
func (p *process) block() {
	outer := len(p.replaced)
	dir := p.returnTo
	p.returnTo = value{}
	p.statementsIn(p.inside())
	if dir.isText() {
		p.act(Chdir, dir)
	}
	p.merge(outer)
}

// merge lets the variables also hold what they did before all assignments but the first outer.
func (p *process) merge(outer int) {
	if len(p.replaced) == outer || !p.affords(len(p.replaced)-outer) {
		return
	}
	seen := make(map[string]bool)
	for _, old := range p.replaced[outer:] {
		if !seen[old.name] && old.set {
			p.vars[old.name] = p.merged(old)
		}
		seen[old.name] = true
	}
}

// modified reads a statement, and first the modifier that follows it.
func (p *process) modified() (v value) {
	start := p.pos
	namedBlock := p.barewords && p.kindAt(start+1) == braceToken && p.atBareword() && !p.library.has(p.text())
	if namedBlock || p.text() == "sub" {
		return p.expression() // such as BEGIN { }, which no semicolon ends
	}
	at := p.seek(start+1, p.modifiers...)
	if word := p.textAt(at); word != "" && word != ";" {
		p.pos = at + 1
		if word == "for" || word == "foreach" {
			p.set("$_", p.element(p.tuple()))
		} else {
			// What follows "next if …" has the names that fail the test.
			tested, holds := p.condition(), word != "unless"
			p.narrow(tested, holds)
			if skipsRest(p.slice(start, at)) {
				defer p.narrow(tested, !holds)
			} else {
				defer p.widen(tested)
			}
		}
	} else {
		p.pos = at
	}
	p.within(p.slice(start, at), func() {
		for p.pos < p.end && p.work.Err() == nil {
			from := p.pos
			if p.kind() == blockToken || p.kind() == braceToken {
				p.block()
				continue
			}
			v = p.assignment()
			if p.pos == from {
				p.pos++
			}
		}
	})
	return v
}

// assignment reads an expression, or an assignment to several names or to a typed one.
func (p *process) assignment() value {
	const longest = 32
	defer func(was bool) { p.declaring = was }(p.declaring)
	p.declaring = p.atDeclarator()
	for p.atDeclarator() {
		p.pos++
	}
	if p.declaring && p.kind() == wordToken && (p.textAt(p.pos+1) == ";" || p.kindAt(p.pos+1) == newlineToken) {
		p.set(p.text(), nothing)
	}
	if next := p.textAt(p.pos + 1); p.kind() == wordToken && (next == ":" || next == "," && p.bareTuples) {
		for i := p.pos + 2; i < p.pos+longest && p.kindAt(i) != newlineToken && p.kindAt(i) != endToken && p.textAt(i) != ";"; i = p.after(i) {
			if p.textAt(i) == "=" {
				targets := p.slice(p.pos, i)
				p.pos = i + 1
				v := p.tuple()
				p.assign(targets, v)
				return v
			}
		}
	}
	return p.tuple()
}

// assign is bind for an assignment, which may be to the variables outside a function.
func (p *process) assign(targets cursor, v value) {
	n := len(p.replaced)
	p.bind(targets, v)
	if p.closures && !p.declaring && !slices.Contains(p.declarators, p.textAt(targets.pos-1)) {
		p.markOuter(n)
	}
}

// bind assigns v to a name, or takes it apart for a list or pattern of names.
func (p *process) bind(targets cursor, v value) {
	p.within(targets, func() {
		for p.atDeclarator() {
			p.pos++
		}
		switch {
		case p.seek(p.pos, ",") < p.end:
			p.unpack(v)
		case p.kind() == braceToken:
			p.within(p.inside(), func() { p.destructure(v) })
		case p.kind().opens():
			p.within(p.inside(), func() { p.unpack(v) })
		case p.kind() == wordToken:
			if strings.HasPrefix(p.text(), "@") && v.kind != listKind && p.sigilsByUse {
				v = listValue(v)
			}
			p.set(p.text(), v)
		}
	})
}

// unpack binds the targets at the cursor to the items of v in turn.
func (p *process) unpack(v value) {
	for i := 0; p.pos < p.end; i++ {
		rest := p.take("*") || p.take("...")
		end := p.seek(p.pos, ",")
		item := p.item(v, i)
		if rest && i <= len(v.items) {
			item = value{kind: v.kind, items: v.items[i:], from: v.from}
		}
		p.bind(p.slice(p.pos, end), item)
		p.pos = end + 1
	}
}

// destructure binds the names of { a, b: c } or { a as b } to the members of v.
func (p *process) destructure(v value) {
	for ; p.pos < p.end; p.pos = p.seek(p.pos, ",") + 1 {
		if p.kind() != wordToken {
			continue
		}
		member := p.member(v, p.text(), p.pos)
		if next := p.textAt(p.pos + 1); next == ":" || next == "as" {
			p.pos += 2
		}
		p.bind(p.slice(p.pos, min(p.after(p.pos), p.end)), member)
	}
}

func (p *process) atDeclarator() bool { return slices.Contains(p.declarators, p.text()) }

// loop reads the head of a for loop, and binds its variable to any of the elements.
func (p *process) loop() {
	p.pos++
	p.take("await")
	switch {
	case p.loopHead != nil:
		p.loopHead(p)
	case p.kind() == parenToken:
		p.within(p.inside(), func() {
			p.iterate()
			p.statements()
		})
	default:
		p.iterate()
	}
}

// iterate reads "targets in list", if that is at the cursor.
func (p *process) iterate() {
	at := p.seek(p.pos, "in", "of")
	if word := p.textAt(at); word != "in" && word != "of" {
		return
	}
	targets := p.slice(p.pos, at)
	end := p.seek(at+1, "if", "for")
	p.pos = end
	if p.walkLoop(targets, p.slice(at+1, end)) {
		return
	}
	p.within(p.slice(at+1, end), func() {
		list := p.tuple()
		p.bind(targets, p.element(keysOf(list)))
		end = p.pos
	})
	p.pos = end
}
