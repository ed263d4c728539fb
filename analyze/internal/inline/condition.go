package inline

import "slices"

// conditional reads what follows if. Where that tests a loop's item, it goes on to
// the branches, so that each sees its own names.
func (p *process) conditional(holds bool) {
	tested := p.condition()
	if tested == nil {
		return
	}
	p.narrow(tested, holds)
	var skips bool
	switch {
	case p.endBlocks:
		skips = p.unmarkedBranch()
	case p.indents && p.kind() != blockToken:
		return // a comprehension's test, which holds for the rest of it
	default:
		skips = skipsRest(p.body())
		p.branch()
		p.narrow(tested, !holds)
		p.otherBranch()
	}
	if skips {
		p.narrow(tested, !holds)
	} else {
		p.widen(tested)
	}
}

// condition reads a test, and works it out for each loop's item that it mentions.
func (p *process) condition() []testedItem {
	start := p.pos
	if p.kind() == parenToken && !p.bareTests && p.kindAt(p.after(start)) != punctToken {
		p.statementsIn(p.inside())
	} else {
		p.expression()
	}
	return p.testItems(p.slice(start, p.pos), true)
}

// body returns the tokens of the branch at the cursor.
func (p *process) body() cursor {
	p.skipLineEnds()
	if rest := p.cursor; p.kind() == blockToken || p.kind() == braceToken {
		return rest.inside()
	}
	return p.slice(p.pos, p.seek(p.pos))
}

// unmarkedBranch follows a branch up to the first "end" or "else", which may be
// that of an inner one, and reports whether it skips the rest.
func (p *process) unmarkedBranch() (skips bool) {
	end := p.pos
	for end < p.end && !slices.Contains([]string{"end", "else", "elsif", "elseif"}, p.raw(end)) {
		end = p.after(end)
		p.work.Spend(1)
	}
	body := p.slice(p.pos, end)
	p.statementsIn(body)
	p.pos = end
	return !body.mentions("if", "unless") && skipsRest(body)
}

// otherBranch follows the else, if there is one.
func (p *process) otherBranch() {
	p.take(";")
	p.skipLineEnds()
	if p.take("else") || p.text() == "elif" || p.text() == "elsif" {
		p.skipLineEnds()
		p.branch()
	}
}

func (p *process) branch() {
	if p.pos < p.end && p.enter() {
		p.statement()
		p.leave()
	}
}

// skipsRest reports whether a branch leaves its loop's turn or its function, whatever else happens.
func skipsRest(body cursor) bool {
	starts := true
	for i := body.pos; i < body.end; i = body.after(i) {
		word, next := body.textAt(i), body.textAt(i+1)
		leaves := word == "continue" || word == "return" || word == "next"
		if starts && leaves && next != "if" && next != "unless" {
			return true
		}
		starts = body.kindAt(i) == newlineToken || word == ";"
	}
	return false
}
