package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// condition reads what follows if. Code that tests the names from a listing
// acts on only some of them, so their variables are narrowed from here on.
func (p *process) condition(negated bool) {
	start := p.pos
	if p.kind() == parenToken && p.lang != Python && p.lang != Ruby && p.kindAt(p.after(start)) != punctToken {
		p.within(p.inside(), func() { p.statements() })
	} else {
		p.expression()
	}
	next := p.pos
	for p.kindAt(next) == blockToken || p.kindAt(next) == braceToken || p.kindAt(next) == newlineToken {
		next++
	}
	skips := p.textAt(next) == "continue" || p.textAt(next) == "return" || p.textAt(next) == "next"
	p.narrow(p.slice(start, p.pos), negated != skips)
}

// narrow keeps, of each listing that the tokens of test mention, the names that pass it.
func (p *process) narrow(test cursor, negated bool) {
	if !p.affords(test.end - test.pos) {
		return
	}
	simple := true
	for i := test.pos; i < test.end; i++ {
		switch test.textAt(i) {
		case "not", "!":
			negated = !negated
		case "or", "||":
			simple = false
		}
	}
	for i := test.pos; i < test.end; i++ {
		name := test.textAt(i)
		v := p.vars[name]
		if v.from != nil && v.from.variable && v.from.name == "" && v.name != environ {
			// The variables that pass a test are no longer all of the environment.
			v.from.variable = false
		}
		if !v.found || !v.isText() || asksKind(test, i) {
			continue
		}
		if keep := p.nameTest(test, i+1); keep != nil && simple && p.affords(len(v.texts)) {
			v.texts = slices.DeleteFunc(slices.Clone(v.texts), func(s string) bool { return effect.IsKnown(s) && keep(s) == negated })
		} else if len(v.texts) > 0 {
			v.texts, v.found = []string{commonDir(v.texts) + effect.Unknown}, false
		}
		p.vars[name] = v
	}
}

// asksKind reports whether the variable at i is only asked whether it is a file.
func asksKind(test cursor, i int) bool {
	for _, word := range []string{test.textAt(i - 2), test.textAt(i + 2)} {
		switch word {
		case "isfile", "is_file", "isFile", "file?", "exists", "existsSync", "exist?":
			return true
		}
	}
	return test.textAt(i-1) == "f" && test.textAt(i-2) == "-"
}

// nameTest returns the test of a name that the tokens from i spell, such as
// .endswith(".py") or .suffix == ".py"; nil if it is no such test.
func (p *process) nameTest(test cursor, i int) func(string) bool {
	if test.textAt(i) == "." && test.textAt(i+1) == "name" {
		i += 2
	}
	var passes func(name, part string) bool
	switch method, op := test.textAt(i+1), test.textAt(i+2); {
	case test.textAt(i) == "==", test.textAt(i) == "===", test.textAt(i) == "eq":
		passes, i = func(name, part string) bool { return name == part || path.Base(name) == part }, i+1
	case test.textAt(i) != ".":
		return nil
	case method == "endswith", method == "endsWith", method == "end_with?":
		passes, i = strings.HasSuffix, i+2
	case method == "suffix" && (op == "==" || op == "in"):
		passes, i = func(name, part string) bool { return path.Ext(name) == part && path.Base(name) != part }, i+3
	case method == "startswith", method == "startsWith", method == "start_with?":
		passes, i = func(name, part string) bool { return strings.HasPrefix(path.Base(name), part) }, i+2
	default:
		return nil
	}
	var parts []string
	for end := min(test.after(i), test.end); i < end; i++ {
		switch kind := test.kindAt(i); {
		case kind == wordToken, len(parts) > 64:
			return nil
		case rawChars <= kind && kind <= escapedChars:
			parts = append(parts, decode(kind, test.raw(i)))
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return passes(name, part) })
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
