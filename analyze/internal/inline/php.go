package inline

import "strings"

// PHP is the language of php.
var PHP = &Language{
	program: "php", tables: [][]entry{phpLibrary},
	// The markup around the code is only printed. After __halt_compiler comes data, such as the archive of a phar.
	comments: []comment{{"#", "\n"}, {"//", "\n"}, {"/*", "*/"}, {"?>", "<?"}, {"__HALT_COMPILER(", ""}, {"__halt_compiler(", ""}},
	quotes:   shellQuotes, embeds: []string{"{$"}, sigils: "$", quotedSigils: "$", ownToken: (*lexer).phpToken,
	defines: "function", dot: "->", joins: ".", declarators: []string{"const", "var"}, keyMarks: []string{":"},
	loopHead: (*process).foreachAs, semicolons: true,
}

var phpLibrary = []entry{
	{names: "fopen gzopen SplFileObject", run: open},
	{names: "file_get_contents file readfile parse_ini_file show_source highlight_file require require_once include include_once", run: readFileOrURL},
	{names: "file_put_contents", run: writeFile, op: Write},
	{names: "fwrite fputs", run: writeOpenFile},
	{names: "chmod chown touch", run: access, op: Change},
	{names: "mkdir", run: access, op: Mkdir},
	{names: "unlink rmdir", run: access, op: Delete},
	{names: "copy", run: transfer, op: Copy},
	{names: "rename", run: transfer, op: Move},
	{names: "symlink link", run: transfer, op: Link},
	{names: "chdir", run: access, op: Chdir},
	{names: "glob", run: globFiles},
	{names: "scandir", run: listNames},

	{names: "realpath", run: absolute},
	{names: "dirname", run: parent},
	{names: "basename", run: baseName},
	{names: "getcwd", run: currentDir},
	{names: "sys_get_temp_dir", run: tempDir},
	{names: "tempnam", run: tempName},
	{names: "=__FILE__", run: scriptFile},
	{names: "=__DIR__", run: scriptDir},
	{names: "=DIRECTORY_SEPARATOR", run: func(*call) value { return textValue("/") }},
	{names: "=PHP_BINARY", run: interpreter},
	{names: "=$argv", run: scriptAndArguments},
	{names: "=$_ENV", run: environment},
	{names: "getenv", run: getenv},

	{names: "system exec shell_exec passthru popen", run: spawn, op: Shell},
	{names: "escapeshellarg", run: shellQuote},
	{names: "eval", run: eval},
	{names: "any.exec any.query any.prepare any.statement any.unprepared mysqli_query pg_query", run: query},
	{names: "any.truncate", run: truncateTable},

	{names: "echo print printf print_r var_dump die", run: printOut},
	{names: "sprintf", run: format},
	{names: "array", run: listOfArguments},
	{names: "trim rtrim", run: same},
	{names: "array_map", run: mapOver},
}

func readFileOrURL(c *call) value {
	if name := c.path().first(); strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") {
		return download(c)
	}
	return readFile(c)
}

// phpToken reads the markup that a file starts with, or a here-document, if that comes next.
func (l *lexer) phpToken(c byte) bool {
	if c == '<' && len(l.tokens) == 0 && !l.sees("<?") {
		l.comment("<?")
		return true
	}
	return l.heredoc("<<<")
}

// foreachAs reads ($list as $item).
func (p *process) foreachAs() {
	if p.kind() == parenToken {
		p.within(p.inside(), func() {
			if list := p.expression(); p.take("as") {
				p.set(p.textAt(p.end-1), p.element(list))
			}
		})
	}
}
