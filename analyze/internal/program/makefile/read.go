package makefile

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/textfile"
	"github.com/bulkhead/bulkhead/paths"
)

// A makefile is what one pass has read.
type makefile struct {
	*invocation
	variables
	pass int

	rules    map[string]*rule
	patterns []*rule
	goal     string          // the default one
	remade   map[string]bool // for each target that has been looked at

	line    effect.Place // what is being read or run
	current []*rule      // those that a recipe line would belong to
	branch  []conditional
	depth   int // of includes, evals, references and prerequisites
}

// A rule is all that the makefile says of one target, or one pattern rule.
type rule struct {
	target        string
	prerequisites []string
	orderOnly     []string
	stem          string
	recipe        []line
	assignments   []line // that hold while the target is made
	always        bool   // phony, or a double-colon rule with no prerequisite

	replaceable bool // the recipe is an earlier rule's
	uses        int  // of a pattern rule
}

// A line is a logical line: it has its continuations.
type line struct {
	text string
	at   effect.Place
	from []effect.Place // the definitions that it was made from, if $(eval …) made it
}

const maxDepth = 100

func newMakefile(run *invocation, pass int) *makefile {
	m := &makefile{invocation: run, pass: pass, rules: map[string]*rule{}, remade: map[string]bool{}}
	m.predefine()
	return m
}

