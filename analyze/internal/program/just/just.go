// Package just follows the recipes of a justfile.
package just

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/pathname"
)

// Programs is just.
var Programs = []program.Entry{{
	Names: "just", Style: program.Ordered, Run: runJust,
	Options: `-f|--justfile=read -d|--working-directory=text -E|--dotenv-path=envfile -c|--command:command -n|--dry-run:dry --no-deps
		--set=text,text -g|--global-justfile --shell|--shell-arg|--color|--command-color|--chooser|--dotenv-filename|--tempdir|--ceiling=text
		-l|--list|-s|--show|--summary|--dump|--json|--evaluate|--variables|--groups|--usage|--fmt|--init|-e|--edit|--choose|--completions|-h|-V`,
}}

// An invocation is one run of just.
type invocation struct {
	*program.Call
	root      string // the directory of the top justfile
	overrides map[string]effect.Word
	modules   map[string]*justfile // by file
	done      map[string]bool      // each recipe with its arguments
	inputs    recipe.Inputs
	depth     int
}

// A scope is where expressions are evaluated: in a justfile, and perhaps a recipe.
type scope struct {
	*invocation
	*justfile
	at        effect.Place // what is being evaluated
	arguments map[string]recipe.Value
}

func runJust(c *program.Call) {
	if c.Has("--command", "--list", "--dry-run") {
		return
	}
	run := &invocation{Call: c, overrides: map[string]effect.Word{}, modules: map[string]*justfile{}, done: map[string]bool{}}
	for i, w := range c.Words {
		if w.Text == "--set" && i+2 < len(c.Words) {
			run.overrides[c.Words[i+1].Text] = c.Words[i+2]
		}
	}
	words := c.Operands
	for ; len(words) > 0 && strings.Contains(words[0].Text, "="); words = words[1:] {
		name, value, _ := strings.Cut(words[0].Text, "=")
		run.overrides[name] = words[0].With(value)
	}
	dir := c.Dir
	if len(words) > 0 && strings.Contains(words[0].Text, "/") && len(words[0].Text) < pathname.Max { // as in just docs/build
		prefix, name := path.Split(words[0].Text)
		dir, words = c.Realpath(prefix), slices.Concat([]effect.Word{words[0].With(name)}, words[1:])
		if name == "" {
			words = words[1:]
		}
	}
	top := run.open(findJustfile(c, dir))
	if dir, ok := c.Value("--working-directory"); ok {
		top.dir = c.Realpath(dir.Text)
	}
	for more := len(top.recipes)+len(top.modules) > 0; more; more = len(words) > 0 {
		words = run.runNamed(top, words)
	}
}

func findJustfile(c *program.Call, dir string) string {
	if file, ok := c.Value("--justfile"); ok {
		return c.Path(file.Text)
	}
	if c.Has("--global-justfile") {
		return recipe.In(c, c.Home, ".config/just/justfile", "justfile", ".justfile")
	}
	return recipe.Find(c, dir, "justfile", "Justfile", ".justfile")
}

// open reads a justfile or a module, once.
func (run *invocation) open(file string) *justfile {
	if j := run.modules[file]; j != nil {
		return j
	}
	j := &justfile{
		variables: map[string]*assignment{}, recipes: map[string]*definition{},
		aliases: map[string]string{}, modules: map[string]string{}, settings: map[string]string{},
	}
	run.modules[file], run.root = j, cmp.Or(run.root, path.Dir(file))
	j.read(run.Call, file, map[string]bool{})
	j.dir = recipe.Resolve(run.Call, path.Dir(file), j.settings["working-directory"])
	return j
}

// find returns the recipe that a name leads to, and its module. A module's name alone gives no recipe.
func (run *invocation) find(j *justfile, name string) (*justfile, *definition) {
	for part := range strings.SplitSeq(cmp.Or(j.aliases[name], name), "::") {
		file, isModule := j.modules[part]
		if !isModule {
			return j, j.recipes[cmp.Or(j.aliases[part], part)]
		}
		j = run.open(file)
	}
	return j, nil
}

