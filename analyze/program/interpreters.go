package program

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/inline"
	"github.com/bulkhead/bulkhead/paths"
)

const (
	nodeOptions = `-e|--eval=text -pe=text -p|--print?=text -c|--check --test -r|--require|--import|--preload=text
		--env-file|--env-file-if-exists=envfile --loader|--experimental-loader=text --input-type=text -C|--conditions=text
		--watch-path=text --test-name-pattern=prose --test-reporter=text --test-reporter-destination=change --title=text `
	denoOptions = "--env-file?=envfile -c|--config=read --import-map=read --cert=load --ext=text -p|--print --dry-run:dry"
)

// interpreterPrograms run code in the languages that [inline] reads.
var interpreterPrograms = []Program{
	{
		Names: "python python* pypy pypy* ipython ipython*", Style: Ordered, Run: runPython,
		Options: "-c=text:end -m=text:end -W=text -X=text --check-hash-based-pycs=text -h|-V:dry",
	},
	{Names: "node nodejs", Options: nodeOptions + "--run=text -v|-h:dry", Style: Ordered, Run: runNode},
	{
		Names: "tsx ts-node ts-node-esm vite-node", Style: Ordered, Run: runNode,
		Options: nodeOptions + "-P|--project|--tsconfig=read -O|--compiler-options=text",
		Subs:    []Program{{Names: "watch", Style: Ordered, Run: runNode}},
	},
	{
		Names: "bun", Options: nodeOptions + "--cwd=dir -F|--filter=text --dry-run:dry -v:dry", Style: Ordered, Run: runBun,
		Subs: []Program{
			{Names: "run", Style: Ordered, Run: runBun},
			{Names: "x", Options: npxOptions, Style: Ordered, Run: execPackage},
			{Names: "exec", Operands: "bash"},
			{Names: "test", Options: "-t|--test-name-pattern=prose --timeout=text"},
			{Names: "build", Options: "--outfile=write --outdir=change --target=text --format=text"},
			{Names: "install|i add|a remove|rm update outdated link unlink pm publish init create info audit why patch upgrade", Operands: "text..."},
		},
	},
	{
		Names: "deno", Options: denoOptions, Style: Ordered, Run: runNode,
		Subs: []Program{
			{Names: "run serve", Style: Ordered, Run: runNode},
			{Names: "eval", Style: Ordered, Run: denoEval},
			{Names: "test bench check lint fmt doc compile"},
			{Names: "task install add remove cache info publish init upgrade", Operands: "text..."},
		},
	},
	{
		Names: "perl perl*", Style: Ordered, Run: runPerl,
		Options: "-e|-E=text -i?=text -I=text -M|-m?=text -F?=text -x?=text -C?=text -D?=text -V?=text -n -p -a -c -v|-h:dry",
	},
	{
		Names: "ruby ruby* jruby", Style: Ordered, Run: runRuby,
		Options: "-e=text -i?=text -I=text -r=text -C=dir -E=text -F?=text -x?=text -W?=text -n -p -c -h:dry",
	},
	{
		Names: "awk gawk mawk nawk", Style: Ordered, Traits: effect.Filters, Run: runAwk,
		Options: `-F|--field-separator=prose -v|--assign=text -f|--file=text -E|--exec=text:end -e|--source=text
			-i|--include=text -l|--load=text -W=text`,
	},
	{
		Names: "php php*", Style: Ordered, Run: runPHP,
		Options: "-r|-B|-R|-E=text -f|-F=text -l|--syntax-check -c=read -d=text -S=text -t=text -v|-h|-i|-m:dry",
	},
	{Names: "lua lua* luajit", Options: "-e=text -l=text", Style: Ordered, Run: runLua},
}

func runPython(c *Call) {
	if module, ok := c.Value("-m"); ok {
		c.pythonModule(module)
		return
	}
	c.start(inline.Python, slices.Collect(c.Values("-c")), &inline.Host{})
}

// pythonModule runs a module of the standard library, of the project or of a tool with the same name.
func (c *Call) pythonModule(module Word) {
	args := c.Operands
	local := strings.ReplaceAll(module.Text, ".", "/")
	for _, file := range []string{local + ".py", local + "/__main__.py"} {
		if effect.IsKnown(file) && c.Kind(file) == paths.File {
			c.runScript(inline.Python, module.With(file), args, &inline.Host{})
			return
		}
	}
	switch module.Text {
	case "json.tool", "json", "zipfile", "tarfile", "http.server", "venv", "gzip", "pdb", "cProfile":
		module.Text = "python:" + module.Text
	case "django":
		module.Text = "django-admin"
	}
	c.Exec(slices.Concat([]Word{module}, args))
}

