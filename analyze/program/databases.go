package program

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

const (
	postgresOptions = "-h|--host=text -p|--port=text -U|--username=text -d|--dbname=text "
	mysqlOptions    = `-h|--host=text -P|--port=text -u|--user=text -p|--password?=text -D|--database=text -S|--socket=text
		--defaults-file|--defaults-extra-file|--ssl-ca|--ssl-cert|--ssl-key=load --login-path=text
		--protocol|--default-character-set|--default-auth|--connect-timeout|--ssl-mode=text `
)

var databasePrograms = []Program{
	{
		Names: "psql pgcli", Hooks: "PSQL_PAGER PAGER", Run: runSQLClient,
		Options: postgresOptions + `-c|--command=sql -f|--file=text -o|--output=write -L|--log-file=change -v|--set|--variable=text
			-F|--field-separator=text -R|--record-separator=text -P|--pset=text -T|--table-attr=text`,
	},
	{
		Names: "pg_dump pg_dumpall", Operands: "text...",
		Options: postgresOptions + "-f|--file=write -t|--table=text -n|--schema=text -F|--format=text",
	},
	{Names: "pg_restore createdb dropdb createuser dropuser", Options: postgresOptions},
	{Names: "mysql mariadb mycli", Options: mysqlOptions + "-e|--execute=sql --init-command=sql --tee=change", Run: runSQLClient},
	{Names: "mysqldump mariadb-dump mysqladmin mariadb-admin", Options: mysqlOptions + "-r|--result-file=write", Operands: "text..."},
	{
		Names: "sqlite3 sqlite duckdb litecli", Style: SingleDash, Operands: "read sql...", Run: runSQLFile,
		Options: `-cmd=sql -c|-s=sql -init|-f|-file=text -separator=text -newline=text -nullvalue=text -vfs=text
			-maxsize|-mmap|-nonce=text -lookaside|-pagecache=text,text`,
	},
	{Names: "clickhouse-client clickhouse", Options: "-q|--query=sql --queries-file|--file=text", Run: runSQLClient},
	{Names: "cockroach cqlsh trino snowsql", Options: "-e|--execute|-q|--query=sql -f|--file|--filename=text", Run: runSQLClient},
	{Names: "sqlcmd", Options: "-Q|-q|--query=sql -i|--file=text -o=write -S=text -U=text -P=text -d=text", Run: runSQLClient},
	{
		Names: "bq", Options: "--dry_run:dry", Operands: "text...",
		Subs: []Program{{Names: "query", Operands: "sql..."}, {Names: "load", Operands: "text path..."}},
	},
	{
		Names: "turso", Operands: "text...",
		Subs: []Program{{Names: "db", Operands: "text...", Subs: []Program{{Names: "shell", Operands: "text sql...", Run: runEmbeddedSQL}}}},
	},
	{
		Names: "redis-cli valkey-cli keydb-cli", Style: Ordered, Run: runRedis,
		Options: `-h=text -p=text -s=text -a|--pass=text --user=text -u=text -n=text -r=text -i=text -t=text -d=text --pattern=text
			--cacert|--cert|--key=load --eval=read --rdb=write --sni=text --cacertdir=load --count=text -D=text -X=text`,
	},
	{
		Names: "mongosh mongo", Run: runMongo,
		Options: `--eval=text -f|--file=text --host=text --port=text -u|--username=text -p|--password=text --authenticationDatabase=text
			--tlsCAFile|--tlsCertificateKeyFile=load`,
	},
}

func runMongo(c *Call) {
	for code := range c.Values("--eval") {
		c.query(effect.Mongo, code)
	}
	for file := range c.Values("--file") {
		c.queryFile(effect.Mongo, file)
	}
	for _, w := range c.Operands {
		if strings.HasSuffix(w.Text, ".js") {
			c.queryFile(effect.Mongo, w)
		}
	}
	if !c.Has("--eval", "--file") {
		c.query(effect.Mongo, c.inputWord())
	}
}
