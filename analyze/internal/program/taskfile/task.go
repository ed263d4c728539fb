// Package taskfile follows the tasks of a Taskfile.
package taskfile

import (
	"cmp"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// Programs is Task.
var Programs = []program.Entry{{
	Names: "task|go-task", Run: runTask,
	Options: `-t|--taskfile=read -d|--dir=dir -n|--dry:dry -f|--force -g|--global -C|--concurrency|-I|--interval|-o|--output|--sort=text
		-l|--list|-a|--list-all|--summary|--status|-i|--init|--version|-h|--completion`,
}}

// An invocation is one run of Task.
type invocation struct {
	*program.Call
	root    string // the directory of the top Taskfile
	given   variables
	inputs  recipe.Inputs
	outputs map[string]string // of each variable's command, by its directory and code
	calls   int
	running []*manifest.Node
}

// A taskfile is the top one, or one that another includes.
type taskfile struct {
	*recipe.Document
	parent  *taskfile
	include *manifest.Node // the parent's entry for it
	workDir string
}

const maxCalls = 1000

// fileNames are those that Task looks for, in its order.
var fileNames = []string{
	"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml",
	"Taskfile.dist.yml", "taskfile.dist.yml", "Taskfile.dist.yaml", "taskfile.dist.yaml",
}

// fileAt returns the Taskfile that a path names: the one in that directory, or else the path itself.
func fileAt(c *program.Call, path string) string {
	return cmp.Or(recipe.In(c, path, fileNames...), path)
}

func runTask(c *program.Call) {
	if c.Has("--list", "--dry") {
		return
	}
	file := recipe.Find(c, c.Dir, fileNames...)
	if given, ok := c.Value("--taskfile"); ok {
		file = fileAt(c, c.Path(given.Text))
	} else if c.Has("--global") {
		file = recipe.In(c, c.Home, fileNames...)
	}
	d := recipe.Read(c, file, manifest.YAML)
	if d == nil {
		c.ReadIfPaths(c.Operands)
		return
	}
	top := &taskfile{Document: d, workDir: d.Dir}
	run := &invocation{Call: c, root: d.Dir, given: variables{}, outputs: map[string]string{}}
	var names []effect.Word
	for _, w := range c.BeforeDashes() {
		if name, value, ok := strings.Cut(w.Text, "="); ok {
			run.given[name] = variable{Value: recipe.Given(w.With(value))}
		} else {
			names = append(names, w)
		}
	}
	run.given["CLI_ARGS"] = variable{Value: recipe.Quoted(c.AfterDashes())}
	if len(names) == 0 {
		names = []effect.Word{{Text: "default", Place: c.Place}}
	}
	for _, name := range names {
		run.call(top, recipe.Given(name), nil)
	}
}

// find returns the task of that name and its Taskfile, and what the name's wildcards match.
func (run *invocation) find(t *taskfile, name string, depth int) (*taskfile, *manifest.Node, []string) {
	const deepest = 8
	if task := t.Get("tasks", name); task != nil {
		return t, task, nil
	}
	for _, task := range t.Get("tasks").Fields() {
		if !run.Spend(1) {
			break
		}
		if slices.Contains(task.Get("aliases").Strings(), name) {
			return t, task, nil
		}
		if matched := matchWildcards(task.Key, name); matched != nil {
			return t, task, matched
		}
	}
	for _, include := range t.Get("includes").Fields() {
		rest, named := name, include.Get("flatten").String() == "true"
		for _, namespace := range append(include.Get("aliases").Strings(), include.Key) {
			if after, ok := strings.CutPrefix(name+":", namespace+":"); ok {
				rest, named = cmp.Or(strings.TrimSuffix(after, ":"), "default"), true
			}
		}
		if !named || depth == deepest || run.calls > maxCalls {
			continue
		}
		if included := run.open(t, include); included != nil {
			if found, task, matched := run.find(included, rest, depth+1); task != nil {
				return found, task, matched
			}
		}
	}
	return nil, nil, nil
}

// matchWildcards returns what each * of a task's name stands for, or nil.
func matchWildcards(pattern, name string) []string {
	if !strings.Contains(pattern, "*") || !pick.Match(pattern, name) {
		return nil
	}
	re := regex.Compile("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, "(.*)")+"$", false)
	if re == nil || !re.MatchString(name) {
		return nil
	}
	return re.FindStringSubmatch(name)[1:]
}

func (run *invocation) open(parent *taskfile, include *manifest.Node) *taskfile {
	run.calls++
	s := run.fileScope(parent)
	file := recipe.Resolve(run.Call, parent.Dir, s.expand(cmp.Or(include.Get("taskfile"), include).Text))
	d := recipe.Read(run.Call, fileAt(run.Call, file), manifest.YAML)
	if d == nil {
		return nil
	}
	t := &taskfile{Document: d, parent: parent, include: include, workDir: parent.workDir}
	if dir := include.Get("dir"); dir != nil {
		t.workDir = recipe.Resolve(run.Call, parent.Dir, s.expand(dir.Text))
	}
	return t
}

// call runs a task with the variables that its caller passes.
func (run *invocation) call(from *taskfile, name recipe.Value, passed variables) {
	for strings.HasPrefix(name.Text, ":") && from.parent != nil {
		from = from.parent
	}
	t, task, matched := run.find(from, strings.TrimPrefix(name.Text, ":"), 0)
	run.calls++
	if task == nil || run.calls > maxCalls {
		recipe.Unfollowed(run.Call, "the task "+name.Text+" was not followed")
		return
	}
	if slices.Contains(run.running, task) || !isForThisSystem(task) {
		return
	}
	run.running = append(run.running, task)
	defer func() { run.running = run.running[:len(run.running)-1] }()

	s := run.fileScope(t)
	s.name = task.Key
	s.set("TASK", task.Key)
	s.values["MATCH"] = variable{recipe.Value{Text: strings.Join(matched, " "), From: name.From}, matched}
	maps.Copy(s.values, passed)
	if dir := task.Get("dir"); dir != nil {
		s.dir = recipe.Resolve(run.Call, s.dir, s.expand(dir.Text))
	}
	s.set("TASK_DIR", s.dir)
	s.define(task.Get("vars"), s.values)
	s.define(task.Get("env"), s.env)

	for _, dep := range task.Get("deps").Items() {
		s.forEach(dep, func() { s.callTask(cmp.Or(dep.Get("task"), dep), dep) })
	}
	if !run.Has("--force") && s.isSkipped(task) {
		return
	}
	steps := cmp.Or(task.Get("cmds"), task.Get("cmd"), task).Items()
	for _, step := range steps {
		if step != task || task.Kind == manifest.Scalar {
			s.forEach(step, func() { s.step(step) })
		}
	}
	for _, step := range slices.Backward(steps) {
		if deferred := step.Get("defer"); deferred != nil {
			s.step(deferred)
		}
	}
}

func isForThisSystem(n *manifest.Node) bool {
	isThis := func(platform string) bool {
		system, _, _ := strings.Cut(platform, "/")
		return system == runtime.GOOS || !program.HasField("linux darwin windows", system)
	}
	platforms := n.Get("platforms").Strings()
	return platforms == nil || slices.ContainsFunc(platforms, isThis)
}

// isSkipped runs a task's checks, and reports whether they are sure to keep it from running.
func (s *scope) isSkipped(task *manifest.Node) bool {
	for _, check := range slices.Concat(task.Get("preconditions").Items(), task.Get("if").Items()) {
		if s.succeeds(cmp.Or(check.Get("sh"), check)) == truth.No {
			return true
		}
	}
	// With sources, it is also run when they have changed.
	upToDate := truth.Of(task.Get("status") != nil && task.Get("sources") == nil)
	for _, check := range task.Get("status").Items() {
		upToDate = min(upToDate, s.succeeds(check))
	}
	return upToDate == truth.Yes
}

func (s *scope) succeeds(check *manifest.Node) truth.Value {
	script := s.script(check)
	script.Code = "if {\n" + script.Code + "\n} >/dev/null; then echo yes; else echo no; fi"
	if !s.Parses(script.Code) {
		return truth.Maybe
	}
	switch script.Output(s.Call) {
	case "yes":
		return truth.Yes
	case "no":
		return truth.No
	}
	return truth.Maybe
}

// step runs one item of cmds.
func (s *scope) step(step *manifest.Node) {
	switch check := step.Get("if"); {
	case !isForThisSystem(step), check != nil && s.succeeds(check) == truth.No:
	case step.Get("task") != nil:
		s.callTask(step.Get("task"), step)
	default:
		script := s.script(cmp.Or(step.Get("cmd"), step))
		if effect.IsKnown(script.Code) || s.Parses(script.Code) {
			script.Run(s.Call)
		} else {
			recipe.Unfollowed(s.Call, "a command of "+s.name+" could not be worked out")
		}
	}
}

func (s *scope) callTask(name, step *manifest.Node) {
	passed := variables{}
	s.define(step.Get("vars"), passed)
	s.call(s.taskfile, s.value(name), passed)
}

// forEach calls f for each item of a step's loop, or once if it has none.
func (s *scope) forEach(step *manifest.Node, f func()) {
	const mostItems = 100
	if !s.Spend(1 + 4*len(s.env)) { // each step is given the whole environment
		return
	}
	loop := step.Get("for")
	if loop == nil {
		f()
		return
	}
	items := []recipe.Value{{Text: effect.Unknown}}
	if v, ok := s.values[loop.Get("var").String()]; ok {
		words := v.items
		if separator := loop.Get("split").String(); words == nil && separator != "" {
			words = strings.Split(v.Text, separator)
		} else if words == nil {
			words = strings.Fields(v.Text)
		}
		items = nil
		for _, word := range words {
			items = append(items, recipe.Value{Text: word, From: v.From})
		}
	} else if loop.Kind == manifest.List {
		items = nil
		for _, item := range loop.Items() {
			items = append(items, s.value(item))
		}
	}
	for _, item := range items[:min(len(items), mostItems)] {
		s.values[cmp.Or(loop.Get("as").String(), "ITEM")] = variable{Value: item}
		f()
	}
}