// lines splits a source into logical lines.
func lines(source *effect.Source) (all []line) {
	start := len(source.Text) - len(strings.TrimPrefix(source.Text, textfile.BOM))
	end := start
	for physical := range strings.Lines(source.Text[start:]) {
		end += len(physical)
		content := strings.TrimRight(physical, "\r\n")
		if backslashes := len(content) - len(strings.TrimRight(content, `\`)); backslashes%2 == 0 || end == len(source.Text) {
			text := strings.TrimSuffix(strings.ReplaceAll(source.Text[start:end], "\r\n", "\n"), "\n")
			all = append(all, line{text: text, at: effect.Place{Source: source, Span: effect.Span{Start: start, End: end}}})
			start = end
		}
	}
	return all
}

func (m *makefile) read(source *effect.Source) {
	if source.File != "" {
		list := m.values["MAKEFILE_LIST"].Text + " " + strings.TrimPrefix(source.File, m.Dir+"/")
		m.values["MAKEFILE_LIST"] = plain(strings.TrimSpace(list))
	}
	m.readLines(lines(source))
}

func (m *makefile) readLines(all []line) {
	outer, branch, current := m.line, m.branch, m.current
	m.branch, m.current = nil, nil
	m.depth++
	for len(all) > 0 && m.depth < maxDepth && m.spend(1+len(all[0].text)/64) {
		l := all[0]
		all, m.line = all[1:], l.at
		if code, ok := strings.CutPrefix(l.text, cmp.Or(m.values[".RECIPEPREFIX"].Text, "\t")); ok && m.current != nil {
			m.addRecipe(line{code, l.at, l.from})
			continue
		}
		l.text = strings.TrimLeft(joinContinued(l.text), " \t")
		text := withoutComment(l.text)
		keyword, rest := firstWord(withoutModifiers(text))
		switch {
		case text == "", m.conditional(strings.TrimSpace(text)):
		case keyword == "define":
			all = m.define(l, strings.TrimSpace(rest), all)
		case m.isSkipping():
		default:
			m.inputs.Collect(func() string {
				m.statement(l, text)
				return ""
			})
		}
	}
	m.depth--
	m.line, m.branch, m.current = outer, branch, current
}

// statement reads an assignment, a directive or a rule. text is the line without its comment.
func (m *makefile) statement(l line, text string) {
	m.current = nil
	keyword, rest := firstWord(text)
	switch {
	case isAssignment(text):
		m.assign(line{text, l.at, l.from}, false)
	case program.HasField("include -include sinclude", keyword):
		for name := range strings.FieldsSeq(m.expand(rest)) {
			m.include(name, keyword != "include")
		}
	case keyword == "export":
		m.exportsAll = m.exportsAll || rest == ""
		for name := range strings.FieldsSeq(m.expand(rest)) {
			m.exported = append(m.exported, name)
			if _, defined := m.values[name]; !defined { // which it now is, if only as empty
				m.values[name] = variable{Value: m.lookUp(name).Value, isDefault: !m.Exports(name)}
			}
		}
	case keyword == "undefine":
		delete(m.values, strings.TrimSpace(m.expand(rest)))
	case keyword == "unexport", keyword == "vpath":
	default:
		m.rule(l, text)
	}
}

func (m *makefile) include(name string, optional bool) {
	if strings.HasSuffix(name, ".d") { // a compiler's list of headers
		return
	}
	for _, file := range m.matches(name) {
		for _, dir := range m.Texts("--include-dir") {
			if m.Kind(file) == paths.Missing {
				file = dir + "/" + name
			}
		}
		if optional && m.Kind(file) == paths.Missing {
			continue
		}
		if source := m.open(m.Path(file)); source != nil {
			m.read(source)
		} else {
			m.incomplete = true
			m.hasSettings = m.hasSettings || secret.IsDotenv(path.Base(file))
		}
	}
}

// define reads a variable of several lines, and returns the lines after it.
func (m *makefile) define(head line, name string, rest []line) []line {
	var body []string
	for depth := 1; len(rest) > 0; {
		l := rest[0]
		rest, head.at.End = rest[1:], max(head.at.End, l.at.End)
		switch keyword, _ := firstWord(strings.TrimSpace(l.text)); keyword {
		case "define":
			depth++
		case "endef":
			depth--
		}
		if depth == 0 {
			break
		}
		body = append(body, l.text)
	}
	if !m.isSkipping() {
		if !strings.HasSuffix(name, "=") {
			name += "="
		}
		m.assign(line{name + strings.Join(body, "\n"), head.at, head.from}, false)
	}
	return rest
}

func (m *makefile) rule(l line, text string) {
	colon := indexOutside(text, ":")
	if colon < 0 {
		m.expand(text) // for what $(eval …) and $(shell …) do
		return
	}
	targets := strings.Fields(m.expand(strings.TrimSuffix(text[:colon], "&")))
	rest, isDouble := strings.CutPrefix(text[colon+1:], ":")
	rest = strings.TrimSpace(rest)
	if isAssignment(rest) {
		for _, target := range targets {
			r := m.ruleFor(target)
			r.assignments = append(r.assignments, line{rest, l.at, l.from})
		}
		return
	}
	if i := indexOutside(rest, ";"); i >= 0 {
		rest = rest[:i]
		defer m.addRecipe(line{l.text[indexOutside(l.text, ";")+1:], l.at, l.from})
	}
	rest = m.expand(rest)
	pattern, prerequisites, isStatic := strings.Cut(rest, ":")
	if !isStatic {
		prerequisites = rest
	}
	normal, orderOnly, _ := strings.Cut(prerequisites, "|")
	m.current = []*rule{}
	for _, target := range targets {
		if !m.spend(1 + len(prerequisites)/16) {
			break
		}
		r := m.ruleFor(target)
		fill := strings.Fields
		if isStatic {
			r.stem, _ = matchPattern(strings.TrimSpace(pattern), target)
			fill = func(names string) []string { return withStem(strings.Fields(names), r.stem) }
		}
		r.prerequisites, r.orderOnly = append(r.prerequisites, fill(normal)...), append(r.orderOnly, fill(orderOnly)...)
		r.replaceable, r.always = !isDouble, r.always || isDouble && rest == ""
		m.current = append(m.current, r)
		if target == ".PHONY" {
			for _, name := range fill(normal) {
				m.ruleFor(name).always = true
			}
		}
		if m.goal == "" && !strings.Contains(target, "%") && (target[0] != '.' || strings.Contains(target, "/")) {
			m.goal = target
		}
	}
}

// ruleFor returns the rule of a target, made if need be. Each pattern rule stands alone.
func (m *makefile) ruleFor(target string) *rule {
	target = strings.TrimPrefix(target, "./")
	r := m.rules[target]
	switch {
	case strings.Contains(target, "%"):
		r = &rule{target: target}
		m.patterns = append(m.patterns, r)
	case r == nil:
		r = &rule{target: target}
		m.rules[target] = r
	}
	return r
}

func (m *makefile) addRecipe(l line) {
	if m.isSkipping() || !m.spend(len(m.current)) {
		return
	}
	for _, r := range m.current {
		if r.replaceable {
			r.recipe, r.replaceable = nil, false
		}
		r.recipe = append(r.recipe, l)
	}
}
