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

	// runTarget, if set, runs a task that is more than a script, and reports whether it is one.
	runTarget func(p *pkg, task string, args []effect.Word) bool
}

type packageTask struct {
	*pkg
	task string
}

// newTaskGraph reads the workspace, the tasks' settings from the first of the keys in a
// file at its root, and the file that each package may have for its own.
func newTaskGraph(c *program.Call, file, ownFile string, keys ...string) *taskGraph {
	g := &taskGraph{workspace: openWorkspace(c), done: make(map[packageTask]bool)}
	if g.root == nil {
		return g
	}
	if len(g.members) == 0 {
		g.members = []*pkg{g.root}
	}
	for _, p := range g.members {
		p.own = recipe.ReadIn(c, p.Dir, manifest.JSON, ownFile)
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
		for _, before := range g.needs(p, task) {
			name, inDependencies := strings.CutPrefix(cmp.Or(before.Text, before.Get("target").String()), "^")
			if inDependencies || before.Get("dependencies").String() == "true" {
				g.run(slices.DeleteFunc(slices.Clone(g.members), func(other *pkg) bool { return !p.dependsOn(other) }), name, nil)
			} else {
				g.run([]*pkg{p}, name, nil)
			}
		}
		if g.runTarget == nil || !g.runTarget(p, task, args) {
			p.run(g.c, task, args)
		}
	}
}

// needs returns the tasks that run before a task of the package, or alongside it.
func (g *taskGraph) needs(p *pkg, task string) []*manifest.Node {
	if g.c.Has("--only", "--excludeTaskDependencies") {
		return nil
	}
	return slices.Concat(g.setting(p, task, "dependsOn").Items(), g.setting(p, task, "with").Items())
}

// setting returns one of a task's settings from the nearest place that has it, or nil.
func (g *taskGraph) setting(p *pkg, task string, keys ...string) (found *manifest.Node) {
	for _, settings := range [...]*manifest.Node{
		p.setting("tasks", task), p.setting("targets", task), p.Get("nx", "targets", task), g.config.Get(p.name() + "#" + task), g.config.Get(task),
	} {
		found = cmp.Or(found, settings.Get(keys...))
	}
	return found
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
	g := newTaskGraph(c, "turbo.json", "turbo.json", "tasks", "pipeline")
	packages := g.within()
	if c.Has("--filter", "--cwd") {
		packages = g.filter(c.Texts("--filter"))
	}
	for _, task := range tasks {
		g.run(packages, task.Text, args)
		if g.config.Get("//#"+task.Text) != nil && !c.Has("--filter") {
			g.run(nil, "//#"+task.Text, args)
		}
	}
}

func runLerna(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	filters := selectors(c.Texts("--scope"), c.Texts("--ignore"))
	runIn(c, openWorkspace(c).filter(filters), c.Operands[0].Text, c.Operands[1:])
}
