package inline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// A testedItem is a loop's item, or that of a listing, with the result of a test
// for each name that it may be. Code that tests such names acts on only some of them.
type testedItem struct {
	vars    map[string]value // the item, and those that are made from it
	results []truth.Value
}

// testItems works out a test for each item that it mentions. The test
// of an if selects among the items; that of an operator need not.
func (p *process) testItems(test cursor, selects bool) (tested []testedItem) {
	const mostItems = 4
	if p.testing || p.loops == 0 && !selects || !p.affords(test.end-test.pos) {
		return nil
	}
	for i := test.pos; i < test.end; i++ {
		name := test.textAt(i)
		v := p.vars[name]
		if selects {
			v.noteTested()
		}
		isItem := (v.listed || v.loop != 0) && v.isText() && len(v.texts) > 0
		if isItem && len(tested) < mostItems && !slices.ContainsFunc(tested, func(s testedItem) bool { return s.vars[name].isText() }) {
			tested = append(tested, p.testItem(test, name, v))
		}
	}
	return tested
}

// noteTested notes that the variables which pass a test are no longer all of the environment.
func (v value) noteTested() {
	if v.from != nil && v.from.variable && v.from.name == "" && v.name != environ {
		v.from.variable = false
	}
}

func (p *process) testItem(test cursor, name string, item value) testedItem {
	s := testedItem{vars: map[string]value{name: item}}
	if p.affords(len(p.vars)) {
		for other, v := range p.vars {
			if v.isText() && inStep(v, item) {
				s.vars[other] = v
			}
		}
	}
	const stepsPerVariable = 16
	if !p.affords(len(s.vars) * (stepsPerVariable + len(item.texts))) {
		s.vars = map[string]value{name: item}
	}
	p.testing = true
	s.results = nameTest{p, slices.Collect(maps.Keys(s.vars)), len(item.texts)}.results(test)
	p.testing = false
	return s
}

// passing returns the names in v for which the test may hold, or may fail. In a
// listing, one partly known name stands for those of which that cannot be told.
func (s testedItem) passing(v value, holds bool) value {
	kept, doubtful := []string{}, []string(nil)
	for i, name := range v.texts {
		switch o := s.results[i]; {
		case o == unsure && v.listed:
			doubtful = append(doubtful, name)
		case o == unsure, o == truth.Maybe, o == truth.Of(holds):
			kept = append(kept, name)
		}
	}
	if doubtful != nil {
		kept = append(kept, commonDir(doubtful)+effect.Unknown)
	}
	v.texts = kept
	return v
}

// narrow leaves in the variables only the names for which the test may hold, or may fail.
func (p *process) narrow(tested []testedItem, holds bool) {
	for _, s := range tested {
		loop := p.newLoop()
		for name, v := range s.vars {
			v.loop = loop
			p.set(name, s.passing(v, holds))
		}
	}
}

// widen undoes narrow.
func (p *process) widen(tested []testedItem) {
	for _, s := range tested {
		for name, v := range s.vars {
			p.set(name, v)
		}
	}
}

// testOperand works out the test from token start to the operator at the cursor, and moves past that.
func (p *process) testOperand(start int) []testedItem {
	tested := p.testItems(p.slice(start, p.pos), false)
	for _, s := range tested {
		for i, result := range s.results {
			if result == unsure {
				s.results[i] = truth.Maybe
			}
		}
	}
	p.pos++
	return tested
}

// where calls read with the variables narrowed.
func (p *process) where(tested []testedItem, holds bool, read func() value) value {
	p.narrow(tested, holds)
	defer p.widen(tested)
	return read()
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
