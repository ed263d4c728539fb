package makefile

import (
	"path"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// expand replaces each reference in the text.
func (m *makefile) expand(text string) string { return m.expandWith(text, nil) }

// expandWith is expand that first shows before, if that is not nil, each reference and the text so far.
func (m *makefile) expandWith(text string, before func(soFar, reference string)) string {
	if !strings.Contains(text, "$") {
		return text
	}
	m.depth++
	defer func() { m.depth-- }()
	var out strings.Builder
	for {
		plain, rest, _ := strings.Cut(text, "$")
		out.WriteString(plain)
		if rest == "" {
			return out.String()
		}
		reference := rest[:referenceLength(rest)]
		text = rest[len(reference):]
		if reference == "$" {
			out.WriteByte('$')
			continue
		}
		if m.depth > maxDepth || out.Len() > program.MaxText || !m.spend(1+len(reference)/64) {
			return effect.Unknown
		}
		if reference[0] == '(' || reference[0] == '{' {
			reference = reference[1:max(1, len(reference)-1)]
		}
		if before != nil {
			before(out.String(), reference)
		}
		value := m.inputs.Transform(func() string { return m.reference(reference) })
		if !m.spend(len(value)/64 + len(m.inputs)/64) {
			return effect.Unknown
		}
		out.WriteString(value)
	}
}

// reference returns the value of what is between the brackets of $(…).
func (m *makefile) reference(text string) string {
	if name, args := firstWord(text); args != "" && indexOutside(name, ":") < 0 && !strings.Contains(name, "$") {
		return m.function(name, args)
	}
	colon := indexOutside(text, ":")
	if colon < 0 || !strings.Contains(text[colon:], "=") {
		return m.value(m.expand(text))
	}
	from, to, _ := strings.Cut(m.expand(text[colon+1:]), "=")
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return substitute(from, to, m.value(m.expand(text[:colon])))
}

// function calls one of make's functions. These expand their own arguments.
func (m *makefile) function(name, text string) string {
	switch name {
	case "shell":
		return m.shell(text)
	case "if":
		return m.choose(append(splitArguments(text, 3), "", ""))
	case "or", "and":
		var value string
		for _, arg := range splitArguments(text, len(text)) {
			value = strings.TrimSpace(m.expand(arg))
			if (value != "") == (name == "or") {
				break
			}
		}
		return value
	case "foreach":
		args := append(splitArguments(text, 3), "", "")
		variable := strings.TrimSpace(m.expand(args[0]))
		return eachWord(m.expand(args[1]), func(word string) string { return m.expandFor(args[2], map[string]string{variable: word}) })
	case "call":
		return m.call(splitArguments(text, len(text)))
	case "eval":
		m.eval(text)
		return ""
	case "error": // make stops here, so if it goes on, the environment is not as assumed
		m.doubt(m.tested)
		m.tested = nil
		return ""
	case "info", "warning":
		m.expand(text)
		return ""
	}
	args := splitArguments(text, argumentCount(name))
	for i := range args {
		args[i] = m.expand(args[i])
	}
	if value, ok := m.pathFunction(name, args[0]); ok {
		return value
	}
	if value, ok := textFunction(name, append(args, "", "")); ok {
		return value
	}
	return recipe.Unknown(m.Call, "$("+name+" …)")
}

// choose is $(if …).
func (m *makefile) choose(args []string) string {
	var test string
	m.assuming(func() { test = strings.TrimSpace(m.expand(args[0])) })
	switch {
	case test == "":
		return m.expand(args[2])
	case strings.TrimFunc(test, effect.IsHole) != "":
		return m.expand(args[1])
	}
	return recipe.Either(m.expand(args[1]), m.expand(args[2]), recipe.Unknown(m.Call, "$(if …)"))
}

func (m *makefile) call(args []string) string {
	const mostArguments = 9
	if !m.spend(4 * mostArguments) {
		return effect.Unknown
	}
	values := make(map[string]string)
	for i := range max(len(args), mostArguments+1) {
		values[strconv.Itoa(i)] = ""
		if i < len(args) {
			values[strconv.Itoa(i)] = m.expand(args[i])
		}
	}
	v := m.lookUp(strings.TrimSpace(values["0"]))
	v.Text = m.expandFor(v.Text, values)
	return m.inputs.Use(v.Value)
}

// expandFor expands the text with the variables set.
func (m *makefile) expandFor(text string, texts map[string]string) string {
	values := make(map[string]variable, len(texts))
	for name, text := range texts {
		values[name] = plain(text)
	}
	m.with(values, func() { text = m.expand(text) })
	return text
}

func (m *makefile) eval(text string) {
	v := m.inputs.Define(m.line, func() string { return m.expand(text) })
	made := lines(&effect.Source{Text: v.Text})
	for i := range made {
		made[i].at, made[i].from = m.line, v.From
	}
	m.readLines(made)
}

// shell expands and runs code, and returns its output on one line.
func (m *makefile) shell(text string) string {
	code, inputs := m.inputs.Collect(func() string { return m.expand(text) })
	out, ok := m.outputs[code]
	if !ok {
		out = effect.Unknown
		if m.mayRun(code) {
			script := recipe.Script{File: m.line.Source, Name: "$(shell …)", Span: m.line.Span, Code: code, Inputs: inputs}
			out = strings.ReplaceAll(script.Output(m.Call), "\n", " ")
		}
		m.outputs[code] = out
	}
	m.inputs = append(m.inputs, inputs...)
	return out
}

// matches returns the files that a name with wildcards stands for, or else the name.
func (m *makefile) matches(name string) []string {
	name = pathname.ExpandHome(name, m.Home)
	if !strings.ContainsAny(name, "*?[") {
		return []string{name}
	}
	files := m.Glob(strings.ReplaceAll(name, "**", "*"), false)
	m.spend(len(files))
	return files
}

// pathFunction calls a function that looks at the disk.
func (m *makefile) pathFunction(name, words string) (string, bool) {
	ifThere := func(file string) string {
		if m.Kind(file) == paths.Missing {
			return ""
		}
		return file
	}
	switch name {
	case "wildcard":
		return eachWord(words, func(pattern string) string { return eachWord(strings.Join(m.matches(pattern), " "), ifThere) }), true
	case "abspath":
		return eachWord(words, func(file string) string { return path.Clean(m.Path(file)) }), true
	case "realpath":
		return eachWord(words, func(file string) string { return ifThere(m.Realpath(file)) }), true
	}
	return "", false
}
