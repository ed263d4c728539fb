package inline

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// Perl is the language of perl.
var Perl = &Language{
	program: "perl", tables: [][]entry{perlLibrary},
	comments: hashComments, lineComments: []comment{{"=", "\n=cut"}, {"__END__", ""}, {"__DATA__", ""}},
	quotes: shellQuotes, embeds: []string{"${", "@{"}, sigils: "$@%", quotedSigils: "$@",
	ownToken: (*lexer).perlToken, ownWord: (*lexer).quoteOperator, loopHead: (*process).perlLoopHead,
	defines: "sub", dot: "->", joins: ".", declarators: []string{"my", "our", "local"}, keyMarks: []string{":", "=>"},
	modifiers:  []string{"if", "unless", "while", "for", "foreach"},
	semicolons: true, regexes: true, bareCalls: true, barewords: true, sigilsByUse: true, closures: true,
}

var perlLibrary = []entry{
	{names: "open", run: perlOpen},
	{names: "read_file read_text read_lines slurp File.Slurp.read_file path.slurp path.slurp_utf8 path.lines", run: readFile},
	{names: "write_file write_text File.Slurp.write_file path.spew path.spew_utf8", run: writeFile, op: Write},
	{names: "append_file path.append", run: writeFile, op: Append},
	{names: "IO.File.new", run: open},
	{names: "truncate", run: access, op: Write},
	{names: "chmod", run: changeMode, op: Change},
	{names: "mkdir make_path mkpath", run: access, op: Mkdir},
	{names: "unlink rmdir path.remove", run: perlDelete, op: Delete},
	{names: "rmtree remove_tree File.Path.rmtree File.Path.remove_tree path.remove_tree", run: perlDelete, op: DeleteTree},
	{names: "copy cp File.Copy.copy", run: transfer, op: Copy},
	{names: "rename move mv File.Copy.move", run: transfer, op: Move},
	{names: "symlink link", run: transfer, op: Link},
	{names: "chdir", run: access, op: Chdir},
	{names: "glob", run: perlGlob},
	{names: "opendir", run: openDirectory},

	{names: "path", run: newPath},
	{names: "catfile catdir File.Spec.catfile File.Spec.catdir", run: joinPaths},
	{names: "dirname", run: parent},
	{names: "basename", run: baseName},
	{names: "cwd getcwd", run: currentDir},
	{names: "tempdir", run: tempName},
	{names: "=$0 =__FILE__", run: scriptFile},
	{names: "=@ARGV", run: arguments},
	{names: "=%ENV", run: environment},
	{names: "shift", run: shift},
	{names: "push", run: perlPush, raw: true},

	{names: "system exec readpipe", run: spawn},
	{names: "eval", run: eval},
	{names: "get LWP.Simple.get", run: download},
	{names: "any.do any.prepare", run: query},

	{names: "print printf say warn die", run: perlPrint},
	{names: "sprintf", run: format},
	{names: "join", run: joinRest},
	{names: "sort reverse", run: same},
	{names: "keys", run: keys},
	{names: "Dumper", run: holdArguments},
}

// perlOpen takes a handle, and then a mode and a file, together or apart.
func perlOpen(c *call) value {
	spec, target := c.arg(1), c.arg(2)
	text := strings.TrimSpace(strings.Join(spec.strings(), ""))
	mode, rest := scan.While(text, "+<>|-")
	if len(c.args) == 2 {
		target = c.each(spec, func(s string) string { return strings.Trim(s, "+<>| ") }).at(spec.span)
	}
	switch {
	case strings.Contains(mode, "|") || strings.HasSuffix(text, "|"):
		c.args = append([]value{target}, c.args[min(3, len(c.args)):]...)
		return spawn(c)
	case strings.HasPrefix(rest, "&"):
		return value{}
	}
	file := c.openAs(target, strings.NewReplacer(">>", "a", ">", "w", "<", "r").Replace(mode))
	if handle := strings.Fields(c.place(c.arg(0).span).Raw()); len(handle) > 0 {
		c.set(handle[len(handle)-1], file)
	}
	return value{}
}

// perlDelete deletes $_ if it is given no file.
func perlDelete(c *call) value {
	if len(c.args) == 0 {
		c.args = []value{c.vars["$_"]}
	}
	return accessAll(c)
}

// perlPrint may be given an open file first.
func perlPrint(c *call) value {
	if c.arg(0).kind == fileKind {
		return writeOpenFile(c)
	}
	return printOut(c)
}

func perlGlob(c *call) value { return c.glob(expandUser(c), false) }

func openDirectory(c *call) value {
	c.act(List, c.arg(1))
	return value{}
}

// shift takes the first argument of the running function, or else of the program.
func shift(c *call) value {
	name := "@_"
	list, ok := c.get(name)
	if !ok {
		name = "@ARGV"
		list, ok = c.get(name)
		if !ok {
			list = arguments(c)
		}
	}
	if len(c.args) > 0 {
		return c.arg(0)
	}
	if len(list.items) == 0 {
		return value{}
	}
	c.set(name, value{kind: listKind, items: list.items[1:]})
	return list.items[0]
}

// perlPush reads its own arguments, since the array's items are spread among them.
func perlPush(c *call) value {
	list, _ := c.get(cmp.Or(c.text(), c.textAt(c.pos+1)))
	items, _ := c.arguments(true)
	return list.become(listValue(items...))
}

// perlLoopHead reads my $item (list), where the item may be left out.
func (p *process) perlLoopHead() {
	name := "$_"
	p.take("my")
	if p.kind() == wordToken {
		name = p.text()
		p.pos++
	}
	if p.kind() == parenToken {
		p.set(name, p.element(p.items(p.inside())))
	}
}

func (l *lexer) perlToken(c byte) bool {
	return l.heredoc("<<") || c == '<' && l.wantsOperand() && l.angle()
}

// angle reads Perl's <HANDLE> or <*.glob>, if that comes next.
func (l *lexer) angle() bool {
	n := strings.IndexAny(l.text[l.pos+1:], "<>\n;=")
	if n < 0 || l.text[l.pos+1+n] != '>' {
		return false
	}
	l.string(1, quoting{kind: globToken, chars: rawChars, closer: ">", interpolates: true})
	return true
}

// quoteOperator reads a string or a regular expression, if word starts one.
func (l *lexer) quoteOperator(word string, _ bool) bool {
	if after := l.at(l.pos + len(word)); after <= ' ' || strings.IndexByte("=,;)}", after) >= 0 {
		return false
	}
	switch word {
	case "q":
		l.delimited(1, stringToken, false)
	case "qq":
		l.delimited(2, stringToken, true)
	case "qx":
		l.delimited(2, commandToken, true)
	case "qw":
		l.delimited(2, wordsToken, false)
	case "m", "qr":
		l.regex(len(word), 1)
	case "s", "y", "tr":
		l.regex(len(word), 2)
	default:
		return false
	}
	return true
}