// pythonModules are the programs of Python's standard library, under names that no command has.
var pythonModules = []Program{
	{Names: "python:json.tool python:json", Options: "--indent=text", Operands: "read write", Traits: effect.Filters},
	{Names: "python:zipfile python:tarfile", Options: "-c|--create=write -e|--extract=read:change -l|--list|-t|--test=read --filter=text", Operands: "read+tree..."},
	{Names: "python:http.server", Options: "-d|--directory=list -b|--bind=text -p|--protocol=text", Operands: "text"},
	{Names: "python:venv", Options: "--prompt=text", Run: makeEnvironments},
	{Names: "python:gzip", Operands: "read..."},
	{Names: "python:pdb python:cProfile", Options: "-c|--command=text -o|--outfile=write -s|--sort=text -m=text:end", Style: Ordered, Run: debugPython},
}

func makeEnvironments(c *Call) {
	for _, dir := range c.Operands {
		if c.Has("--clear") {
			c.sweep(effect.Delete, dir, paths.Tree{})
		}
		c.mkdir(dir)
	}
}

func debugPython(c *Call) {
	if module, ok := c.Value("-m"); ok {
		c.pythonModule(module)
	} else if len(c.Operands) > 0 {
		c.runScript(inline.Python, c.Operands[0], c.Operands[1:], &inline.Host{})
	}
}

func runNode(c *Call) {
	code := slices.Concat(slices.Collect(c.Values("-e")), slices.Collect(c.Values("-pe")), slices.Collect(c.Values("-p")))
	host := &inline.Host{Echo: c.Has("-p", "-pe")}
	for module := range c.Values("-r") {
		if module.Text == "dotenv/config" {
			c.envFiles = append(c.envFiles, module.With(".env"))
		} else {
			c.guess(module)
		}
	}
	switch {
	case c.Has("--check", "--test", "--run"):
		c.guessAll(c.Operands)
	case host.Echo && len(code) == 0 && len(c.Operands) > 0:
		c.runCode(inline.JavaScript, c.Code(c.Operands[0]), c.Operands[1:], host)
	default:
		c.start(inline.JavaScript, code, host)
	}
}

// runBun runs code or a file, or else a script of package.json or an installed tool.
func runBun(c *Call) {
	if len(c.Operands) == 0 || c.Has("-e", "-p") || c.Operands[0].Text == "-" || strings.ContainsAny(c.Operands[0].Text, "./") {
		runNode(c)
	} else {
		runScriptOrTool(c)
	}
}

func denoEval(c *Call) {
	if len(c.Operands) > 0 {
		c.runCode(inline.JavaScript, c.Code(c.Operands[0]), c.Operands[1:], &inline.Host{Echo: c.Has("-p")})
	}
}

func runPerl(c *Call) { c.runOverLines(inline.Perl, c.Has("-n", "-p", "-a", "-F")) }

func runRuby(c *Call) { c.runOverLines(inline.Ruby, c.Has("-n", "-p")) }

// runOverLines runs Perl or Ruby, which with loops read each of their arguments.
func (c *Call) runOverLines(lang inline.Language, loops bool) {
	if c.Has("-c") {
		c.guessAll(c.Operands)
		return
	}
	code, files := slices.Collect(c.Values("-e")), c.Operands
	if len(code) == 0 && len(files) > 0 {
		files = files[1:]
	}
	if loops {
		c.Traits |= effect.Filters
	}
	if inPlace := c.Has("-i"); loops || inPlace {
		c.readInputs(files, inPlace)
	}
	c.start(lang, code, &inline.Host{})
}

func (c *Call) readInputs(files []Word, inPlace bool) {
	for _, file := range files {
		switch {
		case file.Text == "-":
		case inPlace:
			c.edit(file)
		default:
			c.Read(file)
		}
	}
}

