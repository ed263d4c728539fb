// Package wrapper knows the programs that start another command.
package wrapper

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

const sudoOptions = `-b|--background -u|--user=text -g|--group=text -e|--edit -l|--list -s|--shell -i|--login -C|--close-from=text -D|--chdir=dir
	--host=text -p|--prompt=prose -R|--chroot=text -r|--role=text -t|--type=text -T|--command-timeout=text -U|--other-user=text
	-a|--auth-type=text -c|--login-class=text`

// WrapperPrograms start another command as someone else, elsewhere or under watch.
var WrapperPrograms = []program.Entry{
	{Names: "sudo doas run0 pkexec", PassesStatus: true, Options: sudoOptions, Style: program.Ordered | program.Abbreviated, HelperVars: "SUDO_ASKPASS SUDO_EDITOR", Run: runSudo},
	{Names: "sudoedit", Options: sudoOptions, HelperVars: "SUDO_EDITOR VISUAL EDITOR", Operands: "write..."},
	{
		Names: "su runuser", Style: program.Abbreviated, Run: runSu,
		Options: `-c|--command|--session-command=bash -u|--user=text:command -s|--shell=text -g|--group=text
			-G|--supp-group=text -w|--whitelist-environment=text`,
	},
	{Names: "gosu su-exec", Operands: "text command"},
	{
		Names: "setpriv", Operands: "command",
		Options: `--reuid|--ruid|--euid|--regid|--rgid|--egid|--groups=text --inh-caps|--ambient-caps|--bounding-set|--securebits=text
			--pdeathsig|--selinux-label|--apparmor-profile=text`,
	},
	{
		Names: "env|genv", PassesStatus: true, Style: program.Ordered | program.Abbreviated, Run: runEnv,
		Options: `-i|--ignore-environment -u|--unset=text -C|--chdir=dir -S|--split-string=text:end -P=text -a|--argv0=text`,
	},
	{Names: "printenv", Run: runPrintenv},

	{Names: "timeout|gtimeout", PassesStatus: true, Options: "-s|--signal=text -k|--kill-after=text", Style: program.Abbreviated, Operands: "text command"},
	{Names: "nice|gnice", PassesStatus: true, Options: "-n|--adjustment=text", Style: program.Abbreviated, Operands: "command"},
	{Names: "ionice", Options: "-c|--class=text -n|--classdata=text -p|--pid|-P|--pgid|-u|--uid:text...", Operands: "command"},
	{Names: "taskset chrt", Options: "-p|--pid:text... -T|--sched-runtime|-P|--sched-period|-D|--sched-deadline=text", Operands: "text command"},
	{Names: "nohup unbuffer chronic busybox toybox coreutils tini dumb-init torsocks", PassesStatus: true, Operands: "command"},
	{Names: "setsid ifne", Operands: "command"},
	{Names: "fakeroot", Options: "-s=write -i=read -l|--lib=text --faked=text -b=text", Operands: "command"},
	{Names: "prlimit", Options: "-p|--pid=text -o|--output=text", Operands: "command"},
	{Names: "proxychains|proxychains4", Options: "-f=load", Operands: "command"},
	{Names: "stdbuf|gstdbuf", PassesStatus: true, Options: "-i|--input=text -o|--output=text -e|--error=text", Style: program.Abbreviated, Operands: "command"},
	{Names: "time|gtime", PassesStatus: true, Options: "-f|--format=prose -o|--output=write", Style: program.Abbreviated, Operands: "command"},
	{Names: "caffeinate", Options: "-t=text -w=text", Operands: "command"},
	{Names: "arch", Style: program.SingleDash, Options: "-arch=text -d=text -e=env", Operands: "command"},
	{Names: "xcrun", Style: program.SingleDash, Options: "-sdk=text -toolchain=text -f|-find:text...", Operands: "command"},
	{Names: "sandbox-exec", Options: "-f=load -n=text -p=text -D=text", Operands: "command"},
	{
		Names: "xvfb-run", Operands: "command",
		Options: "-n|--server-num=text -s|--server-args=text -f|--auth-file=text -e|--error-file=write -w|--wait=text",
	},
	{Names: "sshpass", Options: "-p=text -f=load -d=text -P=text", Operands: "command"},
	{
		Names: "systemd-run", Operands: "command",
		Options: `-u|--unit=text -p|--property=text -E|--setenv=env --working-directory=dir --uid=text --gid=text -H|--host=text
			-M|--machine=text --description|--slice|--service-type|--nice|--path-property|--socket-property|--timer-property=text
			--on-calendar|--on-active|--on-boot|--on-startup|--on-unit-active|--on-unit-inactive=text`,
	},
	{
		Names: "unshare", Operands: "command", Run: program.ShellIfIdle,
		Options: `-w|--wd=dir -R|--root=text -S|--setuid=text -G|--setgid=text --propagation|--setgroups|--monotonic|--boottime=text
			--map-user|--map-users|--map-group|--map-groups=text`,
	},
	{Names: "chroot", Options: "--userspec=text --groups=text -u=text -g=text -G=text", Style: program.Ordered, Run: runChroot},
	{Names: "nsenter", Options: "-t|--target=text -S|--setuid=text -G|--setgid=text", Operands: "away+command", Run: program.RemoteShellIfIdle},
	{Names: "flock", Options: "-w|--wait|--timeout=text -E|--conflict-exit-code=text -c|--command=bash", Operands: "load command"},
	{
		Names: "script", Operands: "write command",
		Options: `-c|--command=bash -O|--log-out=write -I|--log-in=write -B|--log-io=write -T|--log-timing=write -E|--echo=text
			-m|--logging-format=text -o|--output-limit=text -t=text`,
	},
	{
		Names: "strace", Operands: "command",
		Options: `-o|--output=write -e=text -p|--attach=text -s|--string-limit=text -E|--env=env -u|--user=text -a=text
			-b=text -I=text -O=text -P|--trace-path=text -S=text -X=text -U=text --trace|--signal|--status|--inject|--fault=text`,
	},
	{Names: "ltrace", Options: "-o|--output=write -e=text -p=text -s=text -u=text -l=text -n=text -x=text", Operands: "command"},
	{Names: "dtruss", Options: "-p=text -n=text -t=text", Operands: "command"},
	{Names: "valgrind", Options: "--log-file=write", Operands: "command"},

	{Names: "watch", Options: "-n|--interval=text -q|--equexit=text -d|--differences?=text -x|--exec:command", Operands: "line"},
	{Names: "entr", Options: "-s:line", Operands: "command"},
	{
		Names: "watchexec", Operands: "line",
		Options: `-w|--watch=text -e|--exts=text -f|--filter=text -i|--ignore=text -d|--debounce=text -s|--signal=text
			--shell=text -E|--env=env --workdir=dir -n:command`,
	},
	{
		Names: "hyperfine", Operands: "bash...",
		Options: `-w|--warmup=text -m|--min-runs=text -M|--max-runs=text -r|--runs=text -s|--setup=bash -p|--prepare=bash
			-C|--conclude=bash -c|--cleanup=bash --reference=bash -P|--parameter-scan=text,text,text -D|--parameter-step-size=text
			-L|--parameter-list=text,text -S|--shell=text -n|--command-name=prose -u|--time-unit=text --style=text --sort=text
			--input=read --output=text --export-json|--export-csv|--export-markdown|--export-asciidoc|--export-orgmode=write`,
	},
	{Names: "at batch", Options: "-f=text -q=text -t=text", Run: runAt},

	{
		Names: "rtk", PassesStatus: true, Operands: "command", Style: program.Scoped,
		Subs: []program.Entry{
			{Names: "proxy", Operands: "command"},
			{Names: "test err summary", Operands: "line"},
			{Names: "read smart json log", Options: "-l|--level=text -m|--max-lines=text -d|--depth=text", Operands: "read..."},
			{Names: "env", Traits: effect.ShowsEnv, Operands: "text..."},
			{Names: "gain init config discover", Operands: "text..."},
		},
	},

	{
		Names: "tmux", Style: program.Scoped | program.Ordered, Options: "-L=text -S=text -f=load -T=text -c=bash", Operands: "text...", First: tmuxNext,
		Subs: []program.Entry{
			{
				Names: "new-session new", Style: program.Ordered, Run: tmuxStart,
				Options: "-c=dir -e=env -F=text -f=text -n=text -s=text -t=text -x=text -y=text",
			},
			{
				Names: "new-window neww split-window splitw respawn-pane respawnp respawn-window respawnw", Style: program.Ordered, Run: tmuxStart,
				Options: "-c=dir -e=env -F=text -l=text -n=text -p=text -t=text",
			},
			{Names: "run-shell run pipe-pane pipep", Style: program.Ordered, Options: "-c=dir -d=text -t=text", Run: tmuxStart},
			{Names: "send-keys send", Style: program.Ordered, Options: "-c=text -N=text -t=text", Run: tmuxSendKeys},
			{Names: "load-buffer loadb source-file source", Style: program.Ordered, Options: "-b=text -t=text", Operands: "read"},
			{Names: "save-buffer saveb", Style: program.Ordered, Options: "-b=text", Operands: "write"},
		},
	},
	{
		Names: "screen", Style: program.Ordered, Run: runScreen,
		Options: "-S=text -c=load -e=text -h=text -p=text -s=text -t=text -T=text -Logfile=write -ls|-list -X",
	},
}

