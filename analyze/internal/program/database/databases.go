// Package database knows database clients, and reads what they send.
package database

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

const (
	postgresOptions = "-h|--host=text -p|--port=text -U|--username=text -d|--dbname=text "
	mysqlOptions    = `-h|--host=text -P|--port=text -u|--user=text -p|--password?=text -D|--database=text -S|--socket=text
		--defaults-file|--defaults-extra-file|--ssl-ca|--ssl-cert|--ssl-key=load --login-path=text
		--protocol|--default-character-set|--default-auth|--connect-timeout|--ssl-mode=text `
)

// Programs query, dump and restore databases.
var Programs = []program.Entry{
	{
		Names: "psql pgcli usql", HelperVars: "PSQL_PAGER PAGER", Run: runServerClient,
		Options: postgresOptions + `-c|--command=sql -f|--file=text -o|--output=write -L|--log-file=change -v|--set|--variable=text
			-F|--field-separator=text -R|--record-separator=text -P|--pset=text -T|--table-attr=text`,
	},
	{
		Names: "pg_dump pg_dumpall", Operands: "text...",
		Options: postgresOptions + "-f|--file=write -t|--table=text -n|--schema=text -F|--format=text",
	},
	{Names: "createdb createuser dropuser", Options: postgresOptions},
	{Names: "dropdb pg_restore", Options: postgresOptions, Operands: "path...", Run: noteTestData},
	{Names: "mysql|mariadb mycli", Options: mysqlOptions + "-e|--execute=sql --init-command=sql --tee=change", Run: runServerClient},
	{Names: "mysqldump|mariadb-dump", Options: mysqlOptions + "-r|--result-file=write", Operands: "text..."},
	{Names: "mysqladmin|mariadb-admin", Options: mysqlOptions, Run: noteTestData},
	{
		Names: "sqlite3|sqlite duckdb litecli", Style: program.SingleDash, Operands: "read sql...", Run: runSQLFile,
		Options: `-cmd=sql -c|-s=sql -init|-f|-file=text -separator=text -newline=text -nullvalue=text -vfs=text
			-maxsize|-mmap|-nonce=text -lookaside|-pagecache=text,text`,
	},
	{Names: "clickhouse-client clickhouse", Options: "-q|--query=sql --queries-file|--file=text", Run: RunSQLClient},
	{Names: "cockroach cqlsh trino snowsql", Options: "-e|--execute|-q|--query=sql -f|--file|--filename=text", Run: RunSQLClient},
	{Names: "cypher-shell", Options: "-a|--address|-u|--username|-p|--password|-d|--database|--format=text -f|--file=text", Operands: "sql", Run: RunSQLClient},
	{
		Names: "sqlite-utils", Operands: "read sql", Run: runSQLFile,
		Subs: []program.Entry{
			{Names: "query", Operands: "read sql", Run: runSQLFile},
			{Names: "insert upsert bulk transform convert extract create-table add-column rename-table drop-table vacuum", Operands: "text path...", Run: editDatabase},
		},
	},
	{Names: "wp", Subs: []program.Entry{{Names: "db", Subs: []program.Entry{{Names: "query cli", Operands: "sql", Run: RunSQLClient}}}}},
	{
		Names: "typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm", Options: "-d|--dataSource=read",
		Subs: []program.Entry{{Names: "query", Operands: "sql"}},
	},
	{Names: "migrate goose flyway", Style: program.SingleDash, Options: "-database|-url=text -source|-path|-dir|-table=text", First: NoteTestEnvironment},
	{Names: "sequelize sequelize-cli", Options: "--url=text", First: NoteTestEnvironment},
	{Names: "snow", Subs: []program.Entry{{Names: "sql", Options: "-q|--query=sql -f|--file|--filename=text", Run: RunSQLClient}}},
	{Names: "pscale", Operands: "text...", Subs: []program.Entry{{Names: "shell", Run: RunSQLClient}}},
	{Names: "sqlcmd", Options: "-Q|-q|--query=sql -i|--file=text -o=write -S=text -U=text -P=text -d=text", Run: RunSQLClient},
	{
		Names: "bq", Options: "--dry_run:dry", Operands: "text...",
		Subs: []program.Entry{{Names: "query", Operands: "sql..."}, {Names: "load", Operands: "text path..."}},
	},
	{
		Names: "turso", Operands: "text...",
		Subs: []program.Entry{{Names: "db", Operands: "text...", Subs: []program.Entry{{Names: "shell", Operands: "text sql...", Run: runEmbeddedSQL}}}},
	},
	{
		Names: "redis-cli|valkey-cli|keydb-cli", Style: program.Ordered, Run: runRedis,
		Options: `-h=text -p=text -s=text -a|--pass=text --user=text -u=text -n=text -r=text -i=text -t=text -d=text --pattern=text
			--cacert|--cert|--key=load --eval=read --rdb=write --sni=text --cacertdir=load --count=text -D=text -X=text`,
	},
	{
		Names: "mongosh|mongo", Run: runMongo,
		Options: `--eval=text -f|--file=text --host=text --port=text -u|--username=text -p|--password=text --authenticationDatabase=text
			--tlsCAFile|--tlsCertificateKeyFile=load`,
	},
}

func runServerClient(c *program.Call) {
	RunSQLClient(c)
	noteTestData(c)
}

func editDatabase(c *program.Call) {
	if len(c.Operands) > 0 {
		c.Alter(c.Operands[0], effect.Edit)
	}
}

func runMongo(c *program.Call) {
	for code := range c.Values("--eval") {
		c.Query(effect.Mongo, code)
	}
	for file := range c.Values("--file") {
		queryFile(c, effect.Mongo, file)
	}
	for _, w := range c.Operands {
		if strings.HasSuffix(w.Text, ".js") {
			queryFile(c, effect.Mongo, w)
		}
	}
	if !c.Has("--eval", "--file") {
		c.Query(effect.Mongo, c.InputWord())
	}
	noteTestData(c)
}
