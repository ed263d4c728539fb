package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A sieve is what a test makes of the names in a variable that comes from a
// listing. Code that tests such names acts on only some of them.
type sieve struct {
	variable string
	names    value
	outcomes []outcome
}

// conditional reads what follows if. Where that tests a listing, it goes on to
// the branches, so that each sees its own names.
func (p *process) conditional(holds bool) {
	sieves := p.condition()
	if sieves == nil {
		return
	}
	body := p.body()
	if p.lang == Ruby || p.lang == Lua || body.pos == body.end {
		// The end of the branch is not marked, or it is a comprehension's.
		if p.affords(body.end-body.pos) && !body.mentions("else", "elsif", "elseif") {
			p.sift(sieves, holds != isSkip(body.text()))
		}
		return
	}
	p.sift(sieves, holds)
	p.branch()
	p.sift(sieves, !holds)
	for p.kind() == newlineToken || p.text() == ";" {
		p.pos++
	}
	if p.take("else") || p.text() == "elif" || p.text() == "elsif" {
		p.branch()
	}
	if !skipsRest(body) {
		p.unsift(sieves)
	}
}

// condition reads a test, and returns a sieve for each listing that it mentions.
func (p *process) condition() []sieve {
	start := p.pos
	if p.kind() == parenToken && p.lang != Python && p.lang != Ruby && p.kindAt(p.after(start)) != punctToken {
		p.within(p.inside(), func() { p.statements() })
	} else {
		p.expression()
	}
	return p.sieves(p.slice(start, p.pos))
}

// body returns the tokens of the branch at the cursor, and where its end is not marked, all that follows.
func (p *process) body() cursor {
	for p.kind() == newlineToken {
		p.pos++
	}
	rest := p.cursor
	switch {
	case p.lang == Ruby, p.lang == Lua:
	case p.kind() == blockToken, p.kind() == braceToken:
		return rest.inside()
	case p.lang == Python:
		rest.end = rest.pos
	default:
		rest.end = p.seek(p.pos)
	}
	return rest
}

func (p *process) branch() {
	if p.pos < p.end && p.enter() {
		p.statement()
		p.leave()
	}
}

func isSkip(word string) bool { return word == "continue" || word == "return" || word == "next" }

// skipsRest reports whether a branch leaves its loop's turn or its function, whatever else happens.
func skipsRest(body cursor) bool {
	starts := true
	for i := body.pos; i < body.end; i = body.after(i) {
		word, next := body.textAt(i), body.textAt(i+1)
		if starts && isSkip(word) && next != "if" && next != "unless" {
			return true
		}
		starts = body.kindAt(i) == newlineToken || word == ";"
	}
	return false
}

func (p *process) sieves(test cursor) (sieves []sieve) {
	const mostSieves = 4
	if p.testing || !p.affords(test.end-test.pos) {
		return nil
	}
	for i := test.pos; i < test.end; i++ {
		name := test.textAt(i)
		v := p.vars[name]
		if v.from != nil && v.from.variable && v.from.name == "" && v.name != environ {
			// The variables that pass a test are no longer all of the environment.
			v.from.variable = false
		}
		if !v.found || !v.isText() || len(v.texts) == 0 {
			continue
		}
		if len(sieves) < mostSieves && !slices.ContainsFunc(sieves, func(s sieve) bool { return s.variable == name }) {
			p.testing = true
			sieves = append(sieves, sieve{name, v, nameTest{p, name, len(v.texts)}.outcomes(test)})
			p.testing = false
		}
	}
	return sieves
}

// sift leaves in each variable the names for which the test may hold, or may fail.
// One partly known name stands for those of which that cannot be told.
func (p *process) sift(sieves []sieve, holds bool) {
	for _, s := range sieves {
		kept, doubtful := []string{}, []string(nil)
		for i, name := range s.names.texts {
			switch o := s.outcomes[i]; {
			case o == unsure:
				doubtful = append(doubtful, name)
			case o == sometimes, (o == always) == holds:
				kept = append(kept, name)
			}
		}
		if doubtful != nil {
			kept = append(kept, commonDir(doubtful)+effect.Unknown)
		}
		s.names.texts = kept
		p.vars[s.variable] = s.names
	}
}

func (p *process) unsift(sieves []sieve) {
	for _, s := range sieves {
		p.vars[s.variable] = s.names
	}
}

// commonDir returns the directory, with its slash, that holds all the paths.
func commonDir(paths []string) string {
	dir, _ := path.Split(paths[0])
	for _, p := range paths {
		for !strings.HasPrefix(p, dir) {
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
		}
	}
	return dir
}