// assign moves leading NAME=value words to the environment, and returns the rest.
func assign(c *program.Call, words []effect.Word) []effect.Word {
	for ; len(words) > 0; words = words[1:] {
		if text := words[0].Text; strings.Contains(text, "=") {
			c.Env = append(c.Env, text)
		} else if !c.TakesSettings(text) {
			break
		}
	}
	return words
}

func runSudo(c *program.Call) {
	switch argv := assign(c, c.Operands); {
	case c.Has("-l"):
	case c.Has("-e"):
		for _, file := range argv {
			c.Write(file, c.UnknownContent())
		}
	case len(argv) == 0 && c.Has("-s", "-i"):
		c.BashInput()
	default:
		c.Exec(argv)
	}
	if c.Has("-b") {
		c.OnSuccess = nil
	}
}

func runSu(c *program.Call) {
	// What follows the user's name and "--" is for the shell.
	if args := c.AfterDashes(); len(args) > 0 && !c.Is(effect.Wraps) {
		c.ExecWith(c.Words[0].With("sh"), args)
	}
	program.ShellIfIdle(c)
}

func runEnv(c *program.Call) {
	argv := c.Operands
	cleared := c.Has("-i")
	if len(argv) > 0 && argv[0].Text == "-" {
		argv, cleared = argv[1:], true
	}
	if cleared {
		c.Env = append(c.Env, "")
	}
	for name := range c.Values("-u") {
		c.Env = append(c.Env, name.Text)
	}
	if line, ok := c.Value("-S"); ok {
		c.BashWith(line.With("env "+line.Text), argv)
		return
	}
	argv = assign(c, argv)
	if len(argv) == 0 && !cleared {
		c.Traits |= effect.ShowsEnv
	}
	c.Exec(argv)
}

func runPrintenv(c *program.Call) {
	hazard.Add(&c.Hazards, hazard.PrintsVariables)
	if len(c.Operands) == 0 {
		c.Traits |= effect.ShowsEnv
	}
	if len(c.Operands) != 1 {
		return
	}
	if value, ok := c.Getenv(c.Operands[0].Text); ok {
		c.Output = func(*program.Call) string { return value + "\n" }
	}
}

func runChroot(c *program.Call) {
	if len(c.Operands) > 0 {
		c.Away = c.Operands[0].Text != "/"
		c.Exec(c.Operands[1:])
		program.ShellIfIdle(c)
	}
}

func runAt(c *program.Call) {
	if file, ok := c.Value("-f"); ok {
		c.BashFile(file)
	}
	program.ShellIfIdle(c)
}
