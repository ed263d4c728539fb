// Package mise knows mise, and follows its tasks.
package mise

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

const runOptions = `-n|--dry-run:dry -s|--shell=text -t|--tool=text -o|--output=text --timeout=text --skip-deps`

// Programs is mise.
var Programs = []program.Entry{{
	Names: "mise|rtx", Options: "-C|--cd=dir -E|--env=text -j|--jobs=text", Style: program.Ordered, Run: runBare,
	Subs: []program.Entry{
		{Names: "run|r watch|w", Options: runOptions, Style: program.Ordered, Run: runTasks},
		{Names: "tasks|task|t", Operands: "text...", Subs: []program.Entry{{Names: "run|r", Options: runOptions, Style: program.Ordered, Run: runTasks}}},
		{Names: "exec|x", Options: "-c|--command=bash", Run: program.ExecAfterDashes},
		{Names: "activate env hook-env completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		{Names: "install i use u uninstall upgrade up prune ls list ls-remote trust doctor config settings set unset which where fmt cache sync lock"},
	},
}}

// A task is one of a configuration file, or a script in a directory of tasks.
type task struct {
	name   string
	root   string // the project's directory
	config *recipe.Document
	node   *manifest.Node
	file   string
}

// variables returns what the task's file and the task itself put in its environment.
func (t task) variables() []*manifest.Node {
	return slices.Concat(t.config.Get("env").Fields(), t.node.Get("env").Fields())
}

// An invocation is one run of mise.
type invocation struct {
	*program.Call
	tasks  []task // the nearest first
	done   map[string]bool
	inputs recipe.Inputs
}

// runBare is mise NAME, which runs a task if there is one of that name.
func runBare(c *program.Call) {
	if len(c.Operands) > 0 {
		runTasks(c)
	}
}

func runTasks(c *program.Call) {
	if c.Is(effect.DryRun) {
		return
	}
	run := &invocation{Call: c, done: map[string]bool{}}
	for dir := range pathname.Upward(c.Dir) {
		run.readTasks(dir)
	}
	words := c.Operands
	if len(words) == 0 {
		words = []effect.Word{{Text: "default"}}
	}
	for len(words) > 0 {
		end := slices.IndexFunc(words[1:], func(w effect.Word) bool { return w.Text == ":::" }) + 1
		if end == 0 {
			end = len(words)
		}
		run.runMatching(words[0].Text, program.WithoutDashes(words[1:end]))
		words = words[min(end+1, len(words)):]
	}
}

func (run *invocation) readTasks(dir string) {
	for _, name := range [...]string{
		"mise.local.toml", ".mise.local.toml", "mise.toml", ".mise.toml",
		"mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
	} {
		if d := recipe.ReadIn(run.Call, dir, manifest.TOML, name); d != nil {
			for _, n := range d.Get("tasks").Fields() {
				run.tasks = append(run.tasks, task{name: n.Key, root: dir, config: d, node: n})
			}
		}
	}
	for _, name := range [...]string{"mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"} {
		tasks := pathname.Join(dir, name)
		if program.HasHole(dir) || run.Kind(tasks) != paths.Dir {
			continue
		}
		for _, file := range run.Glob(wildcard.Escape(tasks)+"/**", false) {
			if run.Kind(file)&paths.File != 0 {
				name := strings.TrimSuffix(strings.TrimSuffix(pathname.Below(file, tasks), path.Ext(file)), "/_default")
				run.tasks = append(run.tasks, task{name: strings.ReplaceAll(name, "/", ":"), root: dir, file: file})
			}
		}
	}
}

// runMatching runs each task whose name or alias the pattern matches.
func (run *invocation) runMatching(pattern string, args []effect.Word) {
	if !run.Spend(len(run.tasks)) {
		return
	}
	seen := make(map[string]bool)
	for _, t := range run.tasks {
		aliases := t.node.Get("alias").Strings()
		if !seen[t.name] && (pick.Match(pattern, t.name) || slices.Contains(aliases, pattern)) {
			seen[t.name] = true
			run.runTask(t, args)
		}
	}
	if len(seen) == 0 {
		recipe.Unfollowed(run.Call, "no task "+pattern+" was found")
		run.ReadIfPaths(args)
	}
}

func (run *invocation) runTask(t task, args []effect.Word) {
	key := t.name + " " + program.Join(args).Text
	if run.done[key] {
		return
	}
	run.done[key] = true
	if t.file != "" {
		t.config = recipe.Read(run.Call, t.file, readHeader)
		if t.config != nil {
			t.node = t.config.Node
		}
	}
	dir := t.root
	if given := t.node.Get("dir"); given != nil {
		dir = recipe.Resolve(run.Call, t.root, run.expand(t, given.Text, nil, 0))
	}
	if !run.Has("--skip-deps") {
		run.runNamed(t, t.node.Get("depends").Items())
		defer run.runNamed(t, t.node.Get("depends_post").Items())
	}
	if file := cmp.Or(t.file, t.node.Get("file").String()); file != "" {
		start := run.Dir
		run.Dir = dir
		run.Spawn(run.Call, slices.Concat([]effect.Word{run.Words[0].With(recipe.Resolve(run.Call, t.root, file))}, args))
		run.Dir = start
		return
	}
	steps := cmp.Or(t.node.Get("run"), t.node).Items()
	for i, step := range steps {
		if !run.Spend(1 + 4*len(t.variables())) {
			return
		}
		if step.Kind != manifest.Scalar {
			run.runNamed(t, slices.Concat(step.Get("task").Items(), step.Get("tasks").Items()))
			continue
		}
		script := run.script(t, step, args, i == len(steps)-1)
		script.Dir = dir
		script.Run(run.Call)
	}
}

// readHeader reads the settings that a script gives in its #MISE comments. All else is blanked, so that offsets hold.
func readHeader(script string) *manifest.Node {
	var header strings.Builder
	for line := range strings.Lines(script) {
		var setting string
		for _, mark := range [...]string{"#MISE ", "# MISE ", "#[MISE] ", "# [MISE] ", "//MISE ", "// [MISE] "} {
			if rest, ok := strings.CutPrefix(line, mark); ok {
				setting = rest
			}
		}
		header.WriteString(strings.Repeat(" ", len(line)-len(setting)) + setting)
	}
	return manifest.TOML(header.String())
}

// runNamed runs tasks that another names, each perhaps with arguments.
func (run *invocation) runNamed(t task, names []*manifest.Node) {
	for _, n := range names {
		n = cmp.Or(n.Get("task"), n)
		words := program.Fields(effect.Word{Text: n.Text, Place: t.config.PlaceOf(n)})
		if len(words) > 0 {
			run.runMatching(words[0].Text, words[1:])
		}
	}
}

// script returns one step of a task. The last takes the arguments, unless the task places them itself.
func (run *invocation) script(t task, step *manifest.Node, args []effect.Word, last bool) *recipe.Script {
	script := t.config.Script(t.name, step)
	left := args
	script.Code, script.Inputs = run.inputs.Collect(func() string { return run.expand(t, step.Text, &left, 0) })
	script.Interpreter = recipe.Interpreter(t.node.Get("shell").String())
	switch code := strings.TrimSpace(script.Code); {
	case strings.HasPrefix(code, "#!"):
		script.Interpreter, script.Args = recipe.Interpreter(code), slices.Concat(run.Words[:1], args)
	case last && len(left) == len(args) && t.node.Get("usage") == nil:
		script.Append(args)
	}
	script.Env = []string{"MISE_PROJECT_ROOT=" + t.root, "MISE_CONFIG_ROOT=" + t.root, "MISE_ORIGINAL_CWD=" + run.Dir}
	for _, v := range t.variables() {
		if v.Kind == manifest.Scalar {
			script.Export(v.Key, run.value(t, v, 0))
		}
	}
	for name, v := range usageArguments(t, args) {
		script.Export("usage_"+name, v)
	}
	return script
}

// usageArguments yields the name and value of each argument that a task declares, as in arg "[dir]" default="build".
func usageArguments(t task, args []effect.Word) iter.Seq2[string, recipe.Value] {
	return func(yield func(string, recipe.Value) bool) {
		usage, left := t.node.Get("usage"), args
		for line := range strings.Lines(usage.String()) {
			fields := strings.Fields(line)
			if len(fields) < 2 || fields[0] != "arg" {
				continue
			}
			_, otherwise, _ := strings.Cut(line, `default="`)
			otherwise, _, _ = strings.Cut(otherwise, `"`)
			value := effect.Word{Text: otherwise, Place: t.config.PlaceOf(usage)}
			if len(left) > 0 {
				value, left = left[0], left[1:]
			}
			name := strings.ReplaceAll(strings.Trim(fields[1], `"'<>[].`), "-", "_")
			if value.Text != "" && !yield(name, recipe.Given(value)) {
				return
			}
		}
	}
}