// runNamed runs the recipe that the words start with, and returns those that are not its arguments.
func (run *invocation) runNamed(j *justfile, words []effect.Word) []effect.Word {
	d := j.first
	if len(words) > 0 {
		module, named := run.find(j, words[0].Text)
		switch {
		case named == nil && module != j:
			return run.runNamed(module, words[1:])
		case named == nil:
			recipe.Unfollowed(run.Call, "no recipe "+words[0].Text+" was found")
			run.ReadIfPaths(words[1:])
			return nil
		}
		j, d, words = module, named, words[1:]
	}
	if d == nil {
		return nil
	}
	count := min(len(words), len(d.parameters))
	if slices.ContainsFunc(d.parameters, func(p parameter) bool { return p.variadic }) {
		count = len(words)
	}
	args := make([]recipe.Value, count)
	for i := range args {
		args[i] = recipe.Given(words[i])
	}
	run.runRecipe(j, d, args)
	return words[count:]
}

func (run *invocation) runRecipe(j *justfile, d *definition, args []recipe.Value) {
	key := fmt.Sprint(d.at.Source.File, d.name)
	for _, arg := range args {
		key += "\x00" + arg.Text
	}
	if run.done[key] || run.depth > maxNesting || len(run.done) > program.MaxValues || !run.Spend(len(j.order)) {
		return
	}
	run.done[key] = true
	run.depth++
	defer func() { run.depth-- }()

	s := &scope{invocation: run, justfile: j, at: d.at, arguments: map[string]recipe.Value{}}
	if j.settings["lazy"] != "true" {
		for _, name := range j.order { // just evaluates them all, and so runs their backticks
			s.define(func(s *scope) string { return s.lookUp(name) })
		}
	}
	positional := s.bind(d, args)
	s.runDependencies(d.before)
	s.runBody(d, positional)
	s.runDependencies(d.after)
}

func (s *scope) define(e expression) recipe.Value {
	return s.inputs.Define(s.at, func() string { return e(s) })
}

// bind gives each parameter its value, and returns $0, $1 and on.
func (s *scope) bind(d *definition, args []recipe.Value) []effect.Word {
	positional := []effect.Word{{Text: d.name, Place: d.at}}
	for i, p := range d.parameters {
		own := args[min(i, len(args)):min(i+1, len(args))]
		switch {
		case len(own) == 0 && p.otherwise != nil:
			own = []recipe.Value{s.define(p.otherwise)}
		case len(own) == 0 && !p.variadic:
			own = []recipe.Value{{Text: effect.Unknown, From: []effect.Place{d.at}}} // just would refuse to run
		case len(own) > 0 && p.variadic:
			own = args[i:]
		}
		s.arguments[p.name] = s.define(func(s *scope) string {
			texts := make([]string, len(own))
			for i, v := range own {
				texts[i] = s.inputs.Use(v)
				positional = append(positional, effect.Word{Text: v.Text, Place: v.From[len(v.From)-1]})
			}
			return strings.Join(texts, " ")
		})
	}
	return positional
}

func (s *scope) runDependencies(all []dependency) {
	for _, dep := range all {
		if module, d := s.find(s.justfile, dep.name); d != nil && !s.Has("--no-deps") {
			args := make([]recipe.Value, len(dep.args))
			for i, e := range dep.args {
				args[i] = s.define(e)
			}
			s.runRecipe(module, d, args)
		}
	}
}

// lookUp returns the value of a parameter or a variable.
func (s *scope) lookUp(name string) string {
	if v, ok := s.arguments[name]; ok {
		return s.inputs.Use(v)
	}
	if w, ok := s.overrides[name]; ok {
		return s.inputs.Use(recipe.Given(w))
	}
	a := s.variables[name]
	if a == nil || !s.Spend(1) {
		return recipe.Unknown(s.Call, "{{"+name+"}}")
	}
	if a.value == nil {
		a.value = &recipe.Value{Text: effect.Unknown} // for a variable that uses itself
		*a.value = (&scope{invocation: s.invocation, justfile: s.justfile, at: a.at}).define(a.expression)
	}
	s.Spend(len(a.value.From))
	return s.inputs.Use(*a.value)
}

// output runs code in backticks.
func (s *scope) output(code string, args []string) string {
	script := &recipe.Script{File: s.at.Source, Name: "backticks", Span: s.at.Span, Code: code, Dir: s.dir, Inputs: slices.Clip(s.inputs)}
	if len(args) > 0 || !recipe.IsShell(recipe.Interpreter(s.settings["shell"])) {
		return effect.Unknown
	}
	return script.Output(s.Call)
}