func runAwk(c *Call) {
	host := &inline.Host{Vars: make(map[string]string)}
	assign := func(w Word) bool {
		name, value, ok := strings.Cut(w.Text, "=")
		if ok = ok && !strings.ContainsAny(name, "/.-"); ok {
			host.Vars[name] = value
		}
		return ok
	}
	for w := range c.Values("-v") {
		assign(w)
	}
	var code []*effect.Source
	for w := range c.Values("-e") {
		code = append(code, c.Code(w))
	}
	for _, file := range slices.Concat(slices.Collect(c.Values("-f")), slices.Collect(c.Values("-E"))) {
		code = append(code, c.Scripts(file, false)...)
	}
	files := c.Operands
	if !c.Has("-e", "-f", "-E") && len(files) > 0 {
		code, files = append(code, c.Code(files[0])), files[1:]
	}
	files = slices.DeleteFunc(slices.Clone(files), assign)
	inPlace := false
	for library := range c.Values("-i") {
		inPlace = inPlace || strings.HasPrefix(library.Text, "inplace")
	}
	c.readInputs(files, inPlace)
	for _, source := range code {
		c.runCode(inline.Awk, source, files, host)
	}
	if len(code) == 1 && !inPlace {
		c.Output = func(c *Call) string { return awkOutput(c, code[0].Text, files) }
		if separator, _ := c.Value("-F"); separator.Text == "=" && printsOnlyFirstField(code[0].Text) {
			c.hideInput()
		}
	}
}

// printsOnlyFirstField reports whether an awk program prints $1, and uses no other field.
func printsOnlyFirstField(program string) bool {
	program = strings.ReplaceAll(program, " ", "")
	return strings.Contains(program, "print$1") && strings.Count(program, "$") == strings.Count(program, "$1") &&
		strings.Count(program, "print") == strings.Count(program, "print$1")
}

// awkOutput knows the one program that is used as cut: {print $N}.
func awkOutput(c *Call, program string, files []Word) string {
	field, prints := strings.CutPrefix(strings.Join(strings.Fields(program), ""), "{print$")
	n, err := strconv.Atoi(strings.TrimRight(field, ";}"))
	separator, _ := c.Value("-F")
	if !prints || err != nil || n < 0 || len(separator.Text) > 1 || c.Has("-v") {
		return effect.Unknown
	}
	return c.mapLinesOf(files, func(line string) string {
		fields := strings.Fields(line)
		if strings.TrimSpace(separator.Text) != "" {
			fields = strings.Split(line, separator.Text)
		}
		if fields = append([]string{line}, fields...); n < len(fields) {
			return fields[n]
		}
		return ""
	})
}

func runPHP(c *Call) {
	code := slices.Collect(c.Values("-r"))
	switch file, named := c.Value("-f"); {
	case c.Has("-l", "-S"):
		c.guessAll(c.Operands)
	case named:
		c.runScript(inline.PHP, file, c.Operands, &inline.Host{})
	case len(code) == 0 && c.Dashes == 0: // what follows -- is for the code on standard input
		c.runCode(inline.PHP, c.Code(c.inputWord()), c.Operands, &inline.Host{})
	default:
		c.start(inline.PHP, code, &inline.Host{})
	}
}

func runLua(c *Call) { c.start(inline.Lua, slices.Collect(c.Values("-e")), &inline.Host{}) }

// start runs the code that options gave, or else the script that the first
// operand names, or else standard input.
func (c *Call) start(lang inline.Language, code []Word, host *inline.Host) {
	args := c.Operands
	switch {
	case len(code) > 0:
		lines := Word{Text: code[0].Text, Place: Span(code)}
		for _, line := range code[1:] {
			lines.Text += "\n" + line.Text
		}
		c.runCode(lang, c.Code(lines), args, host)
	case len(args) > 0 && args[0].Text != "-":
		c.runScript(lang, args[0], args[1:], host)
	case !c.Is(effect.DryRun):
		c.runCode(lang, c.Code(c.inputWord()), args[min(1, len(args)):], host)
	}
}

// runScript runs a script file. What it does with its arguments is seldom in
// plain sight, so each path among them is taken to be read.
func (c *Call) runScript(lang inline.Language, file Word, args []Word, host *inline.Host) {
	c.guessAll(args)
	for _, code := range c.Scripts(file, false) {
		c.runCode(lang, code, args, host)
	}
	// These only hand their arguments to their framework.
	if name := path.Base(file.Text); name == "manage.py" || name == "rails" {
		c.Exec(slices.Concat([]Word{file.With(name)}, args))
	}
}

func (c *Call) guessAll(words []Word) {
	for _, w := range words {
		c.guess(w)
	}
}
