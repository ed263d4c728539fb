package taskfile

import (
	"cmp"
	"maps"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

type variables map[string]variable

type variable struct {
	recipe.Value
	items []string // if it is a list
}

// A scope is the variables that one task sees.
type scope struct {
	*invocation
	*taskfile
	name, dir   string
	values, env variables
}

// fileScope returns the variables of a Taskfile and of those that include it.
func (run *invocation) fileScope(t *taskfile) *scope {
	s := &scope{invocation: run, taskfile: t, name: "vars", values: maps.Clone(run.given), env: variables{}}
	if t.parent != nil {
		s = run.fileScope(t.parent)
		s.define(t.include.Get("vars"), s.values)
	}
	s.taskfile, s.dir = t, t.workDir
	s.set("ROOT_DIR", run.root)
	s.set("TASKFILE_DIR", t.Dir)
	s.set("USER_WORKING_DIR", run.Dir)
	s.set("TASK_EXE", "task")
	s.define(t.Get("env"), s.env)
	for _, v := range t.Get("vars").Fields() {
		if _, isGiven := run.given[v.Key]; !isGiven {
			s.values[v.Key] = s.variable(v)
		}
	}
	return s
}

func (s *scope) set(name, text string) { s.values[name] = variable{Value: recipe.Value{Text: text}} }

// define evaluates a table of variables into another.
func (s *scope) define(table *manifest.Node, into variables) {
	for _, v := range table.Fields() {
		into[v.Key] = s.variable(v)
	}
}

func (s *scope) variable(n *manifest.Node) variable {
	switch code := n.Get("sh"); {
	case !s.Spend(1):
	case n.Kind == manifest.Scalar:
		return variable{Value: s.value(n)}
	case n.Kind == manifest.List:
		v := variable{Value: recipe.Value{Text: effect.Unknown}}
		for _, item := range n.Items() {
			value := s.value(item)
			v.items, v.From = append(v.items, value.Text), append(v.From, value.From...)
		}
		return v
	case code != nil:
		script := s.script(code)
		key := script.Dir + "\x00" + script.Code
		if _, ran := s.outputs[key]; !ran {
			s.outputs[key] = effect.Unknown
			if s.Parses(script.Code) {
				s.outputs[key] = script.Output(s.Call)
			}
		}
		return variable{Value: recipe.Value{Text: s.outputs[key], From: []effect.Place{s.PlaceOf(code)}}}
	}
	return variable{Value: recipe.Value{Text: effect.Unknown}}
}

func (s *scope) value(n *manifest.Node) recipe.Value {
	return s.inputs.Define(s.PlaceOf(n), func() string { return s.expand(n.Text) })
}

func (s *scope) script(n *manifest.Node) *recipe.Script {
	script := s.Script(s.name, n)
	script.Code, script.Inputs = s.inputs.Collect(func() string { return s.expand(n.Text) })
	script.Dir = s.dir
	for _, name := range slices.Sorted(maps.Keys(s.env)) {
		if !s.Exports(name) {
			script.Export(name, s.env[name].Value)
		}
	}
	return script
}

// expand fills in a template of Go's, as far as it uses variables, conditions and a few functions.
func (s *scope) expand(text string) string {
	const mostActions = 1000 // the parser recurses
	if !strings.Contains(text, "{{") {
		return text
	}
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if strings.Count(text, "{{")+strings.Count(text, "(") > mostActions || !s.Spend(len(text)/8) {
		return effect.Unknown
	}
	if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err != nil {
		return effect.Unknown
	}
	return s.evaluate(tree.Root)
}

func (s *scope) evaluate(node parse.Node) string {
	switch n := node.(type) {
	case *parse.ListNode:
		var out strings.Builder
		for i := 0; n != nil && i < len(n.Nodes) && out.Len() <= program.MaxText; i++ {
			out.WriteString(s.evaluate(n.Nodes[i]))
		}
		return out.String()
	case *parse.TextNode:
		return string(n.Text)
	case *parse.StringNode:
		return n.Text
	case *parse.NumberNode, *parse.BoolNode:
		return n.String()
	case *parse.FieldNode:
		return s.lookUp(n.Ident[0])
	case *parse.IdentifierNode:
		return s.function(n.Ident, nil)
	case *parse.ActionNode:
		if len(n.Pipe.Decl) > 0 {
			return ""
		}
		return s.inputs.Transform(func() string { return s.evaluate(n.Pipe) })
	case *parse.PipeNode:
		var piped []string
		for _, command := range n.Cmds {
			piped = []string{s.command(command.Args, piped)}
		}
		return piped[0]
	case *parse.IfNode:
		switch test := s.evaluate(n.Pipe); {
		case !isTrue(test):
			return s.evaluate(n.ElseList)
		case effect.IsKnown(test) || n.ElseList == nil: // with no else, the one side is all that can happen
			return s.evaluate(n.List)
		}
	}
	return effect.Unknown
}

func isTrue(text string) bool { return text != "" && text != "false" }

func (s *scope) lookUp(name string) string {
	for _, set := range [...]variables{s.values, s.env} {
		if v, ok := set[name]; ok && s.Spend(len(v.From)) {
			return s.inputs.Use(v.Value)
		}
	}
	v, isSet := recipe.Getenv(s.Call, name)
	if !isSet && s.Get("dotenv") != nil {
		return recipe.Unknown(s.Call, "{{."+name+"}}")
	}
	return s.inputs.Use(v)
}

// command evaluates one stage of a pipeline, whose last argument is the result of the stage before.
func (s *scope) command(words []parse.Node, piped []string) string {
	name, isFunction := words[0].(*parse.IdentifierNode)
	if !isFunction {
		return s.evaluate(words[0])
	}
	if name.Ident == "index" && len(words) == 3 {
		v := s.values[strings.TrimPrefix(words[1].String(), ".")]
		if i, err := strconv.Atoi(words[2].String()); err == nil && 0 <= i && i < len(v.items) {
			return s.inputs.Use(recipe.Value{Text: v.items[i], From: v.From})
		}
	}
	var args []string
	for _, w := range words[1:] {
		args = append(args, s.evaluate(w))
	}
	return s.function(name.Ident, append(args, piped...))
}

func (s *scope) function(name string, args []string) string {
	known := !slices.ContainsFunc(args, program.HasHole)
	switch {
	case name == "OS":
		return runtime.GOOS
	case name == "ARCH":
		return runtime.GOARCH
	case name == "exeExt":
		return ""
	case len(args) == 0:
	case name == "default":
		return cmp.Or(args[len(args)-1], args[0])
	case name == "coalesce", name == "or" && !slices.Contains(args, "false"):
		return cmp.Or(args...)
	case name == "joinPath":
		return path.Join(args...)
	case program.HasField("shellQuote q quote squote", name):
		return shellwords.Quote(args[0])
	case program.HasField("trim toSlash fromSlash", name):
		return strings.TrimSpace(args[0])
	case name == "env":
		return s.lookUp(args[0])
	case known && (name == "eq" || name == "ne"):
		return strconv.FormatBool(slices.Contains(args[1:], args[0]) == (name == "eq"))
	case known && name == "not":
		return strconv.FormatBool(!isTrue(args[0]))
	}
	return recipe.Unknown(s.Call, "{{"+name+" …}}")
}
