package wrapper

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// EnvironmentPrograms set up versions, variables and secrets, for one command or for the shell.
var EnvironmentPrograms = []program.Entry{
	{Names: "cross-env", Style: program.Bare, Run: func(c *program.Call) { c.Exec(assign(c, c.Operands)) }},
	{Names: "cross-env-shell", Style: program.Bare, Run: func(c *program.Call) { c.Bash(program.Join(assign(c, c.Operands))) }},
	{
		// The command line of Node's dotenv-cli, and of the Python and Ruby packages.
		Names: "dotenv|dotenv-cli env-cmd", Options: "-e|-f|--file=envfile -v=env -c=text -p=text", Operands: "command", First: defaultEnvFile,
		Subs: []program.Entry{
			{Names: "run", Operands: "command"},
			{Names: "list get", Traits: effect.ShowsEnv, Operands: "text..."},
			{Names: "set unset", Run: editEnvFile},
		},
	},
	{Names: "foreman honcho nf", Options: "-e|--env=envfile -f|--procfile=read", Operands: "text...", Subs: []program.Entry{{Names: "run", Operands: "command"}}},
	{
		Names: "dotenvx", Options: "-f|--env-file=envfile -fk|--env-keys-file=load -e|--env=env --convention=text -l|--log-level=text",
		Subs: []program.Entry{
			{Names: "run", Operands: "command", First: defaultEnvFile},
			{Names: "get keypair", Traits: effect.ShowsEnv, Operands: "text...", First: defaultEnvFile},
			{Names: "set encrypt decrypt", First: defaultEnvFile, Run: editEnvFile},
		},
	},
	{
		Names: "op", Options: "--account=text --vault=text --format=text -o|--out-file=write -i|--in-file=read", Operands: "text...",
		Subs: []program.Entry{
			{Names: "run", Options: "--env-file=envfile", Operands: "command"},
			{Names: "signin completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "doppler infisical", Options: "-p|--project=text -c|--config=text -t|--token=text -e|--env=text --path=text", Operands: "text...",
		Subs: []program.Entry{{Names: "run", Options: "--command=bash", Operands: "command"}},
	},
	{Names: "aws-vault chamber", Subs: []program.Entry{{Names: "exec", Run: program.ExecAfterDashes}}},

	{
		Names: "direnv",
		Subs: []program.Entry{
			{Names: "exec", Operands: "text command"},
			{Names: "hook export", Traits: effect.SetsUpEnv, Operands: "text..."},
			{Names: "allow permit grant deny block revoke", Operands: "text..."},
			{Names: "dotenv", Run: direnvDotenv},
		},
	},
	{
		Names: "pyenv rbenv nodenv goenv jenv plenv asdf", Operands: "text...",
		Subs: []program.Entry{
			{Names: "exec", Operands: "command"},
			{Names: "init virtualenv-init completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "fnm volta", Operands: "text...",
		Subs: []program.Entry{
			{
				Names: "exec run", Operands: "command",
				Options: "--using|--log-level|--arch|--fnm-dir|--node-dist-mirror|--version-file-strategy=text --node|--npm|--pnpm|--yarn=text --env=env",
			},
			{Names: "env completions", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "nvm", Operands: "text...", Subs: []program.Entry{{Names: "exec", Operands: "text command"}}},
	{
		Names: "rustup",
		Subs:  []program.Entry{{Names: "run", Operands: "text command"}, {Names: "completions", Traits: effect.SetsUpEnv, Operands: "text..."}},
	},
	{
		Names: "conda mamba micromamba", Operands: "text...",
		Options: "-n|--name=text -p|--prefix=text -r|--root-prefix=text -c|--channel=text -f|--file=read",
		Subs: []program.Entry{
			{Names: "run", Options: "--cwd=dir -e|--env=text -a|--attach=text --label=text", Operands: "command"},
			{Names: "shell shell.bash shell.zsh shell.posix", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "pixi devbox", Options: "-e|--environment=text --manifest-path=text -c|--config=text",
		Subs: []program.Entry{
			{Names: "run", Operands: "command"},
			{Names: "shell-hook shellenv completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "nix", Operands: "text...",
		Options: "--extra-experimental-features|--experimental-features=text --option=text,text --expr=text -f|--file=read",
		Subs: []program.Entry{
			{Names: "shell develop", Options: "-c|--command:end", Run: nixShell},
			{Names: "run", Run: nixRun},
			{Names: "print-dev-env", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "nix-shell", Options: "--run|--command=bash -I=text -A|--attr=text", Operands: "text..."},

	{Names: "ssh-agent", Options: "-a=text -t=text -E=text -P=text", Operands: "command", Traits: effect.SetsUpEnv},
	{
		Names: "dircolors gdircolors fzf keychain path_helper dbus-launch lesspipe thefuck register-python-argcomplete", Traits: effect.SetsUpEnv,
	},
	{
		Names: "starship zoxide atuin oh-my-posh mcfly opam luarocks minikube microk8s k3s docker-machine",
		Subs: []program.Entry{
			{Names: "init env path docker-env completion completions", Traits: effect.SetsUpEnv, Operands: "text..."},
			{Names: "exec", Run: program.ExecAfterDashes},
			{Names: "kubectl", Style: program.Bare, Run: bundledKubectl},
		},
	},
}

// defaultEnvFile names .env where no other file was given.
func defaultEnvFile(c *program.Call) {
	if c.Has("-p") {
		c.Traits |= effect.ShowsEnv
	}
	if c.EnvFiles == nil {
		c.EnvFiles = []effect.Word{c.Words[0].With(".env")}
	}
}

func editEnvFile(c *program.Call) {
	for _, file := range c.EnvFiles {
		c.Apply(program.RoleChange, file)
	}
}

func direnvDotenv(c *program.Call) {
	file := c.Words[0].With(".env")
	if len(c.Operands) > 1 {
		file = c.Operands[1]
	}
	c.Read(file)
}

func nixShell(c *program.Call) {
	for _, o := range c.Options {
		if o.Is("--command") {
			c.Exec(c.OperandsFrom(o.After))
		}
	}
}

// nixRun takes a package for the program of the same name.
func nixRun(c *program.Call) {
	if name, ok := strings.CutPrefix(c.Operand(0), "nixpkgs#"); ok {
		c.ExecWith(c.Operands[0].With(name), c.Operands[1:])
	}
}

func bundledKubectl(c *program.Call) {
	c.ExecWith(c.Words[0].With("kubectl"), program.WithoutDashes(c.Operands))
}
