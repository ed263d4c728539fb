// Package remote knows the programs that reach other machines.
package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

const sshOptions = "-i=load -F=load -o=text -J=text -c=text "

// Programs run commands on other machines, and copy files to and from them.
var Programs = []program.Entry{
	{
		Names: "ssh", Operands: "text away+line", First: sshSettings, Run: program.RemoteShellIfIdle,
		Options: sshOptions + `-B=text -b=text -D=text -E=change -e=text -I=text -L=text -l=text -m=text -O=text -P=text -p=text
			-Q=text -R=text -S=text -W=text -w=text -G:text...`,
	},
	{Names: "mosh", Options: "--ssh=text -p|--port=text", Operands: "text away+command"},
	{Names: "scp", Options: sshOptions + "-P=text -l=text -S=text -D=text -X=text", First: sshSettings, Run: RunScp},
	{Names: "sftp", Options: sshOptions + "-P=text -b=text -B=text -R=text -S=text -l=text -s=text -D=text -X=text", First: sshSettings, Run: runSftp},
	{Names: "ssh-copy-id", Options: sshOptions + "-p=text -t=text", Operands: "text..."},
	{
		Names:    "ansible ansible-playbook",
		Options:  "--private-key|--key-file|--vault-password-file=load -a|--args=text -m|--module-name=text",
		Operands: "path...", Run: runAnsible,
	},
	{
		Names: "adb", Options: "-s=text -t=text -H=text -P=text", Style: program.Scoped | program.Ordered,
		Subs: []program.Entry{{Names: "shell exec-out", Operands: "away+line", Run: program.RemoteShellIfIdle}},
	},
	{
		Names: "rsync", Forms: &rewrite.Forms{Exclude: rewrite.ExcludeFirst}, HelperVars: "RSYNC_RSH", Run: runRsync,
		Options: `-a|--archive -r|--recursive -n|--dry-run|--list-only:dry --exclude=text --include=text -f|--filter=text
			--exclude-from=read --include-from=read --files-from=read -0|--from0 -C|--cvs-exclude -e|--rsh=text -R|--relative
			-L|--copy-links -d|--dirs --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after
			--remove-source-files|--remove-sent-files --password-file=load --log-file=write -T|--temp-dir=text -B|--block-size=text
			-M|--remote-option=text --rsync-path=text --backup-dir=text --suffix=text --chmod=text --chown=text --timeout=text
			--port=text --bwlimit=text --max-size=text --min-size=text --max-delete=text --link-dest=text --copy-dest=text
			--compare-dest=text --partial-dir=text --out-format=text --info=text --debug=text --write-batch|--only-write-batch=write
			--read-batch|--early-input=read -@|--modify-window=text --usermap|--groupmap|--copy-as|--iconv|--log-file-format|--outbuf=text
			--checksum-choice|--checksum-seed|--compress-choice|--compress-level|--skip-compress|--max-alloc|--stop-after|--stop-at=text
			--contimeout|--address|--sockopts|--protocol|--stderr=text`,
	},
}

// runAnsible runs the arguments of a module that takes a command, as the default one does.
func runAnsible(c *program.Call) {
	module, named := c.Value("-m")
	if code, ok := c.Value("-a"); ok && (!named || program.HasField("shell command raw", strings.TrimPrefix(module.Text, "ansible.builtin."))) {
		c.Apply(program.RoleAway|program.RoleBash, code)
	}
}

// sshSettings follows the -o settings that name local files or commands.
func sshSettings(c *program.Call) {
	for setting := range c.Values("-o") {
		i := strings.IndexAny(setting.Text, "= ")
		if i < 0 {
			continue
		}
		away := c.Away
		switch value := setting.With(setting.Text[i+1:]); strings.ToLower(setting.Text[:i]) {
		case "identityfile", "certificatefile":
			c.Apply(program.RoleLoad, value)
		case "proxycommand", "localcommand":
			c.Away = false
			c.RunHelper(value)
		case "remotecommand":
			c.Away = true
			c.Bash(value)
		}
		c.Away = away
	}
}

// IsPath reports whether a copy's operand is host:path, or a bucket's URL.
func IsPath(name string) bool {
	host, _, found := strings.Cut(name, ":")
	return found && !strings.Contains(host, "/")
}

// CopyAcross records the local side of a copy between machines. The last operand is the destination.
func CopyAcross(c *program.Call, operands []effect.Word, source program.Role) {
	if len(operands) < 2 {
		return
	}
	to := operands[len(operands)-1]
	for _, from := range operands[:len(operands)-1] {
		name := from.Text
		if IsPath(name) {
			_, name, _ = strings.Cut(name, ":")
		} else {
			c.Apply(source, from)
		}
		switch {
		case IsPath(to.Text):
		case strings.ContainsAny(path.Base(name), "*?[") && c.Kind(to.Text) == paths.Dir: // the other machine expands it
			c.Apply(program.RoleChange, to)
		case strings.HasSuffix(to.Text, "/") || c.Kind(to.Text) == paths.Dir:
			inside := to.With(path.Join(to.Text, path.Base(name)))
			if c.Kind(inside.Text) == paths.Dir {
				c.Apply(program.RoleChange, inside)
			} else {
				c.Apply(program.RoleWrite, inside)
			}
		case source&program.RoleTree != 0:
			c.Apply(program.RoleChange, to)
		default:
			c.Apply(program.RoleWrite, to)
		}
	}
}

// RunScp is the Run of a copy between machines that -r makes recursive.
func RunScp(c *program.Call) {
	source := program.RoleRead
	if c.Has("-r", "-R", "--recursive", "--recurse") {
		source |= program.RoleTree
	}
	CopyAcross(c, c.Operands, source)
}

// CopyTreesAcross is the Run of a copy between machines that is always recursive.
func CopyTreesAcross(c *program.Call) { CopyAcross(c, c.Operands, program.RoleRead|program.RoleTree) }

func runSftp(c *program.Call) {
	batch := c.InputWord()
	if file, ok := c.Value("-b"); ok {
		c.Apply(program.RoleRead, file)
		batch = file.With(c.Content(file.Text))
	}
	for line := range strings.Lines(batch.Text) {
		fields := slices.DeleteFunc(strings.Fields(line), func(f string) bool { return f[0] == '-' })
		if len(fields) > 1 && program.HasField("put mput reput", fields[0]) {
			c.Apply(program.RoleRead|program.RoleTree, batch.With(strings.Trim(fields[1], `"'`)))
		}
	}
	CopyAcross(c, c.Operands, program.RoleRead)
}
