package tool

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/ident"
	"github.com/bulkhead/bulkhead/analyze/internal/parse"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/query"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// A language is one that a tool may be given code in.
type language struct {
	names string // as tools, their servers and their inputs call it, separated by spaces
	// runner is the command that runs code in it, given as one more word. It is
	// empty for bash itself, and for the languages of databases.
	runner  string
	isQuery bool
	query   effect.Language
}

var (
	bash       = language{names: "bash sh shell shellscript console terminal"}
	fish       = language{names: "fish", runner: "fish -c"}
	python     = language{names: "python py ipython jupyter notebook kernel pyodide", runner: "python3 -c"}
	javascript = language{names: "javascript js node nodejs typescript ts deno bun browser playwright puppeteer chrome", runner: "node -e"}
	sql        = language{isQuery: true, query: effect.SQL, names: "sql postgres postgresql pg psql mysql mariadb sqlite duckdb mssql oracle " +
		"db dbhub database supabase neon planetscale turso snowflake bigquery clickhouse redshift athena databricks motherduck cockroachdb neo cypher"}

	languages = []*language{
		&python, &javascript, &fish, &bash,
		{names: "zsh", runner: "zsh -c"},
		{names: "powershell pwsh", runner: "pwsh -Command"},
		{names: "ruby rb", runner: "ruby -e"},
		{names: "perl", runner: "perl -e"},
		{names: "php tinker", runner: "php -r"},
		{names: "lua", runner: "lua -e"},
		{names: "redis valkey", isQuery: true, query: effect.Redis},
		{names: "mongo mongodb mongosh", isQuery: true, query: effect.Mongo},
		&sql,
	}
)

// languageIn returns the first language that one of the words names, or nil.
func languageIn(words []string) *language {
	for _, l := range languages {
		for name := range strings.SplitSeq(l.names, " ") {
			if slices.Contains(words, name) {
				return l
			}
		}
	}
	return nil
}

// A foundCode is all the code in a tool's input.
type foundCode struct {
	commands []string // each as bash text
	queries  []effect.Query
}

// code works out what the code in the input would do, for a tool that is known only by its name.
func (c *call) code() {
	var found foundCode
	if command := c.impliedCommand(); command != "" {
		found.commands = append(found.commands, command)
	}
	c.findCode(&found, c.input, nil, 0)
	if len(found.commands) > 0 {
		c.Command = found.script()
		_ = c.runCommand() // a field of that name need not be a directory here
	}
	c.Effects.Queries = append(c.Effects.Queries, found.queries...)
}

// script joins the commands. A tool may give each a shell of its own, or all the
// same one, so where that could matter both ways are in the text.
func (found *foundCode) script() string {
	if len(found.commands) == 1 {
		return found.commands[0]
	}
	apart := "(\n" + strings.Join(found.commands, "\n)\n(\n") + "\n)"
	changesShell := func(command string) bool { return strings.Contains(command, "cd ") || strings.Contains(command, "=") }
	if slices.ContainsFunc(found.commands[:len(found.commands)-1], changesShell) {
		return apart + "\n" + strings.Join(found.commands, "\n")
	}
	return apart
}

// findCode looks through one object of the input, whose code is in the stated language if that is not nil.
func (c *call) findCode(found *foundCode, object map[string]any, stated *language, depth int) {
	if name, ok := firstOf(object, "language", "lang", "runtime", "interpreter", "kernel", "kernel_name").(string); ok {
		// A language that is not known here is no more opened than a compiled program is.
		stated = cmp.Or(languageIn(ident.Words(strings.ToLower(name))), new(language))
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		values, isList := object[key].([]any)
		if !isList {
			values = []any{object[key]}
		}
		if argv := c.argv(key, object); argv != "" {
			c.addCode(found, &bash, argv)
			continue
		}
		for _, value := range values {
			switch value := value.(type) {
			case string:
				c.addCode(found, c.languageOf(ident.Words(key), value, stated), value)
			case map[string]any:
				if !c.name.isMessage() && depth < maxCodeDepth {
					c.findCode(found, value, stated, depth+1)
				}
			}
		}
	}
}

// maxCodeDepth is how deep in the input code is looked for. Further down is data.
const maxCodeDepth = 3

// argv returns the command that the field gives word by word, as bash text; or "".
func (c *call) argv(key string, object map[string]any) string {
	var start string
	args := texts(firstOf(object, "args", "arguments"))
	_, isList := object[key].([]any)
	switch text, isText := object[key].(string); {
	case !c.name.mayRun():
		return ""
	case key == "argv", isList && (key == "command" || key == "cmd") && !isCommandList(object[key]):
		args = texts(object[key])
	case isText && slices.Contains([]string{"command", "cmd", "program", "executable"}, key) && len(args) > 0:
		start = text
	case isList && key == "args" && firstOf(object, "command", "cmd") == nil && c.name.program() != "":
	default:
		return ""
	}
	return strings.TrimSpace(start + " " + shellwords.QuoteAll(args))
}

// isCommandList tells a list of commands from the words of one.
func isCommandList(value any) bool {
	list, _ := value.([]any)
	return len(list) > 0 && strings.Contains(strings.Join(texts(list[0]), ""), " ") && !strings.HasPrefix(texts(list[0])[0], "/")
}

