// Package packages knows package managers.
package packages

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// Options that several entries share.
const (
	npmOptions = ` -w|--workspace=text -ws|--workspaces -C|--prefix=text --registry=text --loglevel=text --cache=text --tag=text --access=text --otp=text
		--userconfig|--globalconfig|--cafile=load --omit=text --include=text --scope=text -L|--location=text --before=text
		--node-options=text --script-shell=text --install-strategy=text --logs-dir=text --proxy=text --https-proxy=text `
	NpxOptions  = "-p|--package=text -c|--call=bash"
	yarnOptions = `-C|--dir|--cwd=dir -F|--filter|--filter-prod=text --registry=text --reporter=text --loglevel=text --tag=text
		--access=text --otp=text -c|--shell-mode `
	pipOptions = `-r|--requirement|--requirements=read -c|--constraint|--constraints=read -i|--index-url=text --extra-index-url=text
		-t|--target=change --cert|--client-cert=load --dry-run:dry `
	uvRunOptions = `--env-file=envfile -w|--with=text --with-editable=text --with-requirements=read --from=text --extra=text --group=text
		--only-group=text --no-group=text --no-extra=text --package=text --index=text --default-index=text -m|--module -s|--script
		-i|--index-url=text --extra-index-url=text -f|--find-links=text -P|--upgrade-package=text -C|--config-setting=text
		-c|--constraints=read -b|--build-constraints=read --overrides=read --python-platform|--torch-backend|--link-mode=text
		--index-strategy|--keyring-provider|--resolution|--prerelease|--fork-strategy|--exclude-newer|--upgrade-group=text
		--reinstall-package|--refresh-package|--exclude-newer-package|--prerelease-package|--config-settings-package=text
		--no-build-package|--no-binary-package|--no-build-isolation-package|--no-sources-package|--no-editable-package=text `
	uvOptions = "--directory=dir --project=text -p|--python=text --cache-dir=text --config-file=read --color=text --allow-insecure-host=text "
)

