package just

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/internal/ascii"
	"github.com/bulkhead/bulkhead/paths"
)

// A justfile is the text of one module, with what it imports.
type justfile struct {
	dir       string // where its recipes run
	variables map[string]*assignment
	order     []string // of the variables
	recipes   map[string]*definition
	first     *definition // the default recipe
	aliases   map[string]string
	modules   map[string]string // the file of each
	settings  map[string]string
	depth     int // of imports, while it is read
}

type assignment struct {
	expression
	at       effect.Place
	exported bool

	value *recipe.Value // once it is evaluated
}

// A definition is one recipe.
type definition struct {
	name          string
	at            effect.Place // of its first line
	attributes    map[string]string
	parameters    []parameter
	before, after []dependency
	body          []effect.Place // each line, with its line break
}

type parameter struct {
	name               string
	variadic, exported bool
	otherwise          expression
}

type dependency struct {
	name string
	args []expression
}

// A parser reads text from left to right. A line that it does not understand is skipped.
type parser struct {
	*program.Call
	source *effect.Source
	scan.Scanner
	nested int // how many brackets are open, within which line breaks are blanks
}

func newParser(c *program.Call, source *effect.Source) *parser {
	return &parser{Call: c, source: source, Scanner: scan.Scanner{Rest: source.Text}}
}

func (p *parser) offset() int { return len(p.source.Text) - len(p.Rest) }

func (p *parser) from(start int) effect.Place {
	return effect.Place{Source: p.source, Span: effect.Span{Start: start, End: p.offset()}}
}

func (p *parser) skipBlanks() {
	for {
		p.While(" \t\r\uFEFF")
		switch {
		case p.Sees("\\\n"), p.Sees("\\\r\n"),
			p.nested > 0 && (p.Sees("\n") || p.Sees("#")):
			p.skipLine()
		default:
			return
		}
	}
}

func (p *parser) skipLine() { _, p.Rest, _ = strings.Cut(p.Rest, "\n") }

// sees reports whether the token comes next, after any blanks.
func (p *parser) sees(token string) bool {
	p.skipBlanks()
	return p.Sees(token)
}

// take consumes the token if it comes next, after any blanks.
func (p *parser) take(token string) bool { return p.sees(token) && p.Take(token) }

// name consumes a name, or returns "".
func (p *parser) name() string {
	p.skipBlanks()
	isNamePart := func(r rune) bool { return r == '-' || ascii.IsWord(r) }
	return p.Next(len(p.Rest) - len(strings.TrimLeftFunc(p.Rest, isNamePart)))
}

// path consumes a name that may lead through modules, as a::b does.
func (p *parser) path() string {
	name := p.name()
	for name != "" && p.take("::") {
		name += "::" + p.name()
	}
	return name
}

// read adds a file's items to the justfile. imported holds the files that have been read.
func (j *justfile) read(c *program.Call, file string, imported map[string]bool) {
	if imported[file] {
		return
	}
	imported[file] = true
	source := recipe.Open(c, file)
	if source == nil {
		return
	}
	j.depth++
	defer func() { j.depth-- }()
	p := newParser(c, source)
	attributes := map[string]string{}
	for p.Rest != "" && c.Spend(1) {
		switch {
		case p.sees("#"), p.sees("\n"):
			p.skipLine()
		case p.take("["):
			p.attributes(attributes)
			p.skipLine()
		default:
			j.item(p, attributes, imported)
			attributes = map[string]string{}
		}
	}
}

func (p *parser) attributes(into map[string]string) {
	for more := true; more; more = p.take(",") {
		name, value := p.name(), ""
		if p.take(":") {
			value, _ = p.literal()
		} else if p.take("(") {
			value, _ = p.literal()
			p.Until(")\n")
			p.take(")")
		}
		into[name] = value
	}
}

// item reads a setting, an assignment, an import, a module, an alias or a recipe.
func (j *justfile) item(p *parser, attributes map[string]string, imported map[string]bool) {
	start := p.offset()
	p.take("@")
	keyword := p.name()
	afterKeyword, dir := p.Rest, path.Dir(p.source.File)
	optional := p.take("?")
	name := p.name()
	file, isQuoted := p.literal()
	switch {
	case keyword == "import" && isQuoted:
		file = recipe.Resolve(p.Call, dir, file)
		if !optional || p.Kind(file) != paths.Missing {
			j.read(p.Call, file, imported)
		}
	case keyword == "mod" && name != "" && !p.sees(":") && !p.sees("="):
		j.modules[name] = moduleFile(p.Call, dir, name, file)
	case keyword == "alias" && name != "" && p.take(":="):
		j.aliases[name] = p.path()
	case keyword == "set" && name != "" && (p.sees(":=") || p.sees("\n") || p.sees("#")):
		j.settings[name] = p.setting()
	case keyword != "" && p.take(":="):
		a := &assignment{expression: p.expression(), exported: keyword == "export" && name != ""}
		p.skipLine()
		name, a.at = cmp.Or(name, keyword), p.from(start)
		j.variables[name], j.order = a, append(j.order, name)
		return
	case keyword != "":
		p.Rest = afterKeyword
		j.add(p.definition(start, keyword, attributes))
		return
	}
	p.skipLine()
}

func moduleFile(c *program.Call, dir, name, given string) string {
	if given == "" {
		return recipe.In(c, dir, name+".just", name+"/mod.just", name+"/justfile", name+"/Justfile", name+"/.justfile")
	}
	given = recipe.Resolve(c, dir, given)
	return cmp.Or(recipe.In(c, given, "mod.just", "justfile", "Justfile", ".justfile"), given)
}

// setting returns a setting's value, or the first of a list of them.
func (p *parser) setting() string {
	if !p.take(":=") {
		return "true"
	}
	p.take("[")
	if text, ok := p.literal(); ok {
		return text
	}
	return p.name()
}

func (j *justfile) add(d *definition) {
	isFor := func(system string) bool { _, ok := d.attributes[system]; return ok }
	if slices.ContainsFunc([]string{"linux", "macos", "windows", "unix"}, isFor) && !isFor("unix") && !isFor(thisSystem()) {
		return
	}
	j.recipes[d.name] = d
	if j.first == nil && j.depth == 1 || isFor("default") {
		j.first = d
	}
}

func (p *parser) definition(start int, name string, attributes map[string]string) *definition {
	d := &definition{name: name, attributes: attributes}
	for {
		param := parameter{variadic: p.take("+") || p.take("*"), exported: p.take("$"), name: p.name()}
		if param.name == "" {
			break
		}
		if p.take("=") {
			param.otherwise = p.value()
		}
		d.parameters = append(d.parameters, param)
	}
	if p.take(":") {
		d.before = p.dependencies()
	}
	if p.take("&&") {
		d.after = p.dependencies()
	}
	p.skipLine()
	d.at = p.from(start)
	for p.Rest != "" && strings.IndexByte(" \t\r\n", p.Rest[0]) >= 0 {
		start := p.offset()
		p.skipLine()
		d.body = append(d.body, p.from(start))
	}
	for len(d.body) > 0 && strings.TrimSpace(d.body[0].Raw()) == "" {
		d.body = d.body[1:]
	}
	return d
}

func (p *parser) dependencies() (all []dependency) {
	for {
		hasArguments := p.take("(")
		d := dependency{name: p.path()}
		if d.name == "" {
			return all
		}
		if hasArguments {
			d.args = p.arguments()
		}
		all = append(all, d)
	}
}
