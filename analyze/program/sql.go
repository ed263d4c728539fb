package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// queryFile sends a file's text to the database.
func (c *Call) queryFile(language effect.Language, file Word) {
	for _, s := range c.Scripts(file, false) {
		text := Word{Text: s.Text, Place: file.Place}
		if s.File != "" {
			text.Place = effect.Place{Source: s, Span: effect.Span{End: len(s.Text)}}
		}
		c.query(language, text)
	}
}

// queryFiles sends the SQL in each file that --file names.
func queryFiles(c *Call) {
	for _, o := range c.Options {
		if o.HasValue && (o.Is("--file") || o.Is("-file")) {
			c.queryFile(effect.SQL, o.Value)
		}
	}
}

func runSQLClient(c *Call) {
	queryFiles(c)
	if !c.Has("--command", "--execute", "--query", "--file") {
		c.query(effect.SQL, c.inputWord())
	}
	c.followEscapes()
}

func runEmbeddedSQL(c *Call) {
	queryFiles(c)
	if len(c.Operands) < 2 {
		c.query(effect.SQL, c.inputWord())
	}
	c.followEscapes()
}

// runSQLFile is runEmbeddedSQL for a database that is a file.
func runSQLFile(c *Call) {
	runEmbeddedSQL(c)
	if len(c.Operands) > 0 && !c.Has("-readonly") && slices.ContainsFunc(c.Effects.Queries[c.firstQuery():], changesDatabase) {
		c.touch(c.Operands[0])
	}
}

// changesDatabase reports whether a statement starts with a word that writes.
func changesDatabase(q effect.Query) bool {
	for statement := range strings.SplitSeq(q.Text, ";") {
		verb, _, _ := strings.Cut(strings.TrimSpace(statement), " ")
		if hasField("create insert update delete replace alter drop .import .restore", strings.ToLower(verb)) {
			return true
		}
	}
	return false
}

// firstQuery returns the index of the first of the queries that the command has just sent.
func (c *Call) firstQuery() int {
	first := len(c.Effects.Queries)
	for first > 0 && c.Effects.Queries[first-1].Command == c.Command {
		first--
	}
	return first
}

// followEscapes follows the ways out of SQL, to files and to the shell, in the
// queries that the command has sent.
func (c *Call) followEscapes() {
	const mostFiles = 64 // a script may include itself
	c.Stdin = ""
	for i, own := c.firstQuery(), len(c.Effects.Queries); i < min(len(c.Effects.Queries), own+mostFiles); i++ {
		if q := c.Effects.Queries[i]; q.Command == c.Command {
			for line := range strings.Lines(q.Text) {
				c.clientCommand(Word{Text: strings.TrimSpace(line), Place: q.Place})
			}
			c.fileLiterals(Word{Text: q.Text, Place: q.Place})
		}
	}
}

// clientCommand follows a line that the client acts on itself.
func (c *Call) clientCommand(line Word) {
	name, rest, _ := strings.Cut(line.Text, " ")
	rest = strings.TrimSpace(rest)
	file := line.With(strings.Trim(rest, `'";`))
	switch name {
	case `\!`, ".shell", ".system", "system":
		c.hook(line.With(rest))
	case `\i`, `\ir`, `\include`, `\.`, ".read", "source":
		c.queryFile(effect.SQL, file)
	case `\o`, `\out`, ".output", ".once", ".save", ".backup":
		if code, piped := strings.CutPrefix(file.Text, "|"); piped {
			c.hook(line.With(code))
		} else {
			c.Write(file, c.product())
		}
	case ".import":
		for word := range strings.FieldsSeq(rest) {
			c.guess(line.With(strings.Trim(word, `'"`)))
		}
	}
}

// fileLiterals records the files named by the strings that follow a word such as readfile or outfile.
func (c *Call) fileLiterals(sql Word) {
	copies := c.Name == "duckdb" || strings.Contains(strings.ToLower(sql.Text), "copy ")
	for text := sql.Text; ; {
		before, rest, _ := strings.Cut(text, "'")
		literal, rest, closed := strings.Cut(rest, "'")
		if !closed {
			return
		}
		text = rest
		before = strings.TrimRight(before, "( \t\n")
		switch word := strings.ToLower(before[strings.LastIndexAny(before, "(, \t\n")+1:]); {
		case hasField("readfile load_file infile pg_read_file pg_read_binary_file", word), strings.HasPrefix(word, "read_"):
			c.Read(sql.With(literal))
		case hasField("writefile outfile dumpfile", word):
			c.Write(sql.With(literal), c.product())
		case word == "from" && copies:
			c.guess(sql.With(literal))
		}
	}
}
