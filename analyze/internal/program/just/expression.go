package just

import (
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/paths"
)

// An expression is parsed, and ready to be evaluated.
type expression func(*scope) string

func constant(text string) expression { return func(*scope) string { return text } }

const maxNesting = 100

func (p *parser) expression() expression {
	if p.nested > maxNesting {
		p.Rest = ""
		return constant(effect.Unknown)
	}
	var terms []expression
	var operators []string
	if p.sees("/") {
		terms = append(terms, constant(""))
	} else {
		terms = append(terms, p.value())
	}
	for {
		operator := p.takeFirst("+", "/", "||", "&&")
		if operator == "" {
			break
		}
		operators, terms = append(operators, operator), append(terms, p.value())
	}
	return func(s *scope) string {
		text := terms[0](s)
		for i, operator := range operators {
			switch {
			case len(text) > program.MaxText:
				return effect.Unknown
			case operator == "+":
				text += terms[i+1](s)
			case operator == "/":
				text += "/" + terms[i+1](s)
			case (operator == "||") == (text == ""):
				text = terms[i+1](s)
			}
		}
		return text
	}
}

// takeFirst consumes and returns the first of the tokens that comes next, or "".
func (p *parser) takeFirst(tokens ...string) string {
	if i := slices.IndexFunc(tokens, p.take); i >= 0 {
		return tokens[i]
	}
	return ""
}

// inside reads an expression up to and with its closing bracket.
func (p *parser) inside(closer string) expression {
	p.nested++
	e := p.expression()
	p.take(closer)
	p.nested--
	return e
}

// arguments reads expressions up to and with a closing bracket.
func (p *parser) arguments() (args []expression) {
	p.nested++
	for before := -1; !p.take(")") && p.offset() > before; p.take(",") {
		before = p.offset()
		args = append(args, p.expression())
	}
	p.nested--
	return args
}

func (p *parser) value() expression {
	if p.take("(") {
		return p.inside(")")
	}
	isCode := p.sees("`")
	if text, ok := p.literal(); ok && isCode {
		return func(s *scope) string { return s.output(text, nil) }
	} else if ok {
		return constant(text)
	}
	switch name := p.name(); {
	case name == "if":
		return p.conditional()
	case name == "x" && (p.sees(`"`) || p.sees("'")):
		text, _ := p.literal()
		return func(s *scope) string { return s.expandShell(text) }
	case name == "f" && (p.sees(`"`) || p.sees("'")):
		text, _ := p.literal()
		return func(s *scope) string { return s.interpolate(text) }
	case p.Take("("):
		args := p.arguments()
		return func(s *scope) string { return s.call(name, args) }
	default:
		return func(s *scope) string { return s.lookUp(name) }
	}
}

// conditional reads what follows "if".
func (p *parser) conditional() expression {
	p.nested++
	left := p.expression()
	operator := p.takeFirst("==", "!=", "=~", "!~")
	right := p.expression()
	p.take("{")
	yes, no := p.inside("}"), constant(effect.Unknown)
	if p.take("else") && p.take("{") {
		no = p.inside("}")
	} else if p.nested < maxNesting && p.take("if") {
		no = p.conditional()
	}
	p.nested--
	return func(s *scope) string {
		a, b := left(s), right(s)
		holds := truth.Of(a == b)
		if strings.HasSuffix(operator, "~") {
			holds = regex.Test(b, false)(a)
		}
		if strings.HasPrefix(operator, "!") {
			holds = holds.Not()
		}
		switch {
		case program.HasHole(a+b) || holds == truth.Maybe:
			return recipe.Either(yes(s), no(s), effect.Unknown)
		case holds == truth.Yes:
			return yes(s)
		}
		return no(s)
	}
}

// literal consumes a string in any kind of quotes, or code in backticks.
func (p *parser) literal() (text string, ok bool) {
	quote := p.takeFirst(`"""`, "'''", "```", `"`, "'", "`")
	if quote == "" {
		return "", false
	}
	end := 0
	for end < len(p.Rest) && !strings.HasPrefix(p.Rest[end:], quote) {
		if p.Rest[end] == '\\' && quote[0] == '"' {
			end++
		}
		end++
	}
	text = p.Next(end)
	p.Take(quote)
	if quote[0] == '"' {
		text = escape.Decode(strings.ReplaceAll(text, "\\\n", ""), escape.Format)
	}
	return text, true
}

// call evaluates one of just's functions.
func (s *scope) call(name string, expressions []expression) string {
	args := make([]string, max(len(expressions), 3))
	for i, e := range expressions {
		args[i] = e(s)
	}
	switch strings.Replace(name, "directory", "dir", 1) {
	case "justfile_dir":
		return s.root
	case "source_dir", "module_dir":
		return path.Dir(s.at.Source.File)
	case "justfile", "source_file":
		return s.at.Source.File
	case "just_executable":
		return "just"
	case "invocation_dir", "invocation_dir_native":
		return s.Dir
	case "home_dir":
		return s.Home
	case "os":
		return thisSystem()
	case "os_family":
		return "unix"
	case "env", "env_var", "env_var_or_default":
		if value, ok := recipe.Getenv(s.Call, args[0]); ok {
			return s.inputs.Use(value)
		} else if len(expressions) > 1 {
			return args[1]
		}
	case "require", "which", "clean":
		return args[0]
	case "trim":
		return strings.TrimSpace(args[0])
	case "quote":
		return shellwords.Quote(args[0])
	case "join":
		return path.Join(args...)
	case "absolute_path", "canonicalize":
		return recipe.Resolve(s.Call, s.dir, args[0])
	case "path_exists":
		if kind := s.Kind(recipe.Resolve(s.Call, s.dir, args[0])); kind == paths.Missing || kind&paths.Missing == 0 {
			return strconv.FormatBool(kind != paths.Missing)
		}
	case "shell":
		return s.output(args[0], args[1:max(1, len(expressions))])
	}
	return recipe.Unknown(s.Call, "{{"+name+"(…)}}")
}

// expandShell is a string such as x'~/$NAME'.
func (s *scope) expandShell(text string) string {
	return os.Expand(pathname.ExpandHome(text, s.Home), func(name string) string { return s.call("env", []expression{constant(name)}) })
}

// thisSystem is just's name for the operating system.
func thisSystem() string {
	if runtime.GOOS == "darwin" {
		return "macos"
	}
	return runtime.GOOS
}