// languageOf returns the language in which the tool would run the text of this field, or nil.
func (c *call) languageOf(key []string, text string, stated *language) *language {
	if len(key) == 0 || !c.name.mayRun() {
		return nil
	}
	named := cmp.Or(languageIn(c.name.words), languageIn(c.name.server))
	switch last := key[len(key)-1]; {
	case program.HasField("command commands cmd cmds cmdline commandline", last), slices.Equal(key, []string{"run"}), slices.Equal(key, []string{"command", "line"}):
		if l := cmp.Or(stated, named); l != nil && (l.isQuery || l == &fish) {
			return l
		}
		if stated != nil {
			return stated
		}
		return c.shellIfCommand(text)
	case c.name.isMessage():
		return nil
	case program.HasField("sql ddl python javascript js bash", last) && !c.name.onlyLooksAtCode():
		return cmp.Or(languageIn(key), &sql)
	case program.HasField("query queries statement statements", last):
		return c.queryLanguage(last, text, cmp.Or(stated, named))
	case program.HasField("code script source expression function snippet cell", last),
		last == "input" && c.name.says("interpreter", "repl", "python", "ipython"):
		return c.codeLanguage(text, cmp.Or(stated, languageIn(key)), named)
	case program.HasField("keys chars input text", last) && c.name.typesInTerminal() && parse.Bash(text).Err == nil:
		return &bash
	}
	return nil
}

// shellIfCommand returns bash, unless the text is rather an action of the tool's, or a sentence.
func (c *call) shellIfCommand(text string) *language {
	first, _, hasArguments := strings.Cut(strings.TrimSpace(text), " ")
	isSlashCommand := strings.LastIndexByte(first, '/') == 0
	if isSlashCommand || !c.name.runs() && (!hasArguments || parse.Bash(text).Err != nil) {
		return nil
	}
	return &bash
}

// queryLanguage tells a database's query from a search engine's.
func (c *call) queryLanguage(key, text string, named *language) *language {
	switch {
	case c.name.onlyLooksAtCode() || c.name.says("docs", "documentation", "web"):
		return nil
	case named != nil && named.isQuery:
		return named
	case hasAny(ident.Words(text), "how", "what", "why"):
		return nil
	case c.name.says("query") || c.name.runs() && key != "queries":
		return &sql
	}
	return nil
}

func (c *call) codeLanguage(text string, stated, named *language) *language {
	switch {
	case c.name.onlyLooksAtCode() || c.name.verb() != unsaid && !c.name.runs():
		return nil
	case stated != nil:
		return stated
	case named != nil && (named != &sql || c.name.says("sql")):
		return named
	case !c.name.runs():
		return nil
	}
	guessed := guessLanguage(text)
	// These are the code modes of Codex and OpenCode, whose code can only call other tools. Each of those calls is judged.
	if guessed == &javascript && (c.name.whole == "exec" || c.name.whole == "execute") {
		return nil
	}
	return guessed
}

// guessLanguage goes by the #! line, or else by the first line that looks like one language alone.
func guessLanguage(text string) *language {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		first, _, _ := strings.Cut(line, " ")
		switch {
		case strings.HasPrefix(line, "#!"):
			return cmp.Or(languageIn(ident.Words(line)), &bash)
		case program.HasField("const var await return", first), strings.Contains(line, "require("), strings.HasPrefix(line, "console."),
			first == "import" && strings.ContainsAny(line, `'"{`) && strings.Contains(line, " from "):
			return &javascript
		case program.HasField("import from def with", first), strings.HasPrefix(line, "print("), strings.HasPrefix(line, "!"), strings.HasPrefix(line, "%"):
			return &python
		case program.HasField("SELECT INSERT UPDATE DELETE DROP TRUNCATE ALTER CREATE", first):
			return &sql
		}
	}
	if parse.Bash(text).Err != nil {
		return &python
	}
	return &bash
}

func (c *call) addCode(found *foundCode, l *language, text string) {
	switch {
	case l == nil || strings.TrimSpace(text) == "":
	case l.isQuery:
		q := effect.Query{Language: l.query, Text: text, Command: &effect.Command{Name: c.name.given, Words: []effect.Word{{Text: c.name.given}}}}
		query.Read(&q)
		found.queries = append(found.queries, q)
	case l == &bash:
		if name := c.name.program(); name != "" && !strings.Contains(" "+text+" ", " "+name+" ") {
			text = name + " " + text
		}
		found.commands = append(found.commands, text)
	case l == &python:
		code, commands := withoutMagics(text)
		found.commands = append(append(found.commands, commands...), l.runner+" "+shellwords.Quote(code))
	case l.runner != "":
		found.commands = append(found.commands, l.runner+" "+shellwords.Quote(text))
	}
}

// withoutMagics parts a notebook's cell into its Python and its shell commands.
func withoutMagics(cell string) (code string, commands []string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(cell), "\n")
	if strings.HasPrefix(first, "%%") && hasAny(ident.Words(first), "bash", "sh") {
		return "", []string{rest}
	}
	var b strings.Builder
	for line := range strings.Lines(cell) {
		content := strings.TrimSpace(line)
		if command, ok := strings.CutPrefix(content, "!"); ok && !strings.HasPrefix(command, "=") {
			commands = append(commands, command)
		} else if !strings.HasPrefix(content, "%") || strings.HasPrefix(content, "% ") {
			b.WriteString(line)
			continue
		}
		b.WriteString(line[:len(line)-len(strings.TrimLeft(line, " \t"))] + "pass\n")
	}
	return b.String(), commands
}