// Programs are the package managers. The manifests, lock files and
// directories that they keep are their own, which no rule protects from them.
var Programs = []program.Entry{
	{
		Names: "npm", Generates: true, Options: "--dry-run:dry -m|--message=prose" + npmOptions, First: npmDryRun,
		Subs: []program.Entry{
			{Names: "exec|x", Options: NpxOptions, Style: program.Ordered, Run: ExecPackage},
			{Names: "run run-script rum urn", Run: npmRun},
			{Names: "test|t|tst start stop restart", Run: npmShorthand},
			{Names: "install i ci version", Run: RunLifecycle},
			{Names: "pkg", Operands: "text...", Subs: []program.Entry{{Names: "set", Run: setScripts}, {Names: "delete", Operands: "text...", Run: editManifests}}},
			{Names: "publish pack", Operands: "path...", Run: RunLifecycle},
			{Names: "add uninstall un remove rm update up link audit", Operands: "text...", Run: mayRewriteManifests},
			{Names: "view info ls list why outdated", Operands: "text..."},
			{Names: "completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "npx pnpx bunx", Options: NpxOptions + npmOptions, Style: program.Ordered, Run: ExecPackage},
	{
		Names: "pnpm", Generates: true, Style: program.Ordered, Run: RunScriptOrTool, Subs: yarnCommands,
		Options: yarnOptions + "--dry-run:dry -r|--recursive -w|--workspace-root --test-pattern|--workspace-concurrency|--resume-from|--store-dir|--allow-build=text",
	},
	// Yarn 1 ignores --dry-run, and publishes.
	{
		Names: "yarn", Generates: true, Style: program.Ordered, Run: RunScriptOrTool, Subs: yarnCommands,
		Options: yarnOptions + `--dry-run -T|--top-level
			--mutex|--network-timeout|--network-concurrency|--cache-folder|--modules-folder|--use-yarnrc|--proxy|--https-proxy=text`,
	},
	{Names: "nr", Generates: true, Options: "-C=dir", Style: program.Ordered, Run: npmRun},
	{
		Names: "corepack", Operands: "text...",
		Subs: []program.Entry{{Names: "pnpm yarn npm npx", Style: program.Bare, Run: func(c *program.Call) { c.Exec(c.Words[1:]) }}},
	},
	{Names: "npm-run-all|npm-run-all2 run-s run-p", Options: "--max-parallel=text --npm-path=text", Run: runAll},
	{
		Names: "concurrently|conc", Run: runConcurrently,
		Options: `-n|--names=text -c|--prefix-colors=text -p|--prefix=text -s|--success=text -m|--max-processes=text -P|--passthrough-arguments
			-l|--prefix-length=text -t|--timestamp-format=text --restart-tries=text --restart-after=text --hide=text --teardown=bash`,
	},
	{
		Names: "turbo", Generates: true, Run: runTurbo,
		Options: `-F|--filter=text --cwd=dir --dry-run|--dry?=text --graph?=text
			--concurrency|--cache-dir|--cache|--output-logs|--log-order|--log-prefix|--env-mode|--ui|--token|--team|--api=text
			--cache-workers|--global-deps|--remote-cache-timeout|--verbosity|--root-turbo-json=text`,
		Subs: []program.Entry{{Names: "run watch", Run: runTurbo}, {Names: "prune login logout link unlink ls gen generate daemon query"}},
	},
	{
		Names: "nx", Generates: true, Run: runNx,
		Options: "-t|--targets|--target=text -p|--projects=text --exclude=text -c|--configuration=text --base|--head=text --graph?=text",
		Subs: []program.Entry{
			{Names: "run run-many affected", Run: runNx},
			{Names: "exec", Run: program.ExecAfterDashes},
			{Names: "generate g show graph list report migrate init add"},
		},
	},
	{Names: "nodemon", Options: "-x|--exec=bash -w|--watch=text -i|--ignore=text -e|--ext=text -d|--delay=text --env-file=envfile"},
	{Names: "lerna", Options: "--scope=text --ignore=text --concurrency=text --since?=text", Subs: []program.Entry{{Names: "run", Run: runLerna}}},

	{Names: "pip*", Options: pipOptions, Operands: "text..."},
	{
		Names: "uv", Generates: true, Options: uvOptions + "--dry-run:dry", Operands: "text...",
		Subs: []program.Entry{
			{Names: "run", Options: uvRunOptions, Style: program.Ordered, Run: uvRun},
			{Names: "tool", Operands: "text...", Subs: []program.Entry{{Names: "run", Options: uvRunOptions, Style: program.Ordered, Run: ExecPackage}}},
			{Names: "pip add export", Options: pipOptions + "-o|--output-file=write", Operands: "text..."},
			{Names: "generate-shell-completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "uvx", Options: uvOptions + uvRunOptions, Style: program.Ordered, Run: ExecPackage},
	{
		Names: "pipx", Operands: "text...",
		Subs: []program.Entry{{Names: "run", Options: "--spec=text --python=text", Style: program.Ordered, Run: ExecPackage}},
	},
	{
		Names: "poetry pipenv pdm hatch rye", Generates: true, Options: "-C|--directory=dir -P|--project=text --dry-run:dry", Operands: "text...",
		Subs: []program.Entry{
			{Names: "run", Operands: "command"},
			{Names: "env venv completions", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "twine", Options: "-r|--repository=text -u|--username=text -p|--password=text --config-file|--cert|--client-cert=load"},

	{Names: "bundle|bundler", Operands: "text...", Subs: []program.Entry{{Names: "exec|e", Operands: "command"}}},
	{Names: "gem", Options: "-v|--version=text -k|--key=text --host=text -s|--source=text"},
	{
		Names: "composer", Generates: true, Options: "-d|--working-dir=dir --timeout=text --dry-run:dry", Run: runComposer,
		Subs: []program.Entry{
			{Names: "exec", Operands: "command"},
			{Names: "run-script run", Run: runComposer},
			{Names: "install|i update|u|upgrade dump-autoload|dumpautoload|du", Run: runComposerEvents},
			{Names: "require remove show why outdated audit validate config status create-project init global", Operands: "text..."},
		},
	},
	{
		Names: "brew", Operands: "text...",
		Options: "--file=read -n|--dry-run:dry",
		Subs:    []program.Entry{{Names: "shellenv", Traits: effect.SetsUpEnv, Operands: "text..."}},
	},
	{
		Names: "apt apt-get apt-cache dnf yum apk pacman zypper snap port", Operands: "text...",
		Options: "-o|--option=text --simulate|--dry-run|--just-print|--no-act:dry",
	},
}

// yarnCommands are pnpm's too.
var yarnCommands = []program.Entry{
	{Names: "exec dlx", Options: "-p|--package=text", Style: program.Ordered, Run: execInPackages},
	{Names: "run run-script", Style: program.Ordered, Run: RunScriptOrTool},
	{Names: "workspace", Style: program.Ordered, Run: yarnWorkspace},
	{Names: "workspaces", Operands: "text...", Subs: []program.Entry{
		{Names: "foreach", Options: "--include=text --from=text --exclude=text -j|--jobs=text -n|--dry-run:dry", Style: program.Ordered, Run: yarnForeach},
		{Names: "run", Style: program.Ordered, Run: yarnForeach},
	}},
	{Names: "recursive multi m", Style: program.Bare, Run: pnpmRecursive},
	{Names: "install i pack publish", Run: RunLifecycle},
	{Names: "add remove rm uninstall update up upgrade", Operands: "text...", Run: mayRewriteManifests},
	{Names: "view info ls list why outdated audit unpublish", Operands: "text..."},
	{Names: "npm", Options: "-n|--dry-run:dry", Operands: "text..."},
}

func uvRun(c *program.Call) {
	if len(c.Operands) == 0 {
		return
	}
	var prefix []effect.Word
	switch first := c.Operands[0]; {
	case c.Has("--module"):
		prefix = []effect.Word{first.With("python"), first.With("-m")}
	case c.Has("--script"), first.Text == "-", strings.HasSuffix(first.Text, ".py"):
		prefix = []effect.Word{first.With("python")}
	}
	c.Exec(slices.Concat(prefix, c.Operands))
}

// ExecPackage runs the program of a package such as @scope/name@1.2.
func ExecPackage(c *program.Call) {
	if len(c.Operands) == 0 || c.Is(effect.Wraps) {
		return
	}
	if c.Has("--shell-mode") {
		c.Bash(program.Join(c.Operands))
		return
	}
	name, args := c.Operands[0], c.Operands[1:]
	var scope string
	if strings.HasPrefix(name.Text, "@") {
		scope, name.Text = path.Split(name.Text)
	}
	if i := strings.IndexAny(name.Text, "@=["); i > 0 {
		name.Text = name.Text[:i]
	}
	switch name.Text { // packages that are not named as their programs are
	case "cli":
		name.Text = cmp.Or(strings.Trim(scope, "@/"), name.Text)
	case "awscli":
		name.Text = "aws"
	case "firebase-tools", "netlify-cli", "eas-cli":
		name.Text, _, _ = strings.Cut(name.Text, "-")
	case "aws-cdk":
		name.Text = "cdk"
	}
	c.ExecWith(name, program.WithoutDashes(args))
}
