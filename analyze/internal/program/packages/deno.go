package packages

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// RunDenoTask runs a task of deno.json, or else a script of package.json.
func RunDenoTask(c *program.Call) {
	switch {
	case len(c.Operands) == 0:
		return
	case c.Has("--eval"):
		c.Bash(program.Join(c.Operands))
		return
	}
	name, args := c.Operands[0].Text, c.Operands[1:]
	file := recipe.Find(c, c.Dir, "deno.json", "deno.jsonc")
	if config, ok := c.Value("--config"); ok {
		file = c.Path(config.Text)
	}
	if file != "" {
		if d := recipe.Read(c, file, manifest.JSON); d != nil && runDenoConfig(c, d, name, args) {
			return
		}
	}
	packages := selected(c)
	if c.Has("--recursive") {
		packages = append(here(c), packages...)
	}
	runIn(c, packages, name, args)
}

// runDenoConfig runs the tasks that match a name, in the members of the workspace
// if the options ask for that. It reports whether there are any.
func runDenoConfig(c *program.Call, root *recipe.Document, name string, args []effect.Word) bool {
	configs := []*recipe.Document{root}
	if selects(c) {
		if c.Has("--filter") {
			configs = nil
		}
		for _, member := range cmp.Or(root.Get("workspace", "members"), root.Get("workspace")).Strings() {
			for _, file := range c.Glob(path.Join(wildcard.Escape(root.Dir), member, "deno.{json,jsonc}"), false) {
				if d := recipe.Read(c, file, manifest.JSON); d != nil && pick.Match("*"+c.ValueText("--filter")+"*", d.Get("name").String()+" "+d.Dir) {
					configs = append(configs, d)
				}
			}
		}
	}
	found := false
	for _, d := range configs {
		done := make(map[*manifest.Node]bool)
		for _, task := range d.Get("tasks").Fields() {
			if task.Key == name || strings.Contains(name, "*") && pick.Match(name, task.Key) {
				runDenoTask(c, d, task, args, done)
				found = true
			}
		}
	}
	return found
}

func runDenoTask(c *program.Call, d *recipe.Document, task *manifest.Node, args []effect.Word, done map[*manifest.Node]bool) {
	if task == nil || done[task] || !c.Spend(1) {
		return
	}
	done[task] = true
	for _, name := range task.Get("dependencies").Strings() {
		runDenoTask(c, d, d.Get("tasks", name), nil, done)
	}
	script := d.Script(task.Key, cmp.Or(task.Get("command"), task))
	if dir, ok := c.Value("--cwd"); ok {
		script.Dir = c.Realpath(dir.Text)
	}
	script.Append(args)
	script.Run(c)
}
