package makefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/ascii"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// variables are those of one pass.
type variables struct {
	values      map[string]variable
	exported    []string
	exportsAll  bool
	incomplete  bool // an included file was not read, so it may define any variable
	hasSettings bool // it includes a settings file, which is not opened

	// The guard's environment may not be make's. What a variable holds there, or
	// that it is not set, is assumed until a test shows that it matters.
	assumed  []string // the variables looked up there since the latest test began
	tested   []string // all of those that a test has turned on
	doubted  map[string]bool
	visiting map[string]bool
}

type variable struct {
	recipe.Value
	recursive bool // Text is expanded on each use
	fixed     bool // by the command line or override, against later assignments
	isDefault bool // set by ?=, so the environment may have another value
}

func (m *makefile) predefine() {
	m.values, m.doubted, m.visiting = map[string]variable{}, map[string]bool{}, map[string]bool{}
	for _, w := range m.overrides {
		m.assign(line{text: w.Text, at: w.Place}, true)
	}
	// A make that this one starts inherits its overrides and -n.
	self := recipe.Quoted(m.overrides)
	self.Text = strings.TrimSpace("make " + self.Text)
	if m.Is(effect.DryRun) {
		self.Text += " -n"
	}
	goals := plain(program.Join(m.goals).Text, recipe.Quoted(m.goals).From...)
	m.values["MAKE"], m.values["MAKECMDGOALS"] = variable{Value: self}, goals
	m.values["CURDIR"] = plain(m.Dir)
}

// plain returns a variable that holds the text, which comes from the places.
func plain(text string, from ...effect.Place) variable {
	return variable{Value: recipe.Value{Text: text, From: from}}
}

// builtIn returns the value that a variable has in make itself.
func builtIn(name string) (string, bool) {
	switch name {
	case "RM":
		return "rm -f", true
	case "CC", "AR", "AS", "LD", "LEX", "YACC":
		return strings.ToLower(name), true
	case "CXX":
		return "g++", true
	case "CPP":
		return "cc -E", true
	case "SHELL":
		return "/bin/sh", true
	case "MAKELEVEL":
		return "0", true
	case "OS", "MAKEFLAGS", "COMSPEC", "ComSpec": // the first and last two are set only on Windows
		return "", true
	}
	return "", false
}

// lookUp returns a variable, not yet expanded.
func (m *makefile) lookUp(name string) variable {
	v, defined := m.values[name]
	switch {
	case m.doubted[name] && (!defined || v.isDefault), program.HasHole(name):
		return plain(recipe.Unknown(m.Call, "$("+name+")"))
	case defined:
		if v.isDefault {
			m.assumed = append(m.assumed, name)
		}
		return v
	}
	text, isBuiltIn := builtIn(name)
	if name != "SHELL" {
		if value, ok := recipe.Getenv(m.Call, name); ok {
			if !m.Exports(name) {
				m.assumed = append(m.assumed, name)
			}
			return variable{Value: value}
		}
	}
	switch {
	case isBuiltIn, strings.Trim(name, "0123456789") == "":
	case m.hasSettings && secret.IsName(name):
		// The shell's variable of that name stands in, so that a recipe which prints it is seen to.
		text = "${" + name + "}" + recipe.Unknown(m.Call, "$("+name+")")
	case m.incomplete:
		text = recipe.Unknown(m.Call, "$("+name+")")
	default:
		m.assumed = append(m.assumed, name)
	}
	return plain(text)
}

// assuming runs a test, and returns the variables that it took from the environment.
func (m *makefile) assuming(test func()) []string {
	outer := m.assumed
	m.assumed = nil
	test()
	assumed := m.assumed
	outer = append(outer, assumed...)
	m.assumed, m.tested = outer, append(m.tested, assumed...)
	return assumed
}

// doubt makes the variables unknown from here on, as far as the environment gives them their values.
func (m *makefile) doubt(names []string) {
	for _, name := range names {
		m.doubted[name] = m.doubted[name] || m.values[name].Text == ""
	}
}

// value returns the expansion of a variable.
func (m *makefile) value(name string) string {
	v := m.lookUp(name)
	if v.recursive && strings.Contains(v.Text, "$") {
		if m.visiting[name] {
			return effect.Unknown
		}
		m.visiting[name] = true
		v.Text = m.expand(v.Text)
		m.visiting[name] = false
	}
	if !m.spend(len(v.From)) {
		return effect.Unknown
	}
	return m.inputs.Use(v.Value)
}

// assign reads a line such as "export NAME += text".
func (m *makefile) assign(l line, fixed bool) {
	text := withoutModifiers(l.text)
	modifiers := l.text[:len(l.text)-len(text)]
	i := indexOutside(text, "=")
	if i < 0 {
		return
	}
	name := strings.TrimRight(text[:i], ":+?!")
	operator, text := text[len(name):i], strings.TrimLeft(text[i+1:], " \t")
	name = strings.TrimSpace(m.expand(name))
	if fixed || strings.Contains(modifiers, "export") || m.Exports(name) {
		m.exported = append(m.exported, name)
	}
	fixed = fixed || strings.Contains(modifiers, "override")

	old, defined := m.values[name]
	if old.fixed && strings.TrimSpace(modifiers) == "override" { // the command line's variable, which was exported, is gone
		m.exported = slices.DeleteFunc(slices.Clone(m.exported), func(exported string) bool { return exported == name })
	}
	if old.fixed && !fixed || m.Has("-e") && m.Exports(name) {
		return
	}
	if operator == "?" {
		_, inEnvironment := m.Getenv(name)
		if _, isBuiltIn := builtIn(name); defined || inEnvironment || isBuiltIn && name != "OS" {
			return
		}
	}
	if operator == "+" && !defined {
		old = m.lookUp(name)
		old.recursive = true
	}
	v := variable{fixed: fixed, isDefault: operator == "?", recursive: operator == "" || operator == "?" || operator == "+" && old.recursive}
	v.Value = m.inputs.Define(l.at, func() string {
		m.inputs.Use(recipe.Value{Text: text, From: l.from})
		switch {
		case operator == "!":
			return m.shell(text)
		case !v.recursive:
			text = m.expand(text)
		}
		if operator == "+" && m.spend(len(old.From)+len(old.Text)/64) {
			return strings.TrimLeft(m.inputs.Use(old.Value)+" "+text, " ")
		}
		return text
	})
	m.values[name] = v
}

// with runs f with the variables set, and then gives them back their values.
func (m *makefile) with(values map[string]variable, f func()) {
	saved := make(map[string]variable, len(values))
	for name, v := range values {
		if old, ok := m.values[name]; ok {
			saved[name] = old
		}
		m.values[name] = v
	}
	f()
	for name := range values {
		delete(m.values, name)
	}
	maps.Copy(m.values, saved)
}

// export gives a script the variables that make puts in its environment.
func (m *makefile) export(s *recipe.Script) {
	names := m.exported
	if m.exportsAll || m.rules[".EXPORT_ALL_VARIABLES"] != nil {
		for after := range strings.SplitSeq(s.Code, "$") {
			after = strings.TrimPrefix(after, "{")
			names = append(slices.Clip(names), after[:ascii.WordLength(after)])
		}
	}
	for _, name := range names {
		if _, ok := m.values[name]; ok && name != "" && !m.visiting[name] && m.spend(1) {
			s.Export(name, m.inputs.Define(m.line, func() string { return m.value(name) }))
		}
	}
}
