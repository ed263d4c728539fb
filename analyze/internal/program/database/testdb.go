package database

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/network"
	"github.com/bulkhead/bulkhead/analyze/internal/query"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// A connection is the server and the database that a client is given.
type connection struct {
	hosts []string // every one that is named, since which of them wins depends on the client
	name  string
}

// add takes in a database's name, a URL, or libpq's "host=… dbname=…".
func (to *connection) add(text string) {
	switch _, rest, isURL := strings.Cut(text, "://"); {
	case isURL:
		rest, parameters, _ := strings.Cut(rest, "?")
		to.hosts = append(to.hosts, network.Host(text))
		_, to.name, _ = strings.Cut(rest, "/")
		if parameters != "" {
			to.add(strings.ReplaceAll(parameters, "&", " "))
		}
	case strings.Contains(text, "="):
		for setting := range strings.FieldsSeq(text) {
			switch key, value, _ := strings.Cut(setting, "="); key {
			case "host", "hostaddr", "service":
				to.hosts = append(to.hosts, value)
			case "dbname":
				to.name = value
			}
		}
	case program.HasHole(text): // it may be a URL
		to.hosts, to.name = append(to.hosts, text), text
	case strings.Contains(text, "/"): // mongosh's host/database
		to.add("mongodb://" + text)
	case text != "":
		to.name = text
	}
}

func (to *connection) isLocal(c *program.Call) bool {
	isAway := func(host string) bool { return !network.IsLocal(c, host) && !strings.HasPrefix(host, "/") }
	return !isAway("localhost") && !slices.ContainsFunc(to.hosts, isAway)
}

// isTestName reports whether a database is named for tests, as Rails or as Django does it.
// Tests that run in parallel add a number.
func isTestName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(strings.TrimRight(name, "_-0123456789"), "_test") || strings.HasPrefix(name, "test_")
}

// isScratchFile reports whether a database is in memory, in /tmp, or in a file that is named for tests.
func isScratchFile(c *program.Call, name string) bool {
	if name == ":memory:" || !effect.IsKnown(name) || c.Is(effect.Remote) {
		return name == ":memory:"
	}
	file := c.Realpath(name)
	dir, base := path.Split(strings.TrimPrefix(file, "/private"))
	// A directory below /tmp may be a project, but a database that is not there yet holds nothing.
	inTemp := dir == "/tmp/" || strings.HasPrefix(dir, "/tmp/") && !pathname.Within(file, c.Home) && !pathname.Within(file, c.Start) && c.Kind(file) == paths.Missing
	stem := strings.TrimSuffix(base, path.Ext(base))
	return inTemp || stem == "test" || isTestName(stem)
}

// noteTestData records whether a client of PostgreSQL, MySQL or MongoDB can
// harm only a test database on this machine. Its queries must have been sent.
func noteTestData(c *program.Call) {
	to := connection{hosts: c.Texts("--host", "--login-path", "--defaults-file")}
	for _, variable := range [...]string{"PGHOST", "PGHOSTADDR", "PGSERVICE", "MYSQL_HOST"} {
		if host, ok := c.Getenv(variable); ok && len(to.hosts) == 0 {
			to.hosts = append(to.hosts, host)
		}
	}
	to.add(c.Exported("PGDATABASE"))
	to.add(c.Operand(0))
	if c.Program == "mysqladmin" && len(c.Operands) == 2 { // drop NAME
		to.name = c.Operands[1].Text
	}
	for _, name := range c.Texts("--dbname", "--database") {
		to.add(name)
	}
	queries := c.Effects.Queries[firstQuery(c):]
	strays := func(q effect.Query) bool { return !staysInTests(q, isTestName(to.name)) }
	if to.isLocal(c) && (len(queries) > 0 || isTestName(to.name)) && !slices.ContainsFunc(queries, strays) {
		c.Traits |= effect.OnTestData
	}
}

// noteScratchFile is noteTestData for a database that is a file.
func noteScratchFile(c *program.Call) {
	isScratch := len(c.Operands) == 0 || isScratchFile(c, c.Operands[0].Text)
	if isScratch && !slices.ContainsFunc(c.Effects.Queries[firstQuery(c):], opensAnother) {
		c.Traits |= effect.OnTestData
	}
}

func opensAnother(q effect.Query) bool {
	text := strings.ToUpper(q.Text)
	return strings.Contains(text, "ATTACH") || strings.Contains(text, ".OPEN")
}

// staysInTests reports whether a query changes only test databases, given whether it is sent to one.
func staysInTests(q effect.Query, inTest bool) bool {
	if strings.Contains(q.Text, `\c`) || !inTest && strings.Contains(q.Text, `\gexec`) { // psql connects anew, or runs what it selects
		return false
	}
	if q.Language == effect.SQL { // quoted names are wanted as words
		q.Text, q.Statements = strings.NewReplacer(`"`, "", "`", "").Replace(q.Text), nil
		query.Read(&q)
	}
	// In MySQL a schema is a database, and a dot may name another.
	leaving := "USE DATABASE GETSIBLINGDB"
	if program.HasField("mysql mycli", q.Command.Program) {
		leaving += " SCHEMA ."
	}
	return !slices.ContainsFunc(q.Statements, func(words []string) bool {
		switch {
		case len(words) > 2 && words[0] == "DROP" && words[1] == "DATABASE":
			name := slices.IndexFunc(words[2:], func(word string) bool { return word != "IF" && word != "EXISTS" })
			return name < 0 || !isTestName(words[2+name])
		case program.HasField("SELECT CREATE GRANT SHOW", words[0]):
			return false
		}
		return !inTest || slices.ContainsFunc(words, func(word string) bool { return program.HasField(leaving, word) })
	})
}

// NoteTestEnvironment records whether the call points a framework's database
// tasks at test data: by its test environment, or by the URL of a test database.
func NoteTestEnvironment(c *program.Call) {
	setting := func(name string) string {
		for _, w := range c.Operands { // rake takes settings among its tasks
			if value, ok := strings.CutPrefix(w.Text, name+"="); ok {
				return value
			}
		}
		return c.Exported(name)
	}
	// A URL wins over the environment's name, even one that the call has not set itself.
	inherited, _ := c.Getenv("DATABASE_URL")
	url := cmp.Or(c.ValueText("--url"), c.ValueText("-database"), setting("DATABASE_URL"))
	if i := slices.IndexFunc(c.Operands, func(w effect.Word) bool { return strings.Contains(w.Text, "://") }); i >= 0 && url == "" {
		url = c.Operands[i].Text
	}
	if scheme, file, _ := strings.Cut(url, ":"); scheme == "file" && isScratchFile(c, file) {
		c.Traits |= effect.OnTestData
		return
	}
	var to connection
	to.add(cmp.Or(url, inherited))
	var stage string
	switch c.Program {
	case "rails", "rake":
		stage = setting("RAILS_ENV")
	case "mix":
		stage = setting("MIX_ENV")
	}
	chosen := stage == "test" || url != ""
	reachesAll := slices.ContainsFunc(c.Operands, func(w effect.Word) bool { return strings.HasSuffix(w.Text, ":all") })
	if chosen && !reachesAll && to.isLocal(c) && (to.hosts == nil && stage == "test" || isTestName(to.name)) {
		c.Traits |= effect.OnTestData
	}
}
