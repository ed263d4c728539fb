package inline

import "slices"

// tuple reads expressions with commas between.
func (p *process) tuple() value {
	v := p.expression()
	if p.text() != "," {
		return v
	}
	items := []value{v}
	for p.take(",") && p.fits(items) {
		items = append(items, p.expression())
	}
	return listValue(items...)
}

// expression reads as much as makes an expression, which may be nothing.
func (p *process) expression() (v value) {
	if !p.enter() {
		return value{}
	}
	defer p.leave()
	start := p.pos
	if v, ok := p.assigned(); ok {
		return v
	}
	v = p.comparison()
	for p.work.Err() == nil {
		switch op := p.text(); {
		case op == "or", op == "||", op == "??":
			tested := p.testOperand(start)
			v = p.either(v, p.where(tested, false, p.comparison))
		case op == "and", op == "&&":
			v = p.where(p.testOperand(start), true, p.comparison)
		case op == "?":
			tested := p.testOperand(start)
			v = p.where(tested, true, p.expression)
			if p.take(":") {
				v = p.either(v, p.where(tested, false, p.expression))
			}
		case op == "if" && p.inlineClauses:
			p.pos++
			p.expression()
			if p.take("else") {
				v = p.either(v, p.expression())
			}
		case op == "as" && p.inlineClauses && p.kindAt(p.pos+1) == wordToken:
			p.set(p.textAt(p.pos+1), v)
			p.pos += 2
		case op == "=":
			// To a member or an element, where it is lost from sight.
			p.pos++
			v = p.expression()
			p.mark(v, live)
		default:
			return v.at(p.spanFrom(start))
		}
	}
	return v
}

// assigned reads an assignment to a name or a pattern, if one is at the cursor.
func (p *process) assigned() (value, bool) {
	start := p.pos
	if p.atDeclarator() {
		start++
	}
	at := p.after(start)
	kind, op := p.kindAt(start), p.textAt(at)
	isPattern := kind == parenToken || kind == bracketToken || kind == braceToken
	if kind != wordToken && !isPattern || !isAssignment(op) {
		return value{}, false
	}
	p.pos = at
	old, _ := p.get(p.textAt(start))
	v := p.newValue(old)
	p.assign(p.slice(start, at), v)
	return v, true
}

func isAssignment(op string) bool {
	return slices.Contains([]string{"=", ":=", "+=", ".=", "/=", "||=", "-=", "*="}, op)
}

// newValue reads an assignment from its operator on, and returns what becomes of the old value.
func (p *process) newValue(old value) value {
	op := p.text()
	p.pos++
	v := p.expression()
	switch op {
	case "+=":
		return old.become(p.add(old, v))
	case ".=":
		return p.concat(old, v)
	case "/=":
		return p.divide(old, v)
	case "||=":
		return p.either(old, v)
	case "-=", "*=":
		return value{}
	}
	return v
}

// comparison reads operands with the operators between them whose value is of no interest.
func (p *process) comparison() value {
	v := p.sum()
	for p.work.Err() == nil {
		switch op := p.text(); op {
		case "|", "|&":
			p.pos++
			if p.text() == "getline" && p.library.has("getline") {
				p.act(Shell, v)
			}
		case "<<":
			p.pos++
			right := p.sum()
			v = p.invoke(v, "push", []value{right}, p.pos-1)
			continue
		case "==", "!=", "===", "!==", "in", "not", "is", "eq", "ne", "=~", "!~", "~", "<", ">", "<=", ">=", "-", "*", "**", "&", "^", "..":
			p.pos++
		default:
			return v
		}
		p.mark(v, data)
		p.mark(p.sum(), data)
		v = value{}
	}
	return v
}

// sum reads operands with the operators between them that build strings and paths.
func (p *process) sum() value {
	start := p.pos
	v := p.operand()
	for p.work.Err() == nil && p.pos > start {
		switch op := p.text(); {
		case op == "+":
			p.pos++
			v = p.add(v, p.operand())
		case op != "" && op == p.joins:
			p.pos++
			v = p.concat(v, p.operand())
		case op == "/":
			p.pos++
			v = p.divide(v, p.operand())
		case op == "%":
			p.pos++
			args := p.operand()
			if args.kind != listKind {
				args = listValue(args)
			}
			v = p.format(v, args.items)
		case p.kind() == stringToken && p.joinsStrings, p.joinsOperands && p.startsOperand() && p.text() != "getline":
			v = p.concat(v, p.operand())
		default:
			return v.at(p.spanFrom(start))
		}
	}
	return v
}

func (p *process) add(a, b value) value {
	switch {
	case a.kind == pathKind:
		return p.divide(a, b)
	case isNumber(a) && isNumber(b):
		return value{}
	}
	return p.concat(a, b)
}

func (p *process) divide(a, b value) value {
	if a.kind != pathKind && b.kind != pathKind && (b.kind != textKind || isNumber(b)) {
		return value{}
	}
	joined := p.combine(a, b, resolvePath)
	joined.kind = pathKind
	return joined
}
