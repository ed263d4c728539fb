package program

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// environmentPrograms set up versions, variables and secrets, for one command or for the shell.
var environmentPrograms = []Program{
	{Names: "cross-env", Style: Bare, Run: func(c *Call) { c.Exec(c.assign(c.Operands)) }},
	{Names: "cross-env-shell", Style: Bare, Run: func(c *Call) { c.Bash(Join(c.assign(c.Operands))) }},
	{
		// The command line of Node's dotenv-cli, and of the Python and Ruby packages.
		Names: "dotenv dotenv-cli env-cmd", Options: "-e|-f|--file=envfile -v=env -c=text -p=text", Operands: "command", First: defaultEnvFile,
		Subs: []Program{
			{Names: "run", Operands: "command"},
			{Names: "list get", Traits: effect.ShowsEnv, Operands: "text..."},
			{Names: "set unset", Run: editEnvFile},
		},
	},
	{
		Names: "dotenvx", Options: "-f|--env-file=envfile -fk|--env-keys-file=load -e|--env=env --convention=text -l|--log-level=text",
		Subs: []Program{
			{Names: "run", Operands: "command", First: defaultEnvFile},
			{Names: "get keypair", Traits: effect.ShowsEnv, Operands: "text...", First: defaultEnvFile},
			{Names: "set encrypt decrypt", First: defaultEnvFile, Run: editEnvFile},
		},
	},
	{
		Names: "op", Options: "--account=text --vault=text --format=text -o|--out-file=write -i|--in-file=read", Operands: "text...",
		Subs: []Program{
			{Names: "run", Options: "--env-file=envfile", Operands: "command"},
			{Names: "signin completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "doppler infisical", Options: "-p|--project=text -c|--config=text -t|--token=text -e|--env=text --path=text", Operands: "text...",
		Subs: []Program{{Names: "run", Options: "--command=bash", Operands: "command"}},
	},
	{Names: "aws-vault chamber", Subs: []Program{{Names: "exec", Run: execAfterDashes}}},

	{
		Names: "mise rtx", Options: "-C|--cd=dir -E|--env=text -j|--jobs=text",
		Subs: []Program{
			{Names: "exec|x", Options: "-c|--command=bash", Run: execAfterDashes},
			{Names: "activate env hook-env completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "direnv",
		Subs: []Program{
			{Names: "exec", Operands: "text command"},
			{Names: "hook export", Traits: effect.SetsUpEnv, Operands: "text..."},
			{Names: "allow permit grant deny block revoke", Operands: "text..."},
			{Names: "dotenv", Run: direnvDotenv},
		},
	},
	{
		Names: "pyenv rbenv nodenv goenv jenv plenv asdf", Operands: "text...",
		Subs: []Program{
			{Names: "exec", Operands: "command"},
			{Names: "init virtualenv-init completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "fnm volta", Operands: "text...",
		Subs: []Program{
			{
				Names: "exec run", Operands: "command",
				Options: "--using|--log-level|--arch|--fnm-dir|--node-dist-mirror|--version-file-strategy=text --node|--npm|--pnpm|--yarn=text --env=env",
			},
			{Names: "env completions", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "nvm", Operands: "text...", Subs: []Program{{Names: "exec", Operands: "text command"}}},
	{
		Names: "rustup",
		Subs:  []Program{{Names: "run", Operands: "text command"}, {Names: "completions", Traits: effect.SetsUpEnv, Operands: "text..."}},
	},
	{
		Names: "conda mamba micromamba", Operands: "text...",
		Options: "-n|--name=text -p|--prefix=text -r|--root-prefix=text -c|--channel=text -f|--file=read",
		Subs: []Program{
			{Names: "run", Options: "--cwd=dir -e|--env=text -a|--attach=text --label=text", Operands: "command"},
			{Names: "shell shell.bash shell.zsh shell.posix", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "pixi devbox", Options: "-e|--environment=text --manifest-path=text -c|--config=text",
		Subs: []Program{
			{Names: "run", Operands: "command"},
			{Names: "shell-hook shellenv completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "nix", Operands: "text...",
		Options: "--extra-experimental-features|--experimental-features=text --option=text,text --expr=text -f|--file=read",
		Subs: []Program{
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
		Subs: []Program{
			{Names: "init env path docker-env completion completions", Traits: effect.SetsUpEnv, Operands: "text..."},
			{Names: "exec", Run: execAfterDashes},
			{Names: "kubectl", Style: Bare, Run: bundledKubectl},
		},
	},
}

// defaultEnvFile names .env where no other file was given.
func defaultEnvFile(c *Call) {
	if c.Has("-p") {
		c.Traits |= effect.ShowsEnv
	}
	if c.envFiles == nil {
		c.envFiles = []Word{c.Words[0].With(".env")}
	}
}

func editEnvFile(c *Call) {
	for _, file := range c.envFiles {
		c.apply(roleChange, file)
	}
}

func direnvDotenv(c *Call) {
	file := c.Words[0].With(".env")
	if len(c.Operands) > 1 {
		file = c.Operands[1]
	}
	c.Read(file)
}

func nixShell(c *Call) {
	for _, o := range c.Options {
		if o.Is("--command") {
			c.Exec(slices.DeleteFunc(slices.Clone(c.Operands), func(w Word) bool { return w.Place.Start < o.Place.Start }))
		}
	}
}

// nixRun takes a package for the program of the same name.
func nixRun(c *Call) {
	if len(c.Operands) == 0 {
		return
	}
	if name, ok := strings.CutPrefix(c.Operands[0].Text, "nixpkgs#"); ok {
		c.execWith(c.Operands[0].With(name), c.Operands[1:])
	}
}

func bundledKubectl(c *Call) {
	args := slices.DeleteFunc(slices.Clone(c.Operands), func(w Word) bool { return w.Text == "--" && w == c.Operands[0] })
	c.execWith(c.Words[0].With("kubectl"), args)
}

// loadEnvFiles records the env files as loaded, or as read if the program or
// what it started prints variables or is inline code.
func (c *Call) loadEnvFiles(started []*effect.Command, code []*effect.Source) {
	op := effect.Load
	// A script file that logs one variable, such as its port, is not showing the environment.
	shows := func(cmd *effect.Command) bool {
		return cmd.Is(effect.ShowsEnv) || cmd.Name == "printenv" && cmd.Place.Script() == c.Place.Script()
	}
	inline := func(s *effect.Source) bool { return s.Script == c.Place.Script() }
	if shows(c.Command) || slices.ContainsFunc(started, shows) || slices.ContainsFunc(code, inline) {
		op = effect.Read
	}
	for _, w := range c.envFiles {
		c.Record(effect.Access{Op: op, Word: w}, true)
	}
}
