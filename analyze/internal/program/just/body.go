package just

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// runBody runs each line in a shell of its own, or all of a script at once.
func (s *scope) runBody(d *definition, positional []effect.Word) {
	header := s.at
	defer func() { s.at = header }()
	if len(d.body) == 0 {
		return
	}
	indent, first := scan.While(d.body[0].Raw(), " \t")
	interpreter, isScript := d.attributes["script"]
	switch {
	case strings.HasPrefix(first, "#!"):
		interpreter, isScript = first, true
	case isScript:
		interpreter = cmp.Or(interpreter, s.settings["script-interpreter"])
	default:
		interpreter = s.settings["shell"]
	}

	var text strings.Builder
	for i, at := range d.body {
		if !s.Spend(1 + len(s.order)/4) { // any variable may be exported to the line
			return
		}
		if text.Len() == 0 {
			s.at = at
		}
		line := strings.TrimRight(at.Raw(), "\r\n")
		if strings.TrimSpace(line) != "" {
			s.at.End = at.End
		}
		start, continues := strings.CutSuffix(strings.TrimLeft(line, " \t"), `\`)
		if isScript {
			text.WriteString(strings.TrimPrefix(line, indent) + "\n")
		} else {
			text.WriteString(start)
		}
		if i == len(d.body)-1 || !isScript && !continues {
			script := s.script(d, strings.TrimLeft(text.String(), "@-"), positional)
			script.Interpreter = recipe.Interpreter(interpreter)
			script.Run(s.Call)
			text.Reset()
		}
	}
}

func (s *scope) script(d *definition, text string, positional []effect.Word) *recipe.Script {
	script := &recipe.Script{File: s.at.Source, Name: d.name, Span: s.at.Span, Dir: s.dir}
	script.Code, script.Inputs = s.inputs.Collect(func() string { return s.interpolate(text) })
	if _, stays := d.attributes["no-cd"]; stays {
		script.Dir = s.Dir
	} else if dir, ok := d.attributes["working-directory"]; ok {
		script.Dir = recipe.Resolve(s.Call, s.dir, dir)
	}
	if _, ok := d.attributes["positional-arguments"]; ok || s.settings["positional-arguments"] == "true" {
		script.Args = positional
	}
	export := func(name string, asked bool) {
		if asked || s.settings["export"] == "true" {
			script.Export(name, s.define(func(s *scope) string { return s.lookUp(name) }))
		}
	}
	for _, name := range s.order {
		export(name, s.variables[name].exported)
	}
	for _, p := range d.parameters {
		export(p.name, p.exported)
	}
	return script
}

// interpolate puts the value of each {{expression}} in its place.
func (s *scope) interpolate(text string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, "{{")
		out.WriteString(plain)
		if !found || out.Len() > program.MaxText {
			return out.String()
		}
		if after, isEscape := strings.CutPrefix(rest, "{{"); isEscape {
			out.WriteString("{{")
			text = after
			continue
		}
		p := newParser(s.Call, &effect.Source{Text: rest})
		e := p.inside("}}")
		out.WriteString(s.inputs.Transform(func() string { return e(s) }))
		text = p.Rest
	}
}
