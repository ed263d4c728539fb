// Package system knows the programs that control processes, services and disks.
package system

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/rewrite"
)

// SystemPrograms look at and control processes, services and the machine.
var SystemPrograms = []program.Entry{
	{Names: "pkill", Forms: &rewrite.Forms{Safer: saferKill}, Options: selectOptions + signalOptions, Operands: "text...", Run: runPkill},
	{Names: "killall", Forms: &rewrite.Forms{Safer: saferKill}, Options: "-s|" + signalOptions + " -u|--user=text -r|--regexp", Operands: "text...", Run: runPkill},
	{Names: "pgrep", Options: selectOptions + "-d|--delimiter=text", Operands: "prose..."},
	{Names: "pidof", Operands: "prose..."},
	{Names: "ps", Options: "-o|-O|--format=text -p|--pid=text -u|-U|--user=text -g|-G=text -C=text -t=text --sort=text", Run: runPs},
	{Names: "lsof", Options: "-c=text -i?=text -s?=text", Operands: "text..."},
	{Names: "top fuser uptime free vmstat uname hostname whoami id groups nproc sysctl sw_vers sleep uuidgen", Operands: "text..."},
	{
		Names: "systemctl", HelperVars: "SYSTEMD_PAGER SYSTEMD_EDITOR PAGER VISUAL EDITOR", Run: runSystemctl,
		Options: "-t|--type=text -p|--property=text -n|--lines=text -o|--output=text -s|--signal=text -H|--host=text -M|--machine=text --dry-run",
	},
	{Names: "journalctl", HelperVars: "SYSTEMD_PAGER PAGER", Options: "-g|--grep=prose -u|--unit=text --file=read", Operands: "text..."},
	{Names: "service launchctl", Operands: "text..."},
	{Names: "shutdown", Options: "-c|-k|--show:dry", Operands: "text prose..."},
	{Names: "reboot halt poweroff", Options: "-w|--wtmp-only:dry", Operands: "text..."},
	{Names: "crontab", Options: "-u=text", HelperVars: "VISUAL EDITOR", Run: runCrontab},
	{Names: "man", Options: "-P|--pager=bash", HelperVars: "MANPAGER PAGER"},
	{Names: "notify-send say logger wall", Options: "-f|--file|--input-file=read", Operands: "prose..."},
}

// runSystemctl knows that most verbs ignore --dry-run.
func runSystemctl(c *program.Call) {
	if c.Has("--dry-run") && program.HasField("halt poweroff reboot kexec suspend hibernate rescue emergency", c.Operand(0)) {
		c.Traits |= effect.DryRun
	}
}

// runPs knows that BSD's e, and -E, add each process's environment.
func runPs(c *program.Call) {
	if c.Has("-E") || strings.Contains(c.Operand(0), "e") {
		c.Traits |= effect.ShowsEnv
	}
}

// keepsJobs reports whether a new table is made from the one that crontab -l prints.
func keepsJobs(c *program.Call, table string) bool {
	lists := func(from *effect.Command) bool { return from.Program == "crontab" && from.Has("-l") }
	return slices.ContainsFunc(append(c.Effects.Producers(c.Effects.Force(table)), c.Command), func(from *effect.Command) bool {
		return lists(from) || slices.ContainsFunc(slices.Collect(flow.Upstream(from)), lists)
	})
}

// runCrontab follows each job of a new table: like a trap, it counts where it is set.
func runCrontab(c *program.Call) {
	if c.Has("-r") {
		hazard.Add(&c.Hazards, hazard.DropsJobs)
	}
	if c.Has("-l", "-r", "-e") {
		c.Output = func(*program.Call) string { return effect.Unknown + "\n" }
		return
	}
	table := c.InputWord()
	if len(c.Operands) > 0 && c.Operands[0].Text != "-" {
		file := c.Operands[0]
		c.Read(file)
		table = file.With(c.Content(file.Text))
	}
	if !c.Has("-T", "-n", "-V") && !keepsJobs(c, table.Text) { // those options only test the table
		hazard.Add(&c.Hazards, hazard.DropsJobs)
	}
	c.Dir, c.Stdin = c.Home, ""
	for line := range strings.Lines(table.Text) {
		line = strings.TrimSpace(line)
		timeFields := 5
		if strings.HasPrefix(line, "@") {
			timeFields = 1
		} else if effect.KnownPrefix(line) == "" || strings.IndexByte("*0123456789", line[0]) < 0 {
			continue
		}
		for range timeFields {
			line = strings.TrimLeft(line[strings.IndexAny(line, " \t")+1:], " \t")
		}
		c.TryBash(table.With(line))
	}
}

func saferKill(s *rewrite.Stop) []rewrite.Offer {
	if hazard.In(s.Hazards, hazard.KillsWidely) { // a gentler signal would still reach them all
		return nil
	}
	return rewrite.Offering("Let the processes end cleanly", rewrite.SwapWord(s.Command, "-TERM", "-9", "-KILL", "-SIGKILL"))
}
