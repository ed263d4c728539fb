package inline

import (
	"slices"
	"strconv"
	"strings"
)

// postfix reads the members, calls and subscripts that follow v.
func (p *process) postfix(v value, start int) value {
	for p.work.Err() == nil {
		if last, ok := p.lastPiece(v); ok {
			v = last
			continue
		}
		op := p.text()
		dot := op != "" && op == p.dot || op == "?." || op == "&." || op == "::"
		if dot {
			p.pos++
		}
		switch kind := p.kind(); {
		case dot && kind == wordToken:
			name := p.text()
			p.pos++
			if args, called := p.arguments(op != "::" && p.bareCalls); called {
				list := v
				v = p.invoke(list, name, args, start)
				if slices.Contains(removingMethods, name) {
					list.become(unordered(list))
				}
			} else if isAssignment(p.text()) {
				return p.assignItem(v, textValue(name))
			} else {
				v = p.member(v, name, start)
			}
		case kind == parenToken && (dot || p.adjacent() || p.functionValues),
			kind == stringToken && p.taggedStrings && p.adjacent():
			args, _ := p.arguments(false)
			v = p.call(v, args, start)
		case kind == bracketToken && (dot || p.adjacent()), p.atHashKey(v, dot):
			v = p.subscript(v, start)
		case op == "++", op == "--":
			p.pos++
			if p.pos == start+2 {
				p.assign(p.slice(start, start+1), value{}) // a counter, which a loop takes through many values
			}
		case op == "!" && p.adjacent(): // as in TypeScript
			p.pos++
		default:
			return v
		}
	}
	return v
}

// lastPiece reads .split(x)[-1] or .split(x).pop(), with which code takes a name's extension.
func (p *process) lastPiece(v value) (value, bool) {
	method, end := p.textAt(p.pos+1), p.after(p.pos+2)
	if method != "split" && method != "rsplit" || !v.isText() || v.loop == 0 || v.walked || end >= p.end {
		return v, false
	}
	rest := p.source.Text[p.tokens[end].start:]
	if !strings.HasPrefix(rest, "[-1]") && !strings.HasPrefix(rest, ".pop()") || p.kindAt(p.pos+2) != parenToken {
		return v, false
	}
	p.pos += 2
	c := call{process: p, args: p.items(p.inside()).items}
	const tokensInEither = 4
	p.pos = min(end+tokensInEither, p.end)
	separator, known := c.arg(0).only()
	if !known || method == "split" && len(c.args) > 1 || slices.ContainsFunc(v.strings(), hasHole) {
		return derived(v), true
	}
	return p.each(v, func(s string) string {
		if i := strings.LastIndex(s, separator); i >= 0 {
			return s[i+len(separator):]
		}
		return s
	}), true
}

// atHashKey tells Perl's $v{key} and $v->{key} from a block that follows a bare word.
func (p *process) atHashKey(v value, afterArrow bool) bool {
	return p.sigilsByUse && p.kind() == braceToken && (afterArrow || p.adjacent() && v.kind != symbolKind || v.name == environ)
}

// subscript reads an index, a key or a slice of v, and an assignment to it.
func (p *process) subscript(v value, start int) value {
	inside := p.inside()
	var index value
	sliced := false
	p.within(inside, func() {
		if p.isBareword() {
			index = textValue(p.text())
			return
		}
		index = p.expression()
		sliced = p.text() == ":"
		p.statements()
	})
	key, known := index.only()
	n, err := strconv.Atoi(key)
	isIndex := err == nil && n >= 0
	switch {
	case p.text() == "=" && inside.end == inside.pos+1 && sliced && inside.pos == start+2:
		return p.assignAll(v, p.textAt(start))
	case isAssignment(p.text()):
		return p.assignItem(v, index)
	case v.name == environ:
		return p.getenv(index, p.spanFrom(start))
	case v.kind == symbolKind && p.library.has(v.name+".[]"):
		return p.invoke(v, "[]", []value{index}, start)
	case v.kind == symbolKind && known:
		return p.member(v, key, start)
	case v.isText() && sliced:
		from, to, _ := strings.Cut(p.source.Text[p.tokens[inside.pos].start:p.tokens[inside.end].start], ":")
		return p.substring(v, from, to)
	case v.kind != listKind && sliced:
		return derived(v)
	case v.kind != listKind:
		return value{texts: derived(v).texts}
	case sliced && isIndex && n <= len(v.items) && !v.listed:
		return value{kind: listKind, items: v.items[n:], from: v.from}
	case sliced:
		return v
	case isIndex:
		return p.item(v, n)
	case known:
		return p.lookUp(v, key)
	}
	return p.element(v)
}
