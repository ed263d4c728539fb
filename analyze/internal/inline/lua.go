package inline

import "strings"

// Lua is the language of lua.
var Lua = &Language{
	program: "lua", tables: [][]entry{luaLibrary},
	comments: []comment{{"--", "\n"}}, quotes: []quoting{doubleQuotes, singleQuotes}, ownToken: (*lexer).longBrackets,
	dot: ".", joins: "..", declarators: []string{"local"}, keyMarks: []string{":"}, endBlocks: true, closures: true,
}

var luaLibrary = []entry{
	{names: "io.open", run: open},
	{names: "io.lines io.input dofile loadfile", run: readFile},
	{names: "io.output", run: access, op: Write},
	{names: "os.remove", run: access, op: Delete},
	{names: "os.rename", run: transfer, op: Move},

	{names: "os.tmpname", run: tempName},
	{names: "=arg", run: scriptAndArguments},
	{names: "os.getenv", run: getenv},

	{names: "os.execute io.popen", run: spawn, op: Shell},
	{names: "load loadstring", run: eval},

	{names: "print io.write", run: printOut},
	{names: "string.format", run: format},
	{names: "assert tostring", run: same},
	{names: "ipairs", run: enumerate},
}

// longBrackets reads a string or a comment in long brackets, if one comes next.
func (l *lexer) longBrackets(byte) bool {
	if l.sees("--") && l.longCloser(l.pos+2) != "" {
		l.comment(l.longCloser(l.pos + 2))
		return true
	}
	closer := l.longCloser(l.pos)
	if closer != "" {
		l.string(len(closer), quoting{kind: stringToken, chars: rawChars, closer: closer})
	}
	return closer != ""
}

// longCloser returns what closes Lua's [[ or [=[, if one is at an offset.
func (l *lexer) longCloser(at int) string {
	if l.at(at) != '[' {
		return ""
	}
	rest := strings.TrimLeft(l.text[at+1:], "=")
	if !strings.HasPrefix(rest, "[") {
		return ""
	}
	return "]" + l.text[at+1:len(l.text)-len(rest)] + "]"
}
