// Package interpreter knows the programs that run code in other languages.
package interpreter

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/inline"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/packages"
	"github.com/bulkhead/bulkhead/analyze/internal/sed"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

const (
	nodeOptions = `-e|--eval=text -pe=text -p|--print?=text -c|--check --test -r|--require|--import|--preload=text
		--env-file|--env-file-if-exists=envfile --loader|--experimental-loader=text --input-type=text -C|--conditions=text
		--watch-path=text --test-name-pattern=prose --test-reporter=text --test-reporter-destination=change --title=text `
	denoOptions = "--env-file?=envfile -c|--config=read --import-map=read --cert=load --ext=text -p|--print --dry-run:dry"
)

// InterpreterPrograms run code in the languages that [inline] reads.
var InterpreterPrograms = []program.Entry{
	{
		Names: "python|python* pypy|pypy* ipython|ipython*", Style: program.Ordered, Run: RunPython,
		Options: "-c=text:end -m=text:end -W=text -X=text --check-hash-based-pycs=text -h|-V:dry",
	},
	{Names: "node|nodejs", Options: nodeOptions + "--run=text -v|-h:dry", Style: program.Ordered, Run: runNode},
	{
		Names: "tsx ts-node|ts-node-esm vite-node", Style: program.Ordered, Run: runNode,
		Options: nodeOptions + "-P|--project|--tsconfig=read -O|--compiler-options=text",
		Subs:    []program.Entry{{Names: "watch", Style: program.Ordered, Run: runNode}},
	},
	{
		Names: "bun", Generates: true, Options: nodeOptions + "--cwd=dir -F|--filter=text --shell|--elide-lines|--port=text --dry-run:dry -v:dry", Style: program.Ordered, Run: runBun,
		Subs: []program.Entry{
			{Names: "run", Style: program.Ordered, Run: runBun},
			{Names: "x", Options: packages.NpxOptions, Style: program.Ordered, Run: packages.ExecPackage},
			{Names: "exec", Operands: "bash"},
			{Names: "test", Options: "-t|--test-name-pattern=prose --timeout=text"},
			{Names: "build", Options: "--outfile=write --outdir=change --target=text --format=text"},
			{Names: "install|i publish", Run: packages.RunLifecycle},
			{Names: "pm", Operands: "text...", Subs: []program.Entry{{Names: "pack version", Run: packages.RunLifecycle}}},
			{Names: "add|a remove|rm update outdated link unlink init create info audit why patch upgrade", Operands: "text..."},
		},
	},
	{
		Names: "deno", Generates: true, Options: denoOptions, Style: program.Ordered, Run: runNode,
		Subs: []program.Entry{
			{Names: "run serve", Style: program.Ordered, Run: denoRun},
			{Names: "eval", Style: program.Ordered, Run: denoEval},
			{Names: "test bench check lint doc compile"},
			{Names: "fmt", Options: "--check:read...", Operands: "format..."},
			{Names: "task", Options: "--cwd=text -f|--filter=text -j|--jobs=text -r|--recursive --eval", Style: program.Ordered, Run: packages.RunDenoTask},
			{Names: "install add remove cache info publish init upgrade", Operands: "text..."},
		},
	},
	{
		Names: "perl|perl*", Style: program.Ordered, Run: runPerl, Forms: &rewrite.Forms{Sets: perlSets},
		Options: "-e|-E=text -i?=text -I=text -M|-m?=text -F?=text -x?=text -C?=text -D?=text -V?=text -n -p -a -c -v|-h:dry",
	},
	{
		Names: "ruby|ruby* jruby", Style: program.Ordered, Run: runRuby,
		Options: "-e=text -i?=text -I=text -r=text -C=dir -E=text -F?=text -x?=text -W?=text -n -p -c -h:dry",
	},
	{
		Names: "awk|gawk|mawk|nawk", Style: program.Ordered, Traits: effect.Filters, Run: runAwk,
		Options: `-F|--field-separator=prose -v|--assign=text -f|--file=text -E|--exec=text:end -e|--source=text
			-i|--include=text -l|--load=text -W=text`,
	},
	{
		Names: "php|php*", Style: program.Ordered, Run: runPHP,
		Options: "-r|-B|-R|-E=text -f|-F=text -l|--syntax-check -c=read -d=text -S=text -t=text -v|-h|-i|-m:dry",
	},
	{Names: "lua|lua* luajit", Options: "-e=text -l=text", Style: program.Ordered, Run: runLua},
}

