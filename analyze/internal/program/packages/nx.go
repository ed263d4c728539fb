package packages

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// runNx follows the targets that are package scripts or commands. Those of plugins and other executors are not seen.
func runNx(c *program.Call) {
	args, operands, configuration := c.AfterDashes(), c.BeforeDashes(), c.ValueText("--configuration")
	tasks, projects := commaList(c.Texts("--targets")), selectors(commaList(c.Texts("--projects")), commaList(c.Texts("--exclude")))
	switch {
	case c.Has("--graph", "--help"), len(operands)+len(tasks) == 0:
		return
	case len(c.Sub) > 0 && c.Sub[0] != "run": // -t and -p each take all the words that follow
		into := &projects
		for o, w := range c.Arguments() {
			switch {
			case o == nil && len(operands) > 0:
				*into, operands = append(*into, w.Text), operands[1:]
			case o != nil && o.Is("--targets"):
				into = &tasks
			default:
				into = &projects
			}
		}
	case len(operands) == 0:
	case len(c.Sub) > 0 && strings.Contains(operands[0].Text, ":"):
		project, task, _ := strings.Cut(operands[0].Text, ":")
		target, named, _ := strings.Cut(task, ":")
		projects, tasks, configuration = []string{project}, []string{task, target}, cmp.Or(named, configuration)
		args = slices.Concat(operands[1:], args)
	default:
		tasks = []string{operands[0].Text}
		if len(operands) > 1 {
			projects = []string{operands[1].Text}
		}
	}
	g := newTaskGraph(c, "nx.json", "project.json", "targetDefaults")
	g.addProjects()
	g.runTarget = func(p *pkg, task string, args []effect.Word) bool { return g.runCommands(p, task, configuration, args) }
	for _, task := range tasks {
		g.run(g.filter(projects), task, args)
	}
	recipe.Unfollowed(c, "of nx's targets, only package scripts and commands are followed")
}

func commaList(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
}

// addProjects adds the projects in the usual places that are no package of the workspace.
func (g *taskGraph) addProjects() {
	if g.root == nil {
		return
	}
	for _, file := range g.c.Glob(wildcard.Escape(g.root.Dir)+"/{apps,libs,packages,services,tools}/{*,*/*}/project.json", false) {
		if slices.ContainsFunc(g.members, func(p *pkg) bool { return p.Dir == path.Dir(file) }) {
			continue
		}
		if d := recipe.Read(g.c, file, manifest.JSON); d != nil {
			g.members = append(g.members, &pkg{Document: d, own: d})
		}
	}
}

// runCommands runs a target that names its commands or its script, and reports whether the project has such a one.
func (g *taskGraph) runCommands(p *pkg, task, configuration string, args []effect.Word) bool {
	file, target := p.own, p.setting("targets", task)
	if target == nil {
		file, target = p.Document, p.Get("nx", "targets", task)
	}
	configuration = cmp.Or(configuration, target.Get("defaultConfiguration").String())
	option := func(name string) *manifest.Node {
		return cmp.Or(target.Get("configurations", configuration, name), target.Get("options", name))
	}
	if script := option("script"); script != nil {
		return p.run(g.c, script.Text, args)
	}
	fill := strings.NewReplacer(
		"{workspaceRoot}/", "", "{workspaceRoot}", ".", "{projectName}", p.name(),
		"{projectRoot}", cmp.Or(strings.TrimPrefix(p.Dir[min(len(g.root.Dir), len(p.Dir)):], "/"), "."),
	)
	commands := cmp.Or(option("commands"), option("command"), target.Get("command")).Items()
	for _, command := range commands {
		script := file.Script(task, cmp.Or(command.Get("command"), command))
		script.Code, script.Dir = fill.Replace(script.Code), recipe.Resolve(g.c, g.root.Dir, fill.Replace(option("cwd").String()))
		script.Append(args)
		script.Run(g.c)
	}
	return len(commands) > 0
}
