package packages

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
)

// A pkg is a package.json, or the project.json of a project of nx that has none.
type pkg struct {
	*recipe.Document
	own *recipe.Document // what turbo or nx has in a file for this package alone; may be nil
}

func readPackage(c *program.Call, file string) *pkg {
	if d := recipe.Read(c, file, manifest.JSON); d != nil {
		return &pkg{Document: d}
	}
	return nil
}

// nearestPackage returns the package that the command's directory is in, or nil.
func nearestPackage(c *program.Call) *pkg {
	return readPackage(c, recipe.Find(c, c.Dir, "package.json"))
}

// here returns the nearest package as a selection.
func here(c *program.Call) []*pkg {
	if p := nearestPackage(c); p != nil {
		return []*pkg{p}
	}
	return nil
}

func (p *pkg) name() string { return cmp.Or(p.setting("name"), p.Get("name")).String() }

// setting returns what the keys lead to in the package's own file for turbo or nx, or nil.
func (p *pkg) setting(keys ...string) *manifest.Node {
	if p.own == nil {
		return nil
	}
	return p.own.Get(keys...)
}

// scriptsLike returns the names of the scripts that pass the test, in the file's order.
func (p *pkg) scriptsLike(test func(name string) bool) (names []string) {
	for _, script := range p.Get("scripts").Fields() {
		if test(script.Key) {
			names = append(names, script.Key)
		}
	}
	return names
}

// run runs a script between its pre and post scripts, and reports whether the package has it.
func (p *pkg) run(c *program.Call, name string, args []effect.Word) bool {
	if p.Get("scripts", name) == nil {
		return false
	}
	hooks := !ignoresScripts(c)
	if c.Program == "yarn" { // version 1 always runs them; later ones, which have this file, never do
		hooks = recipe.Find(c, p.Dir, ".yarnrc.yml") == ""
	}
	if hooks {
		p.runAlone(c, "pre"+name, nil)
	}
	p.runAlone(c, name, args)
	if hooks {
		p.runAlone(c, "post"+name, nil)
	}
	return true
}

// runLike runs each script whose name passes the test.
func (p *pkg) runLike(c *program.Call, args []effect.Word, test func(name string) bool) {
	for _, name := range p.scriptsLike(test) {
		p.run(c, name, args)
	}
}

// runAlone runs a script, if the package has it, without its pre and post scripts.
func (p *pkg) runAlone(c *program.Call, name string, args []effect.Word) {
	code := p.Get("scripts", name)
	if code == nil {
		return
	}
	script := p.Script(name, code)
	script.Append(args)
	p.exportSettings(c, script)
	script.Run(c)
}

// exportSettings gives a script the variables that a package manager sets.
func (p *pkg) exportSettings(c *program.Call, s *recipe.Script) {
	if c.Program == "npm" { // which makes a setting of each option, and so hands --dry-run on to an npm publish
		for _, o := range c.Options {
			if name, ok := strings.CutPrefix(o.Name, "--"); ok {
				value := effect.Word{Text: cmp.Or(o.Value.Text, "true"), Place: o.Place}
				s.Export("npm_config_"+strings.ReplaceAll(name, "-", "_"), recipe.Given(value))
			}
		}
	}
	if !strings.Contains(s.Code, "$") {
		return
	}
	s.Env = append(s.Env, "INIT_CWD="+c.Dir, "npm_lifecycle_event="+s.Name, "npm_execpath=npm", "npm_node_execpath=node")
	export := func(prefix string, values ...*manifest.Node) {
		for _, n := range values {
			if n != nil && s.Mentions(prefix+n.Key) {
				s.Export(prefix+n.Key, recipe.Value{Text: n.Text, From: []effect.Place{p.PlaceOf(n)}})
			}
		}
	}
	export("npm_package_", p.Get("name"), p.Get("version"))
	export("npm_package_config_", p.Get("config").Fields()...)
}

// runIn runs the script in each of the packages that has it. If none has, the
// arguments are taken as an unknown program's.
func runIn(c *program.Call, selected []*pkg, name string, args []effect.Word) {
	found := false
	for _, p := range selected {
		found = p.run(c, name, args) || found
	}
	if !found {
		c.ReadIfPaths(args)
		if len(selected) > 0 {
			recipe.Missing(c, selected[0].File, name)
		}
	}
}

// RunNodeScript is node --run, which leaves out the pre and post scripts.
func RunNodeScript(c *program.Call) {
	for _, p := range here(c) {
		p.runAlone(c, c.ValueText("--run"), c.Operands)
	}
}

// editManifests records that the package.json of each selected package is changed.
func editManifests(c *program.Call) {
	for _, p := range selected(c) {
		c.Alter(effect.Word{Text: p.File.File, Place: c.Place}, effect.Edit)
	}
}

// mayRewriteManifests keeps the package.json of each selected package, for a command that names what to change in it.
func mayRewriteManifests(c *program.Call) {
	if len(c.Operands) > 0 && !c.Has("-g", "--global") && recipe.Find(c, c.Dir, "package.json") != "" {
		for _, p := range selected(c) {
			c.MayRewrite(effect.Word{Text: p.File.File, Place: c.Place})
		}
	}
}

// setScripts is npm pkg set. Later commands see the scripts that it sets.
func setScripts(c *program.Call) {
	editManifests(c)
	for _, w := range c.Operands {
		key, code, _ := strings.Cut(w.Text, "=")
		name, isScript := strings.CutPrefix(key, "scripts.")
		if !isScript || program.HasHole(w.Text) || c.Has("--json") {
			continue
		}
		for _, p := range selected(c) {
			c.View = c.View.Write(p.File.File, p.withScript(name, code))
		}
	}
}

// withScript returns the file's text with a script added at the end, where it wins over one of the same name.
func (p *pkg) withScript(name, code string) string {
	quoted, _ := json.Marshal(map[string]string{name: code}) // strings cannot fail
	table, member := p.Get("scripts"), string(quoted[1:len(quoted)-1])
	if table == nil {
		table, member = p.Node, `"scripts": `+string(quoted)
	}
	if len(table.Fields()) > 0 {
		member = ", " + member
	}
	end := table.Span.End - len("}")
	return p.File.Text[:end] + member + p.File.Text[end:]
}
