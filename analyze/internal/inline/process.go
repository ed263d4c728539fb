package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/budget"
)

// A process is the state of one run.
type process struct {
	*Host
	*Language
	cursor

	vars        map[string]value
	replaced    []binding // what vars held before the assignments of the open blocks
	functions   map[string]*function
	defined     []*function
	starImports []string // the modules whose names are all imported
	literals    []*provenance
	handedOver  []handover
	result      []value // what the running function may return
	returnTo    value   // the directory to go back to after the next block

	// inUncalled is set in a function that nothing is seen to call. What it
	// does to unknown files and commands is not reported.
	inUncalled bool
	// inRoute is set in a function that is registered for a path, as by app.delete("/items", f).
	// Starting a server deletes none of the data that its routes would.
	inRoute bool
	// testing is set while a condition is read a second time, which reports nothing.
	testing bool
	// dependency is the directory such as node_modules that a walk is at, if any, with its slash.
	// What is below it is left out, as it is from ** in a glob.
	dependency string
	// declaring is set in a statement that starts with a declarator.
	declaring bool

	work        budget.Budget // the run stops when it is spent
	spare       int           // steps for values, which are unknown when they are used up
	depth       int
	loops       int32 // how many have been seen
	visited     int   // how many directories have been walked one by one
	walkedPaths int   // and how many paths were in them
}

type binding struct {
	name  string
	value value
	set   bool
	outer bool // the variable is not the running function's own
}

// run follows a piece of code, and returns the value of its last statement.
func (p *process) run(code *effect.Source) (last value) {
	tokens, inert, ok := tokenize(p.Language, code.Text)
	p.work.Spend(len(tokens))
	if !ok {
		p.work.Exhaust()
		return value{}
	}
	code.Inert = append(code.Inert, inert...)
	first := len(p.defined)
	p.within(cursor{code, tokens, 0, len(tokens)}, func() {
		p.hoist()
		last = p.statements()
	})
	for i := first; i < len(p.defined); i++ {
		if f := p.defined[i]; !f.called {
			was := p.inUncalled
			p.inUncalled = true
			p.apply(f, nil)
			p.inUncalled = was
		}
	}
	return last
}

// affords spends n spare steps on following a value, unless too few are left.
// Small values are always followed, which costs no more than reading the code.
func (p *process) affords(n int) bool {
	const small = 4
	if n <= small {
		return true
	}
	if n > p.spare {
		return false
	}
	p.spare -= n
	return true
}

// fits reports whether the run goes on, which it does not past too long a list.
func (p *process) fits(items []value) bool {
	const longest = 100_000
	if len(items) > longest {
		p.work.Exhaust()
	}
	return p.work.Err() == nil
}

// enter starts a level of nesting, which leave ends, unless the run is over.
func (p *process) enter() bool {
	const perBracket = 4 // levels that one bracket may take
	p.work.Spend(1)
	if p.depth > perBracket*maxDepth {
		p.work.Exhaust()
	}
	if p.work.Err() != nil {
		return false
	}
	p.depth++
	return true
}

func (p *process) leave() { p.depth-- }

// within calls read with the cursor at c.
func (p *process) within(c cursor, read func()) {
	if p.enter() {
		outer := p.cursor
		p.cursor = c
		read()
		p.cursor = outer
		p.leave()
	}
}

// seek returns the index of the first of stops in the current statement, outside
// brackets, or else that of the statement's end.
func (p *process) seek(from int, stops ...string) int {
	i := from
	for ; i < p.end && p.work.Err() == nil; i = p.after(i) {
		p.work.Spend(1 + len(stops)/2)
		text, kind := p.textAt(i), p.kindAt(i)
		if kind == newlineToken || kind == blockToken && p.indents || text == ";" || text != "" && slices.Contains(stops, text) {
			break
		}
	}
	return min(i, p.end)
}

// get returns what a variable holds now.
func (p *process) get(name string) (value, bool) {
	v, ok := p.vars[name]
	return v.now(), ok
}

func (p *process) set(name string, v value) {
	old, set := p.vars[name]
	p.replaced = append(p.replaced, binding{name: name, value: old, set: set})
	v.key = ""
	p.vars[name] = v.held()
}

// restore undoes all assignments but the first n.
func (p *process) restore(n int) {
	for len(p.replaced) > n {
		old := p.replaced[len(p.replaced)-1]
		p.replaced = p.replaced[:len(p.replaced)-1]
		if old.set {
			p.vars[old.name] = old.value
		} else {
			delete(p.vars, old.name)
		}
	}
}

// markOuter notes that all assignments but the first n are to variables outside the running function.
func (p *process) markOuter(n int) {
	for i := n; i < len(p.replaced); i++ {
		p.replaced[i].outer = true
	}
}

// leaveFunction is restore, except that an outer variable may keep what it was given.
func (p *process) leaveFunction(f *function, n int) {
	var kept []binding
	seen := make(map[string]bool)
	for _, old := range p.replaced[n:] {
		// Ruby's def, unlike its blocks, sees only those outer variables that have a sigil.
		isHidden := f.named && p.callBlocks && strings.IndexAny(old.name, p.sigils) != 0
		if old.outer && !seen[old.name] && !isHidden {
			kept = append(kept, binding{name: old.name, value: p.merged(old)})
		}
		seen[old.name] = true
	}
	p.restore(n)
	for _, b := range kept {
		p.set(b.name, b.value)
	}
	p.markOuter(n)
}

// merged returns what a variable may hold after an assignment that may not have run.
func (p *process) merged(old binding) value {
	now, _ := p.get(old.name)
	isSame := inStep(now, old.value) && slices.Equal(now.texts, old.value.texts) || now.latest != nil && now.latest == old.value.latest
	if !old.set || isSame {
		return now
	}
	return p.either(now, old.value).held()
}
