package database

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/query"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/paths"
)

// queryFile sends a file's text to the database.
func queryFile(c *program.Call, language effect.Language, file effect.Word) {
	for _, s := range c.Scripts(file, false) {
		text := effect.Word{Text: s.Text, Place: file.Place}
		if s.File != "" {
			text.Place = draft.Whole(s)
		}
		c.Query(language, text)
	}
}

// QueryFiles sends the SQL in each file that --file names.
func QueryFiles(c *program.Call) {
	for _, o := range c.Options {
		if o.HasValue && (o.Is("--file") || o.Is("-file")) {
			queryFile(c, effect.SQL, o.Value)
		}
	}
}

// RunSQLClient is the Run of a client that takes SQL from options, files or standard input.
func RunSQLClient(c *program.Call) {
	QueryFiles(c)
	if !c.Has("--command", "--execute", "--query", "--file") {
		queryInput(c)
	}
	followEscapes(c)
}

// queryInput sends standard input, and the statements that another client may have built for it.
func queryInput(c *program.Call) {
	for from := range flow.Upstream(c.Command) {
		for _, q := range c.Effects.Queries {
			if q.Command != from {
				continue
			}
			for _, text := range query.Quoted(&q) {
				c.Query(effect.SQL, effect.Word{Text: text, Place: q.Place})
			}
		}
	}
	c.Query(effect.SQL, c.InputWord())
}

func runEmbeddedSQL(c *program.Call) {
	QueryFiles(c)
	if len(c.Operands) < 2 {
		queryInput(c)
	}
	followEscapes(c)
}

// runSQLFile is runEmbeddedSQL for a database that is a file.
func runSQLFile(c *program.Call) {
	readOnly := c.Has("-readonly")
	if uri, ok := strings.CutPrefix(c.Operand(0), "file:"); ok {
		name, parameters, _ := strings.Cut(uri, "?")
		c.Operands[0].Text = name
		c.Read(c.Operands[0])
		readOnly = readOnly || strings.Contains(parameters, "mode=ro")
	}
	runEmbeddedSQL(c)
	noteScratchFile(c)
	if !readOnly && slices.ContainsFunc(c.Effects.Queries[firstQuery(c):], changesDatabase) {
		editDatabase(c)
	}
}

// Send records SQL that inline code sends to a database: a URL, a file or ":memory:".
func Send(c *program.Call, address, sql effect.Word) {
	q := effect.Query{Text: sql.Text, Command: c.Command}
	query.Read(&q)
	if strings.Contains(address.Text, "://") {
		var to connection
		to.add(address.Text)
		if !to.isLocal(c) || !staysInTests(q, isTestName(to.name)) {
			c.Query(effect.SQL, sql)
		}
		return
	}
	if !isScratchFile(c, address.Text) || opensAnother(q) {
		c.Query(effect.SQL, sql)
	}
	if changesDatabase(q) && c.Kind(address.Text) == paths.File {
		c.Alter(address, effect.Edit)
	}
}

// writesToAttached reports whether the command changes a table whose name says its database, as in other.orders.
func writesToAttached(c *program.Call) bool {
	return slices.ContainsFunc(c.Effects.Queries[firstQuery(c):], func(q effect.Query) bool {
		return slices.ContainsFunc(q.Statements, func(words []string) bool {
			return program.HasField("INSERT REPLACE UPDATE DELETE DROP ALTER", words[0]) && slices.Contains(words[:min(len(words), 4)], ".")
		})
	})
}

func changesDatabase(q effect.Query) bool { return q.Does&effect.Writes != 0 }

// firstQuery returns the index of the first of the queries that the command has just sent.
func firstQuery(c *program.Call) int {
	first := len(c.Effects.Queries)
	for first > 0 && c.Effects.Queries[first-1].Command == c.Command {
		first--
	}
	return first
}

// followEscapes follows the ways out of SQL, to files and to the shell, in the
// queries that the command has sent.
func followEscapes(c *program.Call) {
	const mostFiles = 64 // a script may include itself
	c.Stdin = ""
	for i, own := firstQuery(c), len(c.Effects.Queries); i < min(len(c.Effects.Queries), own+mostFiles); i++ {
		if q := c.Effects.Queries[i]; q.Command == c.Command {
			for line := range strings.Lines(q.Text) {
				clientCommand(c, effect.Word{Text: strings.TrimSpace(line), Place: q.Place})
			}
			fileLiterals(c, &q)
		}
	}
}

// clientCommand follows a line that the client acts on itself.
func clientCommand(c *program.Call, line effect.Word) {
	name, rest, _ := strings.Cut(line.Text, " ")
	rest = strings.TrimSpace(rest)
	file := line.With(strings.Trim(rest, `'";`))
	switch name {
	case `\!`, ".shell", ".system", "system":
		c.RunHelper(line.With(rest))
	case `\i`, `\ir`, `\include`, `\.`, ".read", "source":
		queryFile(c, effect.SQL, file)
	case `\o`, `\out`, ".output", ".once", ".save", ".backup":
		if code, piped := strings.CutPrefix(file.Text, "|"); piped {
			c.RunHelper(line.With(code))
		} else {
			c.Write(file, c.UnknownContent())
		}
	case ".import":
		for word := range strings.FieldsSeq(rest) {
			c.ReadIfPath(line.With(strings.Trim(word, `'"`)))
		}
	}
}

// fileLiterals records the files named by the strings that follow a word such as readfile or outfile.
func fileLiterals(c *program.Call, q *effect.Query) {
	copies := c.Program == "duckdb" || strings.Contains(strings.ToLower(q.Text), "copy ")
	query.Strings(q, func(word, name string) {
		switch file := (effect.Word{Text: name, Place: q.Place}); {
		case program.HasField("READFILE LOAD_FILE INFILE PG_READ_FILE PG_READ_BINARY_FILE", word), strings.HasPrefix(word, "READ_"):
			c.Read(file)
		case program.HasField("WRITEFILE OUTFILE DUMPFILE", word):
			c.Write(file, c.UnknownContent())
		case program.HasField("ATTACH DATABASE", word) && writesToAttached(c):
			c.Alter(file, effect.Edit)
		case word == "FROM" && copies:
			c.ReadIfPath(file)
		}
	})
}
