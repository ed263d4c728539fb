package packages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/pathname"
)

// A taskGraph is one run of turbo or nx, which hand each task to a package's script.
type taskGraph struct {
	*workspace
	config *manifest.Node // each task's settings, by its name
	done   map[packageTask]bool
}

type packageTask struct {
	*pkg
	task string
}

// newTaskGraph reads the workspace, and the tasks' settings from the first of the keys in a file at its root.
func newTaskGraph(c *program.Call, file string, keys ...string) *taskGraph {
	g := &taskGraph{workspace: openWorkspace(c), done: make(map[packageTask]bool)}
	if g.root == nil {
		return g
	}
	if len(g.members) == 0 {
		g.members = []*pkg{g.root}
	}
	if c.Has("--only", "--excludeTaskDependencies") {
		return g
	}
	if d := recipe.ReadIn(c, g.root.Dir, manifest.JSON, file, file+"c"); d != nil {
		for _, key := range keys {
			g.config = cmp.Or(g.config, d.Get(key))
		}
	}
	return g
}

// run runs a task in the packages, each after the tasks that it depends on.
func (g *taskGraph) run(packages []*pkg, task string, args []effect.Word) {
	if owner, name, ok := strings.Cut(task, "#"); ok {
		packages, task = g.filter([]string{owner}), name
		if owner == "//" && g.root != nil {
			packages = []*pkg{g.root}
		}
	}
	for _, p := range packages {
		if g.done[packageTask{p, task}] || !g.c.Spend(1) {
			continue
		}
		g.done[packageTask{p, task}] = true
		settings := cmp.Or(p.Get("nx", "targets", task, "dependsOn"), g.config.Get(p.name()+"#"+task, "dependsOn"), g.config.Get(task, "dependsOn"))
		for _, before := range settings.Items() {
			name, inDependencies := strings.CutPrefix(cmp.Or(before.Text, before.Get("target").String()), "^")
			if inDependencies || before.Get("dependencies").String() == "true" {
				g.run(slices.DeleteFunc(slices.Clone(g.members), func(other *pkg) bool { return !p.dependsOn(other) }), name, nil)
			} else {
				g.run([]*pkg{p}, name, nil)
			}
		}
		p.run(g.c, task, args)
	}
}

// within returns the member that the command's directory is in, or else them all.
func (g *taskGraph) within() []*pkg {
	for _, p := range g.members {
		if p != g.root && pathname.Within(g.c.Dir, p.Dir) {
			return []*pkg{p}
		}
	}
	return g.members
}

func runTurbo(c *program.Call) {
	args := c.AfterDashes()
	tasks := c.BeforeDashes()
	if len(tasks) == 0 || c.Has("--dry-run", "--graph", "--help", "-h") {
		return
	}
	g := newTaskGraph(c, "turbo.json", "tasks", "pipeline")
	packages := g.within()
	if c.Has("--filter") {
		packages = g.filter(c.Texts("--filter"))
	}
	for _, task := range tasks {
		g.run(packages, task.Text, args)
		if g.config.Get("//#"+task.Text) != nil && !c.Has("--filter") {
			g.run(nil, "//#"+task.Text, args)
		}
	}
}

// runNx follows the targets that are package scripts. Those of plugins and executors are not seen.
func runNx(c *program.Call) {
	args := c.AfterDashes()
	operands := c.BeforeDashes()
	tasks, projects := commaList(c.Texts("--targets")), selectors(commaList(c.Texts("--projects")), commaList(c.Texts("--exclude")))
	switch {
	case c.Has("--graph", "--help"), len(operands)+len(tasks) == 0:
		return
	case len(c.Sub) > 0 && c.Sub[0] != "run": // -t and -p each take all the words that follow
		for _, w := range operands {
			if i := slices.IndexFunc(c.Options, func(o effect.Option) bool { return o.Place.Start > w.Place.Start }); isTargets(c.Options, i) {
				tasks = append(tasks, w.Text)
			} else {
				projects = append(projects, w.Text)
			}
		}
	case len(operands) == 0:
	case len(c.Sub) > 0 && strings.Contains(operands[0].Text, ":"):
		project, task, _ := strings.Cut(operands[0].Text, ":")
		withoutConfiguration, _, _ := strings.Cut(task, ":")
		projects, tasks = []string{project}, []string{task, withoutConfiguration}
	default:
		tasks = []string{operands[0].Text}
		if len(operands) > 1 {
			projects = []string{operands[1].Text}
		}
	}
	g := newTaskGraph(c, "nx.json", "targetDefaults")
	for _, task := range tasks {
		g.run(g.filter(projects), task, args)
	}
	recipe.Unfollowed(c, "of nx's targets, only package scripts are followed")
}

// isTargets reports whether the option before index i, or the last one if i is negative, is --targets.
func isTargets(options []effect.Option, i int) bool {
	if i < 0 {
		i = len(options)
	}
	return i > 0 && options[i-1].Is("--targets")
}

func commaList(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
}

func runLerna(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	filters := selectors(c.Texts("--scope"), c.Texts("--ignore"))
	runIn(c, openWorkspace(c).filter(filters), c.Operands[0].Text, c.Operands[1:])
}
