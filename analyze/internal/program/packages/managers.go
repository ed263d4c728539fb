package packages

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/paths"
)

// npmDryRun heeds the --dry-run of the npm that started this one.
func npmDryRun(c *program.Call) {
	if c.Exported("npm_config_dry_run") == "true" && !c.Has("--dry-run", "--no-dry-run") {
		c.Traits |= effect.DryRun
	}
}

func ignoresScripts(c *program.Call) bool {
	return c.Has("--ignore-scripts") || c.Exported("npm_config_ignore_scripts") == "true"
}

// npmRun is npm run NAME.
func npmRun(c *program.Call) {
	if len(c.Operands) > 0 && !c.Has("--help", "-h") {
		runIn(c, selected(c), c.Operands[0].Text, c.Operands[1:])
	}
}

// npmShorthand is npm test and the like, which run the script of their own name.
func npmShorthand(c *program.Call) {
	if c.Has("--help", "-h") {
		return
	}
	name, packages := c.Sub[0], selected(c)
	if name == "restart" && len(packages) == 1 && packages[0].Get("scripts", name) == nil {
		packages[0].run(c, "stop", nil)
		name = "start"
	}
	runIn(c, packages, name, c.Operands)
}

// RunLifecycle runs the project's own scripts around an install, a pack, a publish or a new version.
func RunLifecycle(c *program.Call) {
	mayRewriteManifests(c)
	var events string
	var installs bool
	switch command := strings.TrimPrefix(strings.Join(c.Sub, " "), "pm "); {
	case program.HasField("install i ci", command) && len(c.Operands) == 0 && !c.Is(effect.DryRun), command == "":
		events, installs = "preinstall install postinstall prepare", true
	case command == "pack" && len(c.Operands) == 0:
		events = "prepack prepare postpack"
	case command == "publish" && len(c.Operands) == 0:
		events = "prepublishOnly prepack prepare postpack publish postpublish"
	case command == "version" && len(c.Operands) > 0:
		events = "preversion version postversion"
	}
	if events == "" || ignoresScripts(c) || c.Has("-g", "--global", "--help", "-h") || recipe.Find(c, c.Dir, "package.json") == "" {
		return
	}
	packages := selected(c)
	if installs && !selects(c) && len(packages) == 1 {
		if w := openWorkspace(c); w.root != nil && w.root.Dir == packages[0].Dir {
			packages = slices.Concat(w.members, packages)
		}
	}
	for _, p := range packages {
		for event := range strings.FieldsSeq(events) {
			p.runAlone(c, event, nil)
		}
	}
}

// RunScriptOrTool handles a name that is one of the project's scripts, or else an installed tool.
func RunScriptOrTool(c *program.Call) {
	if len(c.Operands) == 0 {
		if c.Program == "yarn" && len(c.Sub) == 0 && !c.Has("-v", "--version") {
			RunLifecycle(c)
		}
		return
	}
	name, args := c.Operands[0].Text, c.Operands[1:]
	if c.Program != "pnpm" { // which hands the dashes on
		args = program.WithoutDashes(args)
	}
	packages := selected(c)
	if c.Program == "bun" && c.Has("--parallel", "--sequential") {
		runMatching(c, packages, c.Operands)
		return
	}
	switch has := func(p *pkg) bool { return p.Get("scripts", name) != nil }; {
	case slices.ContainsFunc(packages, has):
		runIn(c, packages, name, args)
	case len(name) > 2 && name[0] == '/' && strings.HasSuffix(name, "/"):
		matches := regex.Test(name[1:len(name)-1], false)
		for _, p := range packages {
			p.runLike(c, args, func(s string) bool { return matches(s) != truth.No })
		}
	case name == "t" && c.Program == "pnpm":
		runIn(c, packages, "test", args)
	case isTool(c, name), c.Program == "bun" && len(c.Sub) > 0 && c.Programs.Knows(name):
		ExecPackage(c)
	case c.Program == "yarn" && strings.Contains(name, "/") && c.Kind(name) == paths.Dir:
		c.Chdir(c.Operands[0])
		c.ExecWith(c.Words[0], c.Operands[1:])
	case c.Program == "yarn" && strings.Contains(name, ":"): // such a script may be in any package
		runIn(c, append(packages, openWorkspace(c).members...), name, args)
	default:
		runIn(c, packages, name, args)
	}
}

// runMatching runs the scripts whose names match any of the wildcards.
func runMatching(c *program.Call, packages []*pkg, wildcards []effect.Word) {
	for _, p := range packages {
		for _, w := range wildcards {
			p.runLike(c, nil, func(name string) bool { return pick.Match(w.Text, name) })
		}
	}
}

// HasScript reports whether the nearest package has the script.
func HasScript(c *program.Call, name string) bool {
	if recipe.Find(c, c.Dir, "package.json") == "" {
		return false
	}
	p := nearestPackage(c)
	return p != nil && p.Get("scripts", name) != nil
}

// isTool reports whether a name that is no script is a program that the project may have installed.
func isTool(c *program.Call, name string) bool {
	const tools = `rimraf del-cli shx prisma drizzle-kit sequelize knex typeorm prettier eslint biome dotenv dotenvx cross-env concurrently ` +
		`node tsx ts-node jest vitest playwright wrangler vercel netlify firebase supabase cdk serverless sls lerna changeset vsce ` +
		`turbo nx npm-run-all run-s run-p`
	return program.HasField(tools, name) || c.Kind("node_modules/.bin/"+name) == paths.File
}

// execInPackages is exec, which runs in each package if the options select some.
func execInPackages(c *program.Call) {
	if c.Program == "yarn" && len(c.Operands) == 1 && c.Sub[0] == "exec" { // since version 2 it is shell code
		c.Bash(c.Operands[0])
		return
	}
	if !selects(c) {
		ExecPackage(c)
		return
	}
	start, packages := c.Dir, selected(c)
	for _, p := range packages {
		c.Dir, c.Traits = p.Dir, c.Traits&^effect.Wraps
		ExecPackage(c)
	}
	c.Dir = start
	if len(packages) == 0 {
		ExecPackage(c)
	}
}

// yarnWorkspace is yarn workspace NAME COMMAND.
func yarnWorkspace(c *program.Call) {
	if len(c.Operands) < 2 {
		return
	}
	if named := openWorkspace(c).filter([]string{c.Operands[0].Text}); len(named) > 0 {
		c.Dir = named[0].Dir
	}
	c.ExecWith(c.Words[0], c.Operands[1:])
}

// yarnForeach is yarn workspaces foreach COMMAND, and Yarn 1's workspaces run.
func yarnForeach(c *program.Call) {
	if len(c.Operands) == 0 || c.Is(effect.DryRun) {
		return
	}
	included := c.Texts("--include")
	for _, name := range c.Texts("--from") { // with all that it depends on
		included = append(included, name+"...")
	}
	filters := selectors(included, c.Texts("--exclude"))
	w := openWorkspace(c)
	if c.Sub[1] == "foreach" && w.root != nil {
		w.members = append(w.members, w.root)
	}
	for _, p := range w.filter(filters) {
		c.Dir = p.Dir
		c.ExecWith(c.Words[0], c.Operands)
	}
}

// pnpmRecursive is pnpm recursive COMMAND, the long form of -r.
func pnpmRecursive(c *program.Call) {
	c.ExecWith(c.Words[0], slices.Concat([]effect.Word{c.Words[0].With("-r")}, c.Operands))
}
