// Package devtools knows compilers, test runners and formatters.
package devtools

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/inline"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/database"
	"github.com/bulkhead/bulkhead/analyze/internal/program/interpreter"
)

// Programs build, test, format and migrate. A formatter changes the files
// that it is given; what it picks inside a directory is its own affair.
var Programs = []program.Entry{
	{
		Names: "go", Generates: true, Style: program.SingleDash, Options: "-C=dir -tags=text -ldflags=text -gcflags=text -mod=text", Operands: "text...",
		Subs: []program.Entry{
			{Names: "build", Options: "-o=write", Operands: "text..."},
			{
				Names: "test", Operands: "text...",
				Options: "-run|-skip|-bench|-fuzz|-list=prose -o|-coverprofile|-cpuprofile|-memprofile|-trace=write",
			},
			{Names: "run", Style: program.Ordered | program.SingleDash, Operands: "text path..."},
			{Names: "fmt fix", Options: "-n|-diff:dry", Operands: "format..."},
			{Names: "env", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "gofmt gofumpt goimports", Style: program.SingleDash, Options: "-r=prose -local=text -w:format...", Operands: "read..."},
	{
		Names: "golangci-lint staticcheck", Options: "-c|--config=read", Operands: "text...", Run: program.FixesHere,
		Subs: []program.Entry{{Names: "fmt", Operands: "text...", Run: program.FormatsHere}},
	},
	{
		Names: "cargo", Generates: true, Operands: "text...", Style: program.Plus,
		Options: `-p|--package=text -F|--features=text --manifest-path=text --target=text -C=dir -Z=text --config=text --color=text
			--registry=text --token=text`,
		Subs: []program.Entry{
			{Names: "run|r"},
			{Names: "sqlx", Style: program.Bare, Run: func(c *program.Call) { c.ExecWith(c.Words[0].With("sqlx"), c.Operands) }},
			{Names: "fmt fix", Operands: "text...", Run: program.FormatsHere},
			{Names: "clippy", Operands: "text...", Run: program.FixesHere},
			{Names: "watch", Options: "-s|--shell=bash -x|--exec=text -w|--watch=text -i|--ignore=text -d|--delay=text", Run: program.ExecAfterDashes},
			{Names: "publish", Options: "-n|--dry-run:dry", Operands: "text..."},
		},
	},
	{
		Names: "dotnet", Generates: true,
		Options: "--filter=prose -o|--output=change -c|--configuration=text -k|--api-key=text -s|--source=text -v|--verbosity=text",
		Subs:    []program.Entry{{Names: "format", Operands: "text...", Run: program.FormatsHere}},
	},
	{Names: "mvn mvnw", Options: "-f|--file=read -s|--settings=load -pl|--projects=text -P=text -D=text", Operands: "text..."},
	{Names: "gradle gradlew", Options: "-p|--project-dir=dir --tests=prose -P=text -D=text -x=text -m|--dry-run:dry", Operands: "text..."},
	{Names: "cc gcc g++ c++ clang clang++ rustc", Style: program.SingleDash, Options: "-o=write"},
	{Names: "pandoc", Options: "-o|--output=write -f|--from=text -t|--to=text", Operands: "read..."},
	{Names: "tsc tsgo", Generates: true, Options: "-p|--project=read --outDir=change --outFile=write"},

	{
		Names: "pytest|py.test", Generates: true,
		Options: "-k=prose -m=prose -p=text -o=text --ignore|--ignore-glob|--deselect=text --envfile=load --junitxml|--junit-xml=write",
	},
	{
		Names: "jest vitest mocha playwright", First: updateSnapshots,
		Options: "-u|--update|--updateSnapshot|--update-snapshots -t|--testNamePattern|-g|--grep=prose --testPathPattern|--testPathIgnorePatterns|--exclude=text --outputFile=write",
	},
	{
		Names:   "uvicorn gunicorn flask hypercorn",
		Options: "-e|--env-file=envfile --ssl-keyfile|--ssl-certfile|--keyfile|--certfile|--cert|--key=load",
	},

	{
		Names:   "prettier",
		Options: "-w|--write:format... --config=read --ignore-path=read --parser=text --stdin-filepath=text --log-level=text",
	},
	{
		Names:   "eslint stylelint oxlint markdownlint",
		Options: "--fix:format... -c|--config=read -o|--output-file=write --ignore-pattern=text --rule=text --ext=text -f|--format=text",
	},
	{
		Names: "biome",
		Subs:  []program.Entry{{Names: "check format lint", Options: "--write|--fix|--apply|--apply-unsafe:format... --config-path|--stdin-file-path=text"}},
	},
	{
		Names: "ruff",
		Options: `--config=text --exclude|--extend-exclude=text --select|--ignore=text --line-length=text -o|--output-file=write
			--stdin-filename|--cache-dir=text`,
		Subs: []program.Entry{
			{Names: "format", Options: "--check|--diff:read...", Operands: "format..."},
			{Names: "check", Options: "--fix|--fix-only|--add-noqa:read+format... --diff:dry"},
		},
	},
	{
		Names: "black", Operands: "format...",
		Options: `--check|--diff:read... --config=text -l|--line-length=text -t|--target-version=text -c|--code=text
			--exclude|--extend-exclude|--force-exclude|--include|--stdin-filename=text`,
	},
	{
		Names: "isort", Operands: "format...",
		Options: `-c|--check|--check-only|--diff|--df|-d|--stdout|--show-files:read... --profile=text -l|--line-length=text
			-s|--skip|--extend-skip|--sg|--skip-glob|--extend-skip-glob|--sp|--settings-path|--settings-file|--filename=text`,
	},
	{
		Names: "rustfmt nixfmt alejandra stylua", Operands: "format...",
		Options: "-c|--check:read... --config=text --config-path=text --exclude=text --edition|--emit=text",
	},
	{Names: "clang-format autopep8 yapf", Options: "-i|--in-place:format... -n|--dry-run:dry -style|--style=text --exclude=text"},
	{Names: "swiftformat", Options: "--lint|--dryrun:read... --config=read", Operands: "format..."},
	{Names: "ktlint", Options: "-F|--format:format..."},
	{
		Names: "dart dprint gleam",
		Subs:  []program.Entry{{Names: "format fmt", Options: "--check:read... -o|--output=text -l|--line-length=text", Operands: "format..."}},
	},
	{Names: "pre-commit prek", Subs: []program.Entry{{Names: "run", Operands: "text...", Run: program.FormatsHere}}},
	{
		Names: "ast-grep", Options: "-p|--pattern|-r|--rewrite=prose -l|--lang=text",
		Subs: []program.Entry{{Names: "run scan", Options: "-U|--update-all:format..."}},
	},
	{Names: "shfmt", Options: "-w|--write:format... -i|--indent=text -ln=text --filename=text"},
	{
		Names:   "rubocop",
		Options: "-a|-A|-x|--autocorrect|--autocorrect-all|--auto-correct|--auto-correct-all|--fix-layout:format... -c|--config=read --only=text",
	},

	{Names: "prisma", Generates: true, Options: "--schema=read --file=text -n|--name=prose --url=text --shadow-database-url=text", First: database.NoteTestEnvironment, Run: prismaExecute},
	{Names: "rake alembic", Generates: true, Options: "-m|--message=prose", First: database.NoteTestEnvironment},
	{Names: "dbmate diesel sqlx drizzle-kit", Generates: true, Options: "-u|--url|--database-url=text", First: database.NoteTestEnvironment},
	{Names: "artisan", Subs: []program.Entry{{Names: "tinker", Options: "--execute=text", Run: runTinker}}},
	{
		Names: "mix", Generates: true, First: database.NoteTestEnvironment,
		Subs: []program.Entry{{Names: "format", Options: "--check-formatted:read...", Operands: "format..."}},
	},
	{
		Names: "rails", Generates: true, Options: "-e|--environment=text", First: database.NoteTestEnvironment,
		Subs: []program.Entry{{Names: "runner|r", Run: railsRunner}, {Names: "dbconsole|db", Run: database.RunSQLClient}},
	},
	{
		Names: "django-admin manage.py", Options: "--settings=text",
		Subs: []program.Entry{
			{Names: "shell shell_plus", Options: "-c|--command=text -i|--interface=text -v|--verbosity=text", Run: interpreter.RunPython},
			{Names: "dbshell", Operands: "sql...", Run: database.RunSQLClient},
		},
	},

	{
		Names: "bulkhead", Options: "--cwd=dir --rules=text", Operands: "text...",
		Subs: []program.Entry{
			{Names: "env", Traits: effect.Masks, Operands: "text...", Run: viewSettings, Subs: envSubs},
			{Names: "undo", Options: "--since=text", Operands: "text..."},
			{Names: "check", Traits: effect.Consumes, Operands: "prose..."},
			{Names: "explain", Traits: effect.Consumes, Options: "--file=read", Operands: "prose..."},
			{Names: "completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
}

func updateSnapshots(c *program.Call) {
	if c.Has("-u") {
		c.MayRewrite(effect.Word{Text: ".", Place: c.Place})
	}
}

func prismaExecute(c *program.Call) {
	database.QueryFiles(c)
	if c.Has("--stdin") {
		c.Query(effect.SQL, c.InputWord())
	}
}

func runTinker(c *program.Call) {
	interpreter.RunCode(c, inline.PHP, c.AllValues("--execute"), &inline.Host{})
}

// railsRunner runs its operand as code, unless it names a script.
func railsRunner(c *program.Call) {
	var code []effect.Word
	if len(c.Operands) > 0 && c.Operands[0].Text != "-" && !strings.HasSuffix(c.Operands[0].Text, ".rb") {
		code = c.Operands[:1]
	}
	interpreter.RunCode(c, inline.Ruby, code, &inline.Host{})
}
