package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// isDatabase reports whether an address is that of an SQL database: on a server, in a file or in memory.
func isDatabase(address string) bool {
	if scheme, _, isURL := strings.Cut(address, "://"); isURL {
		return scheme == "postgres" || scheme == "postgresql" || scheme == "mysql"
	}
	extensions := []string{".db", ".sqlite", ".sqlite3", ".duckdb"}
	return address == ":memory:" || !strings.Contains(address, ":") && slices.Contains(extensions, path.Ext(address))
}

func connect(c *call) value {
	address := c.arg(1)
	connection := accessText(c)
	if len(address.texts) == 1 && isDatabase(address.first()) {
		return clientOf(address.first())
	}
	return connection
}

// openDatabase is connect for a constructor, which has no receiver.
func openDatabase(c *call) value {
	c.args = append([]value{{}}, c.args...)
	return connect(c)
}

// query sends a string to a database, if it starts as SQL does.
func query(c *call) value {
	for _, arg := range c.args[:min(2, len(c.args))] {
		switch client := c.arg(0); {
		case arg.kind != textKind || len(arg.texts) == 0 || !isSQL(arg.texts[0]):
		case client.kind == clientKind && isDatabase(client.name):
			c.act(Query, arg, textValue(client.name))
		default:
			c.act(Query, arg)
		}
	}
	return c.unlisted(value{}, c.args)
}

// newSQLTag returns a function that sends the template string after it.
func newSQLTag(c *call) value {
	c.unlisted(value{}, c.args)
	return symbolValue("sql")
}

// wipes reports the query that a method of an ORM or a driver amounts to, if it takes all the data.
func (c *call) wipes(all bool, language effect.Language, text string) value {
	if all && c.runsNow() {
		c.report(Action{Op: Query, Language: language}, textValue(text).at(c.span))
	}
	return c.unlisted(c.arg(0), c.rest())
}

func dropTables(c *call) value      { return c.wipes(true, effect.SQL, "DROP TABLE t") }
func truncateTable(c *call) value   { return c.wipes(len(c.args) == 1, effect.SQL, "TRUNCATE t") }
func dropCollections(c *call) value { return c.wipes(true, effect.Mongo, "db.dropDatabase()") }
func flushKeys(c *call) value       { return c.wipes(true, effect.Redis, "FLUSHALL") }

// syncTables is Sequelize's sync({force: true}), which drops each table first.
func syncTables(c *call) value {
	return c.wipes(len(c.args) == 2 && c.hasOption("force"), effect.SQL, "DROP TABLE t")
}

// deleteRows takes every row if it is called on a model. What a filter returns is no symbol.
func deleteRows(c *call) value {
	return c.wipes(c.arg(0).kind == symbolKind && len(c.args) == 1, effect.SQL, "DELETE FROM t")
}

// updateRows is deleteRows for a method that sets columns.
func updateRows(c *call) value {
	return c.wipes(c.arg(0).kind == symbolKind, effect.SQL, "UPDATE t SET c")
}

// deleteDocuments takes everything if its filter is missing or empty.
func deleteDocuments(c *call) value {
	filter := c.arg(1)
	return c.wipes(len(c.args) == 1 || filter.kind == listKind && len(filter.items) == 0, effect.Mongo, "db.c.deleteMany({})")
}

// allRows is the method all, which stands for the model or the client that it is called on.
func allRows(c *call) value {
	if receiver := c.arg(0); len(c.args) == 1 && (receiver.kind == symbolKind || receiver.kind == clientKind) {
		return receiver
	}
	return c.unlisted(c.arg(0), c.rest())
}

func isSQL(text string) bool {
	starts := []string{"SELECT", "INSERT", "UPDATE", "DELETE", "DROP", "TRUNCATE", "CREATE", "ALTER", "WITH", "BEGIN", "PRAGMA", "SET", "USE", "--"}
	words := strings.Fields(text[:min(len(text), 256)])
	return len(words) > 0 && slices.Contains(starts, strings.ToUpper(strings.TrimSuffix(words[0], ";")))
}
