package interpreter

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/inline"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// PythonModules are the programs of Python's standard library, under names that no command has.
var PythonModules = []program.Entry{
	{Names: "python:json.tool python:json", Options: "--indent=text", Operands: "read write", Traits: effect.Filters},
	{Names: "python:zipfile python:tarfile", Options: "-c|--create=write -e|--extract=read:change -l|--list|-t|--test=read --filter=text", Operands: "read+tree...", Run: extractHere},
	{Names: "python:http.server", Options: "-d|--directory=list -b|--bind=text -p|--protocol=text", Operands: "text"},
	{Names: "python:venv", Options: "--prompt=text", Run: makeEnvironments},
	{Names: "python:gzip", Operands: "read..."},
	{Names: "python:pdb python:cProfile", Options: "-c|--command=text -o|--outfile=write -s|--sort=text -m=text:end", Style: program.Ordered, Run: debugPython},
}

// RunPython runs the module, code or script that Python is given.
func RunPython(c *program.Call) {
	if module, ok := c.Value("-m"); ok {
		pythonModule(c, module)
		return
	}
	RunCode(c, inline.Python, c.AllValues("-c"), &inline.Host{})
}

// pythonModule runs a module of the standard library, of the project or of a tool with the same name.
func pythonModule(c *program.Call, module effect.Word) {
	args := c.Operands
	local := strings.ReplaceAll(module.Text, ".", "/")
	for _, file := range []string{local + ".py", local + "/__main__.py"} {
		if effect.IsKnown(file) && c.Kind(file) == paths.File {
			runScript(c, inline.Python, module.With(file), args, &inline.Host{})
			return
		}
	}
	switch module.Text {
	case "json.tool", "json", "zipfile", "tarfile", "http.server", "venv", "gzip", "pdb", "cProfile":
		module.Text = "python:" + module.Text
	case "django":
		module.Text = "django-admin"
	}
	c.ExecWith(module, args)
}

// extractHere knows that tarfile unpacks into the current directory unless it is given another.
func extractHere(c *program.Call) {
	if c.Has("-e") && len(c.Operands) == 0 {
		c.Alter(effect.Word{Text: ".", Place: c.Place}, effect.Edit)
	}
}

func makeEnvironments(c *program.Call) {
	for _, dir := range c.Operands {
		if c.Has("--clear") {
			c.Sweep(effect.Delete, dir, paths.Tree{})
		}
		c.Mkdir(dir)
	}
}

func debugPython(c *program.Call) {
	if module, ok := c.Value("-m"); ok {
		pythonModule(c, module)
	} else if len(c.Operands) > 0 {
		runScript(c, inline.Python, c.Operands[0], c.Operands[1:], &inline.Host{})
	}
}