func runNode(c *program.Call) {
	code := c.AllValues("-e", "-pe", "-p")
	host := &inline.Host{Echo: c.Has("-p", "-pe")}
	for module := range c.Values("-r") {
		if module.Text == "dotenv/config" {
			c.EnvFiles = append(c.EnvFiles, module.With(".env"))
		} else {
			c.ReadIfPath(module)
		}
	}
	switch {
	case c.Has("--run"):
		packages.RunNodeScript(c)
	case c.Has("--check", "--test"):
		c.ReadIfPaths(c.Operands)
	case host.Echo && len(code) == 0 && len(c.Operands) > 0:
		runSource(c, inline.JavaScript, c.Code(c.Operands[0]), c.Operands[1:], host)
	default:
		RunCode(c, inline.JavaScript, code, host)
	}
}

// denoRun takes a name that is no file for a task's.
func denoRun(c *program.Call) {
	if name := c.Operand(0); name != "" && name != "-" && !program.HasHole(name) && !strings.ContainsAny(name, "./") && c.Kind(name) == paths.Missing {
		packages.RunDenoTask(c)
	} else {
		runNode(c)
	}
}

// runBun runs code or a file, or else a script of package.json or an installed tool.
func runBun(c *program.Call) {
	isFile := func(name string) bool {
		return name == "-" || strings.ContainsAny(name, "./") && !packages.HasScript(c, name)
	}
	if len(c.Operands) == 0 || c.Has("-e", "-p") || isFile(c.Operands[0].Text) {
		runNode(c)
	} else {
		packages.RunScriptOrTool(c)
	}
}

func denoEval(c *program.Call) {
	if len(c.Operands) > 0 {
		runSource(c, inline.JavaScript, c.Code(c.Operands[0]), c.Operands[1:], &inline.Host{Echo: c.Has("-p")})
	}
}

func runPerl(c *program.Call) { runOverLines(c, inline.Perl, c.Has("-n", "-p", "-a", "-F")) }

func perlSets(s *rewrite.Stop) []string { return sed.Settings(slices.Collect(s.Values("-e"))) }

func runRuby(c *program.Call) { runOverLines(c, inline.Ruby, c.Has("-n", "-p")) }

// runOverLines runs Perl or Ruby, which with loops read each of their arguments.
func runOverLines(c *program.Call, lang *inline.Language, loops bool) {
	if c.Has("-c") {
		c.ReadIfPaths(c.Operands)
		return
	}
	code, files := c.AllValues("-e"), c.Operands
	if len(code) == 0 && len(files) > 0 {
		files = files[1:]
	}
	if loops {
		c.Traits |= effect.Filters
	}
	if inPlace := c.Has("-i"); loops || inPlace {
		readInputs(c, files, inPlace)
	}
	RunCode(c, lang, code, &inline.Host{})
}

func readInputs(c *program.Call, files []effect.Word, inPlace bool) {
	for _, file := range files {
		switch {
		case file.Text == "-":
		case inPlace:
			c.Edit(file)
		default:
			c.Read(file)
		}
	}
}

func runPHP(c *program.Call) {
	code := c.AllValues("-r")
	switch file, named := c.Value("-f"); {
	case c.Has("-l", "-S"):
		c.ReadIfPaths(c.Operands)
	case named:
		runScript(c, inline.PHP, file, c.Operands, &inline.Host{})
	case len(code) == 0 && c.Dashes == 0: // what follows -- is for the code on standard input
		runSource(c, inline.PHP, c.Code(c.InputWord()), c.Operands, &inline.Host{})
	default:
		RunCode(c, inline.PHP, code, &inline.Host{})
	}
}

func runLua(c *program.Call) { RunCode(c, inline.Lua, c.AllValues("-e"), &inline.Host{}) }

// RunCode runs the code that options gave, or else the script that the first
// operand names, or else standard input.
func RunCode(c *program.Call, lang *inline.Language, code []effect.Word, host *inline.Host) {
	args := c.Operands
	switch {
	case len(code) > 0:
		runSource(c, lang, c.Code(program.JoinWith(code, "\n")), args, host)
	case len(args) > 0 && args[0].Text != "-":
		runScript(c, lang, args[0], args[1:], host)
	case !c.Is(effect.DryRun):
		runSource(c, lang, c.Code(c.InputWord()), c.OperandsFrom(1), host)
	}
}

// runScript runs a script file. What it does with its arguments is seldom in
// plain sight, so each path among them is taken to be read.
func runScript(c *program.Call, lang *inline.Language, file effect.Word, args []effect.Word, host *inline.Host) {
	c.ReadIfPaths(args)
	for _, code := range c.Scripts(file, false) {
		runSource(c, lang, code, args, host)
	}
	c.MayGenerate(file.Text, args, false) // the modules that it imports are not followed
	// These only hand their arguments to their framework.
	if name := path.Base(file.Text); program.HasField("manage.py rails artisan ace", name) {
		c.ExecWith(file.With(name), args)
	}
}
