package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/paths"
)

const sshOptions = "-i=load -F=load -o=text -J=text -c=text "

// remotePrograms run commands on other machines, and copy files to and from them.
var remotePrograms = []Program{
	{
		Names: "ssh", Operands: "text away+line", First: sshSettings, Run: remoteShellIfIdle,
		Options: sshOptions + `-B=text -b=text -D=text -E=change -e=text -I=text -L=text -l=text -m=text -O=text -P=text -p=text
			-Q=text -R=text -S=text -W=text -w=text -G:text...`,
	},
	{Names: "mosh", Options: "--ssh=text -p|--port=text", Operands: "text away+command"},
	{Names: "scp", Options: sshOptions + "-P=text -l=text -S=text -D=text -X=text", First: sshSettings, Run: runScp},
	{Names: "sftp", Options: sshOptions + "-P=text -b=text -B=text -R=text -S=text -l=text -s=text -D=text -X=text", First: sshSettings, Run: runSftp},
	{Names: "ssh-copy-id", Options: sshOptions + "-p=text -t=text", Operands: "text..."},
	{
		Names:    "ansible ansible-playbook",
		Options:  "--private-key|--key-file|--vault-password-file=load -a|--args=text -m|--module-name=text",
		Operands: "path...", Run: runAnsible,
	},
	{
		Names: "adb", Options: "-s=text -t=text -H=text -P=text", Style: Scoped | Ordered,
		Subs: []Program{{Names: "shell exec-out", Operands: "away+line", Run: remoteShellIfIdle}},
	},
}

// runAnsible runs the arguments of a module that takes a command, as the default one does.
func runAnsible(c *Call) {
	module, named := c.Value("-m")
	if code, ok := c.Value("-a"); ok && (!named || hasField("shell command raw", strings.TrimPrefix(module.Text, "ansible.builtin."))) {
		c.apply(roleAway|roleBash, code)
	}
}

// sshSettings follows the -o settings that name local files or commands.
func sshSettings(c *Call) {
	for setting := range c.Values("-o") {
		i := strings.IndexAny(setting.Text, "= ")
		if i < 0 {
			continue
		}
		away := c.Away
		switch value := setting.With(setting.Text[i+1:]); strings.ToLower(setting.Text[:i]) {
		case "identityfile", "certificatefile":
			c.apply(roleLoad, value)
		case "proxycommand", "localcommand":
			c.Away = false
			c.hook(value)
		case "remotecommand":
			c.Away = true
			c.Bash(value)
		}
		c.Away = away
	}
}

// isRemotePath reports whether a copy's operand is host:path, or a bucket's URL.
func isRemotePath(name string) bool {
	host, _, found := strings.Cut(name, ":")
	return found && !strings.Contains(host, "/")
}

// copyAcross records the local side of a copy between machines. The last operand is the destination.
func (c *Call) copyAcross(operands []Word, source role) {
	if len(operands) < 2 {
		return
	}
	to := operands[len(operands)-1]
	for _, from := range operands[:len(operands)-1] {
		name := from.Text
		if isRemotePath(name) {
			_, name, _ = strings.Cut(name, ":")
		} else {
			c.apply(source, from)
		}
		switch {
		case isRemotePath(to.Text):
		case strings.HasSuffix(to.Text, "/") || c.Kind(to.Text) == paths.Dir:
			c.apply(roleWrite, to.With(path.Join(to.Text, path.Base(name))))
		case source&roleTree != 0:
			c.apply(roleChange, to)
		default:
			c.apply(roleWrite, to)
		}
	}
}

func runScp(c *Call) {
	source := roleRead
	if c.Has("-r", "-R", "--recursive", "--recurse") {
		source |= roleTree
	}
	c.copyAcross(c.Operands, source)
}

// copyTreesAcross is the Run of a copy between machines that is always recursive.
func copyTreesAcross(c *Call) { c.copyAcross(c.Operands, roleRead|roleTree) }

func runSftp(c *Call) {
	batch := c.inputWord()
	if file, ok := c.Value("-b"); ok {
		c.apply(roleRead, file)
		batch = file.With(c.Text(file.Text))
	}
	for line := range strings.Lines(batch.Text) {
		fields := slices.DeleteFunc(strings.Fields(line), func(f string) bool { return f[0] == '-' })
		if len(fields) > 1 && hasField("put mput reput", fields[0]) {
			c.apply(roleRead|roleTree, batch.With(strings.Trim(fields[1], `"'`)))
		}
	}
	c.copyAcross(c.Operands, roleRead)
}
