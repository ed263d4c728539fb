package makefile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/paths"
)

// maxPatternUses is how many targets one pattern rule is followed for. A build
// makes thousands of object files in the same way.
const maxPatternUses = 20

func (m *makefile) makeGoals() {
	goals := m.goals
	if len(goals) == 0 {
		goals = []effect.Word{{Text: cmp.Or(strings.TrimSpace(m.expand(m.values[".DEFAULT_GOAL"].Text)), m.goal)}}
	}
	for _, goal := range goals {
		name := strings.TrimPrefix(goal.Text, "./")
		if m.pass == 0 && m.rules[name] == nil && m.patternFor(name, 0) == nil {
			recipe.Unfollowed(m.Call, "no rule for "+cmp.Or(name, "a default goal")+" was found")
		}
		m.make(name, goal.Place)
	}
}

// make brings a target up to date, and reports whether that changes it. named is
// where the call names the target, if it does.
func (m *makefile) make(target string, named effect.Place) bool {
	remade, seen := m.remade[target]
	if seen || m.depth > maxDepth || !m.spend(1+len(m.patterns)/64) || slices.Contains(m.Texts("--old-file"), target) {
		return remade
	}
	if program.HasHole(target) {
		return true
	}
	m.remade[target] = false
	r := m.ruleToMake(target, named)
	if r == nil {
		return false
	}
	m.depth++
	m.withAssignments(r.assignments, func() {
		for _, name := range r.prerequisites {
			remade = m.make(strings.TrimPrefix(name, "./"), effect.Place{}) || remade
		}
		for _, name := range r.orderOnly {
			m.make(strings.TrimPrefix(name, "./"), effect.Place{})
		}
		remade = remade || r.always || m.Has("-B") || m.isStale(r)
		if remade {
			m.runRecipe(r, named)
		}
	})
	m.depth--
	m.remade[target] = remade
	return remade
}

// ruleToMake puts together what the explicit and pattern rules say of a target. It is nil if there is none.
func (m *makefile) ruleToMake(target string, named effect.Place) *rule {
	r := rule{target: target}
	explicit := m.rules[target]
	if explicit != nil {
		r = *explicit
	}
	for _, p := range m.patterns {
		if _, ok := matchPattern(p.target, target); ok && p.assignments != nil {
			r.assignments = slices.Concat(p.assignments, r.assignments)
		}
	}
	if r.recipe != nil || r.always {
		return &r
	}
	if p := m.patternFor(target, 0); p != nil {
		p.uses++
		if p.uses <= maxPatternUses || named.Source != nil {
			r.recipe = p.recipe
		}
		var prerequisites []string
		r.stem, prerequisites, _ = p.instance(target)
		r.prerequisites, r.orderOnly = append(prerequisites, r.prerequisites...), append(withStem(p.orderOnly, r.stem), r.orderOnly...)
		return &r
	}
	if fallback := m.rules[".DEFAULT"]; explicit == nil && fallback != nil {
		r.recipe = fallback.recipe
	} else if explicit == nil {
		return nil
	}
	return &r
}

// patternFor returns the pattern rule with the shortest stem whose prerequisites are there or can be made.
func (m *makefile) patternFor(target string, chain int) (best *rule) {
	const longestChain = 2
	isMissing := func(name string) bool {
		return m.rules[name] == nil && m.Kind(name) == paths.Missing && (chain == longestChain || m.patternFor(name, chain+1) == nil)
	}
	if !m.spend(len(m.patterns) / 64) {
		return nil
	}
	shortest := len(target) + 1
	for _, p := range m.patterns {
		if p.recipe == nil || chain > 0 && p.target == "%" || !m.spend(1) {
			continue
		}
		if stem, prerequisites, ok := p.instance(target); ok && len(stem) < shortest && !slices.ContainsFunc(prerequisites, isMissing) {
			best, shortest = p, len(stem)
		}
	}
	return best
}

// instance applies a pattern rule to a target. A pattern with no slash matches in any directory.
func (r *rule) instance(target string) (stem string, prerequisites []string, ok bool) {
	dir, name := "", target
	if !strings.Contains(r.target, "/") {
		dir, name = path.Split(target)
	}
	stem, ok = matchPattern(r.target, name)
	if !ok || stem == "" {
		return "", nil, false
	}
	prerequisites = withStem(r.prerequisites, stem)
	for i, pattern := range r.prerequisites {
		if strings.Contains(pattern, "%") {
			prerequisites[i] = dir + prerequisites[i]
		}
	}
	return dir + stem, prerequisites, true
}

// isStale reports whether the target may be missing, or older than a prerequisite.
func (m *makefile) isStale(r *rule) bool {
	if m.Kind(r.target)&paths.Missing != 0 {
		return true
	}
	target, ok := files.Info(m.Call, r.target)
	if !ok { // the call has just made it
		return false
	}
	for _, pattern := range r.prerequisites {
		for _, name := range m.matches(pattern) {
			info, ok := files.Info(m.Call, name)
			if !ok || info.ModTime().After(target.ModTime()) || slices.Contains(m.Texts("--what-if"), name) {
				return true
			}
		}
	}
	return false
}

