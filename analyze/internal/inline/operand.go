package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// startsOperand reports whether an operand is at the cursor, and not an operator or a keyword.
func (p *process) startsOperand() bool {
	switch kind := p.kind(); kind {
	case wordToken:
		switch p.text() {
		case "if", "unless", "else", "elif", "for", "foreach", "while", "until", "in", "of", "is", "as",
			"and", "or", "eq", "ne", "then", "do", "return":
			return false
		}
		return true
	case punctToken:
		return p.text() == "$"
	case braceToken, blockToken:
		return false
	default:
		return kind == numberToken || kind == regexToken || kind.opens()
	}
}

// operand reads a primary with the operators before and after it.
func (p *process) operand() value {
	if !p.enter() {
		return value{}
	}
	defer p.leave()
	lost := false
	for more := true; more; {
		switch p.text() {
		case "!", "not", "-", "+", "~", "++", "--", "typeof":
			lost = true
			p.pos++
		case "$":
			more = p.kind() == punctToken
			if more {
				lost = true
				p.pos++
			}
		case "new": // also a common name for a variable
			p.pos++
			more = p.startsOperand() && p.kind() != bracketToken
			if !more {
				p.pos--
			}
		case "await", "async", "yield", "my", "\\", "&", "*", "**", "...", "@":
			p.pos++
		default:
			more = false
		}
	}
	start := p.pos
	v := p.primary()
	if p.pos > start {
		v = p.postfix(v, start)
	}
	if lost {
		return value{}
	}
	return v
}

func (p *process) primary() value {
	if f := p.functionLiteral(); f != nil {
		return value{kind: codeKind, code: f}
	}
	switch kind := p.kind(); kind {
	case wordToken:
		if p.startsOperand() {
			return p.name()
		}
	case numberToken:
		p.pos++
		return textValue(p.raw(p.pos - 1))
	case regexToken:
		p.pos++
		return value{name: p.raw(p.pos - 1)}
	case parenToken:
		inside := p.inside()
		list := p.items(inside)
		if len(list.items) == 1 && list.items[0].key == "" && !list.listed && p.textAt(inside.end-1) != "," {
			return list.items[0]
		}
		return list
	case bracketToken, braceToken:
		return p.items(p.inside())
	case stringToken, commandToken, wordsToken, globToken:
		return p.quoted()
	case punctToken:
		if p.text() == ":" && p.colonStrings && p.kindAt(p.pos+1) == wordToken {
			p.pos += 2
			return textValue(p.raw(p.pos - 1))
		}
	}
	return value{}
}

// quoted reads a string of any kind.
func (p *process) quoted() value {
	start, kind := p.pos, p.kind()
	var v value
	p.within(p.inside(), func() {
		for first := true; p.pos < p.end; first = false {
			var piece value
			if t := p.tokens[p.pos]; t.kind.opens() {
				piece = p.interpolated()
			} else {
				piece = textValue(decode(t.kind, p.raw(p.pos)))
				piece.from = p.literal(t)
				p.pos++
			}
			if first {
				v = piece
			} else {
				v = p.concat(v, piece)
			}
		}
	})
	v.span = p.spanFrom(start)
	switch kind {
	case commandToken:
		p.act(Shell, v)
		return value{}
	case wordsToken:
		return listOf(strings.Fields(v.first()))
	case globToken:
		return p.angle(v)
	}
	return v
}

// literal returns the provenance of a piece of a string, the same each time it is read.
func (p *process) literal(t token) *provenance {
	if t.start == t.end {
		return nil
	}
	if t.link == 0 {
		p.literals = append(p.literals, &provenance{place: p.place(t.span())})
		t.link = int32(len(p.literals))
		p.tokens[p.pos] = t
	}
	return p.literals[t.link-1]
}

// interpolated reads the code within a string.
func (p *process) interpolated() (v value) {
	p.within(p.inside(), func() {
		if p.isBareword() {
			v = p.vars["$"+p.text()]
			return
		}
		v = p.expression()
		p.statements()
	})
	if v.kind == listKind {
		return p.join(v, textValue(" "))
	}
	return v
}

// isBareword reports whether all that the cursor spans is a word that stands for its own text.
func (p *process) isBareword() bool { return p.barewords && p.end == p.pos+1 && p.atBareword() }

// angle returns what Perl's <…> reads: a line, or the paths that match a glob.
func (p *process) angle(inside value) value {
	switch text := inside.first(); {
	case text == "":
		p.readArguments(inside.span)
	case text == "STDIN":
		return textValue(p.Stdin)
	case strings.ContainsAny(text, "*?[{"):
		return p.glob(inside, false)
	}
	return value{}
}

// items reads a list, a dictionary, a comprehension or the arguments of a call.
func (p *process) items(c cursor) value {
	var items []value
	comprehension := false
	p.within(c, func() {
		if outer := len(p.replaced); p.inlineClauses {
			comprehension = p.comprehension()
			if comprehension {
				defer p.restore(outer)
			}
		}
		for p.pos < p.end && p.fits(items) {
			if p.kind() == newlineToken || p.text() == "," {
				p.pos++
				continue
			}
			items = p.listItem(items)
			// What is left is no list after all, but perhaps a block.
			for p.pos < p.end && p.text() != "," && p.work.Err() == nil {
				if p.kind() == newlineToken || p.text() == ";" {
					p.pos++
				} else {
					p.statement()
				}
			}
		}
	})
	list := listValue(items...)
	list.listed = comprehension
	return list
}

// listItem reads one item, with its key, and adds it to items.
func (p *process) listItem(items []value) []value {
	key, spread := "", p.text() == "*" || p.text() == "**" || p.text() == "..." || p.sigilsByUse
	if p.kind() == wordToken && slices.Contains(p.keyMarks, p.textAt(p.pos+1)) {
		key = p.text()
		p.pos += 2
	}
	v := p.expression()
	if key == "" && (p.take(":") || p.take("=>")) {
		from := v.from
		key, _ = v.only()
		if key == "" {
			key = effect.Unknown
		}
		v = p.expression()
		v.from = v.from.and(from)
	}
	if spread && key == "" && v.kind == listKind && p.affords(len(v.items)) {
		for _, item := range v.items {
			items = append(items, item.at(v.span))
		}
		return items
	}
	v.key = key
	if key != "" {
		v = v.held()
	}
	return append(items, v)
}

// comprehension reads the clauses of a comprehension, if the cursor spans one,
// and leaves it spanning the expression before them.
func (p *process) comprehension() bool {
	at := p.seek(p.pos, "for", ",")
	if p.textAt(at) != "for" {
		return false
	}
	p.statementsIn(p.slice(at, p.end))
	p.end = at
	return true
}
