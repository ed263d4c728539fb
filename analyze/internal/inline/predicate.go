package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// function works out a test that is a call of one of the code's own functions, or of Python's any.
func (t nameTest) function(name string, args cursor) []truth.Value {
	if f := cmp.Or(t.vars[name].code, t.functions[name]); f != nil {
		return t.returned(f, t.items(args).items)
	}
	test, loop, clause := args.cut("for")
	target, _, list := clause.cut("in")
	if name != "any" || loop == "" {
		return t.all(unsure)
	}
	return t.anyOf(list, &function{params: target, body: test})
}

// some works out JavaScript's list.some(f).
func (t nameTest) some(list, args cursor) []truth.Value {
	if f := t.evaluate(args); f.kind == codeKind {
		return t.anyOf(list, f.code)
	}
	return t.all(unsure)
}

// anyOf works out whether f holds for an item of a known list, or for a part of each path.
func (t nameTest) anyOf(list cursor, f *function) []truth.Value {
	v := t.evaluate(list)
	if list.textAt(list.end-1) == "parts" {
		v = t.parts(t.evaluate(list.slice(list.pos, list.end-2)))
	}
	if v.kind != listKind || v.listed {
		return t.all(unsure)
	}
	results := t.all(truth.No)
	for _, item := range keysOf(v).items {
		for i, result := range t.returned(f, []value{item}) {
			results[i] = max(results[i], result)
		}
	}
	return results
}

// parts returns the first component of each path, then the second, and so on. A short path repeats its last.
func (t nameTest) parts(paths value) value {
	var columns []value
	for more := true; more; {
		if !paths.isText() || !t.affords(len(paths.texts)) {
			return value{}
		}
		more = false
		columns = append(columns, asText(t.each(paths, func(s string) string {
			parts := strings.Split(s, "/")
			more = more || len(parts) > len(columns)+1
			return parts[min(len(columns), len(parts)-1)]
		})))
	}
	return listValue(columns...)
}

// returned works out the test that f returns, if it has one result, at its end.
func (t nameTest) returned(f *function, args []value) []truth.Value {
	if f.running > 0 || !t.affords(f.body.end-f.body.pos) {
		return t.all(unsure)
	}
	f.running++
	outer, result := len(t.replaced), t.result
	defer func() {
		t.restore(outer)
		f.running, t.result = 0, result
	}()
	before, word, test := f.body.cut("return")
	if word == "" {
		before, test = test, before
	}
	test.skipLineEnds()
	for test.end > test.pos && (test.kindAt(test.end-1) == newlineToken || test.textAt(test.end-1) == ";") {
		test.end--
	}
	otherwise := unsure
	if asksDisk(f.body) {
		otherwise = truth.Maybe
	}
	if before.mentions("return") || test.mentions("return", ";") {
		return t.all(otherwise)
	}
	t.within(f.params, func() { t.bindParams(args) })
	t.statementsIn(before)
	t.variables = slices.Clone(t.variables)
	for _, b := range t.replaced[outer:] {
		if v := t.vars[b.name]; v.isText() && len(v.texts) == t.count && (v.listed || v.loop != 0) {
			t.variables = append(t.variables, b.name)
		}
	}
	if !test.mentions(t.variables...) {
		return t.all(otherwise)
	}
	return t.results(test)
}