// withAssignments runs f with a target's own variables set.
func (m *makefile) withAssignments(assignments []line, f func()) {
	if len(assignments) == 0 || !m.spend(len(m.values)/8) {
		f()
		return
	}
	values, exported := m.values, m.exported
	m.values = maps.Clone(values)
	for _, l := range assignments {
		m.line = l.at
		m.assign(l, false)
	}
	f()
	m.values, m.exported = values, slices.Clip(exported)
}

// automatic returns the variables such as $@ that a recipe has.
func (r *rule) automatic(named effect.Place) map[string]variable {
	all := strings.Join(r.prerequisites, " ")
	first, _ := firstWord(all)
	values := make(map[string]variable)
	var from []effect.Place
	if named.Source != nil && r.stem != "" { // the call has chosen the name, and not the makefile
		from = []effect.Place{named}
	}
	for name, text := range map[string]string{"@": r.target, "*": r.stem, "<": first, "^": all, "+": all, "?": all, "|": strings.Join(r.orderOnly, " ")} {
		values[name] = plain(text, from...)
		values[name+"D"] = plain(eachWord(text, path.Dir), from...)
		values[name+"F"] = plain(eachWord(text, path.Base), from...)
	}
	return values
}

func (m *makefile) runRecipe(r *rule, named effect.Place) {
	if len(r.recipe) == 0 || !m.spend(20+len(r.prerequisites)) {
		return
	}
	recipeLines := r.recipe
	if m.rules[".ONESHELL"] != nil {
		recipeLines = []line{joinLines(recipeLines)}
	}
	m.with(r.automatic(named), func() {
		for _, l := range recipeLines {
			m.runLine(r.target, l)
		}
	})
}

func joinLines(all []line) line {
	joined, texts := all[0], []string{all[0].text}
	for _, l := range all[1:] {
		texts = append(texts, strings.TrimLeft(l.text, recipePrefixes))
		if l.at.Source == joined.at.Source {
			joined.at.End = max(joined.at.End, l.at.End)
		}
	}
	joined.text = strings.Join(texts, "\n")
	return joined
}

// recipePrefixes may start a line of a recipe, and are no part of its code.
const recipePrefixes = "@+- \t"

func (m *makefile) runLine(target string, l line) {
	m.line = l.at
	text, inputs := m.inputs.Collect(func() string {
		code := m.expandWith(strings.ReplaceAll(l.text, "\\\n\t", "\\\n"), m.doubtInTest)
		return m.inputs.Use(recipe.Value{Text: code, From: l.from})
	})
	commands := []string{text}
	if m.rules[".ONESHELL"] == nil { // a variable may hold several lines
		commands = nil
		for _, part := range lines(&effect.Source{Text: text}) {
			commands = append(commands, part.text)
		}
	}
	linePrefixes, _ := scan.While(text, recipePrefixes)
	startsMake := strings.Contains(l.text, "$(MAKE)") || strings.Contains(l.text, "${MAKE}")
	for _, command := range commands {
		prefixes, code := scan.While(command, recipePrefixes)
		// -n still runs a line that starts another make, or is marked with "+".
		forced := startsMake || strings.Contains(prefixes+linePrefixes, "+")
		key := ranLine{l.at, code}
		if m.Is(effect.DryRun) && !forced || m.pass > 0 && m.ran[key] || !m.mayRun(code) {
			continue
		}
		m.ran[key] = true
		script := &recipe.Script{File: l.at.Source, Name: target, Span: l.at.Span, Code: code, Inputs: slices.Clip(inputs)}
		if shell := m.value("SHELL"); effect.IsKnown(shell) {
			script.Interpreter = recipe.Interpreter(shell)
		}
		m.export(script)
		script.Run(m.Call)
	}
}

// doubtInTest makes a variable unknown if a test of the shell's is about to turn on the environment's value for it.
func (m *makefile) doubtInTest(soFar, name string) {
	const longestTest = 256
	soFar = soFar[max(0, len(soFar)-longestTest):]
	for word := range strings.FieldsSeq(strings.TrimLeft(soFar[strings.LastIndexAny(soFar, ";&|")+1:], recipePrefixes)) {
		switch word {
		case "if", "elif", "then", "else", "while", "!", `\`:
			continue
		case "[", "[[", "test", "case":
			if _, isSet := m.Getenv(name); !isSet {
				m.doubt([]string{name})
			}
		}
		return
	}
}

// mayRun reports whether code is worth following. Text that does not parse is no fault of the
// makefile's if it has unknown parts, or comes from a branch that may be meant for another system.
func (m *makefile) mayRun(code string) bool {
	if m.pass == 0 && effect.IsKnown(code) || m.Parses(code) {
		return true
	}
	recipe.Unfollowed(m.Call, "a line of a recipe could not be worked out")
	return false
}
