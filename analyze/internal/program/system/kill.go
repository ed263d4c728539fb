package system

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/network"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

// sharedProcesses are the names under which unrelated work runs, the agent's
// among it: runtimes, shells, terminals, editors and the agents themselves.
const sharedProcesses = "node nodejs npm bun deno python python3 python3.10 python3.11 python3.12 python3.13 python3.14 Python ruby java php perl dotnet " +
	"sh bash zsh fish dash tmux screen sshd Terminal iTerm2 gnome-terminal konsole kitty alacritty wezterm ghostty " +
	"code Code cursor Cursor electron Electron claude codex gemini copilot opencode qwen kimi droid pi /usr/bin/node /usr/bin/python3 /bin/bash"

const selectOptions = `-f|--full -x|--exact -i|--ignore-case -v|--inverse -u|--euid=text -U|--uid=text -G|--group=text -P|--parent=text
	-g|--pgroup=text -s|--session=text -t|--terminal=text -F|--pidfile=text `

// signalOptions lists the signals whose names would be read as flags that take a value.
const signalOptions = "--signal=text -SIGKILL|-KILL -SIGTERM|-TERM -SIGHUP|-HUP -SIGINT|-INT -SIGQUIT|-QUIT -SIGSTOP|-STOP -SIGUSR1|-USR1 -SIGUSR2|-USR2"

func runPkill(c *program.Call) {
	if inContainer(c) {
		return
	}
	if !c.Has("-0") && selectsWidely(c.Command) || slices.ContainsFunc(c.AllValues("-P"), func(w effect.Word) bool { return isParent(c, w) }) {
		hazard.Add(&c.Hazards, hazard.KillsWidely)
	}
}

// inContainer reports whether the command sees only the processes of a container on this machine.
func inContainer(c *program.Call) bool { return c.Is(effect.Remote) && network.IsLocal(c, "localhost") }

// RunKill follows the ids back to what listed them, as in kill $(pgrep node) and pgrep node | xargs kill.
func RunKill(c *program.Call) {
	// After the signal, -1 is no option but the id that stands for every process.
	if len(c.Words) > 2 && c.Dashes < 0 {
		if i := slices.IndexFunc(c.Words[2:], func(w effect.Word) bool { return w.Text == "-1" }); i >= 0 {
			c.Operands = append(c.Operands, c.Words[2+i])
		}
	}
	if c.Has("-0") || inContainer(c) {
		return
	}
	for _, id := range c.Operands {
		if isParent(c, id) || slices.ContainsFunc(c.Effects.Producers(id.Text), listsWidely) {
			hazard.Add(&c.Hazards, hazard.KillsWidely)
			return
		}
	}
}

// isParent reports whether the word is the id of what started the call's shell, which is the agent.
func isParent(c *program.Call, id effect.Word) bool {
	if source := id.Place.Source; source != nil && source.Parent.Source != nil {
		return false // a nested shell's parent is the call's own shell
	}
	printsParent := func(from *effect.Command) bool {
		format, _ := from.Value("-o")
		return from.Program == "ps" && strings.HasPrefix(format.Text, "ppid") && slices.ContainsFunc(from.Words, func(w effect.Word) bool { return hasValueOf(c, w, "$$") })
	}
	return hasValueOf(c, id, "$PPID") || slices.ContainsFunc(c.Effects.Producers(id.Text), printsParent)
}

func hasValueOf(c *program.Call, w effect.Word, parameter string) bool {
	return strings.ContainsFunc(w.Text, func(r rune) bool { return c.Effects.Hole(r).Label == parameter })
}

// listsWidely reports whether the pipeline that ends in last lists shared processes, and narrows them no further.
func listsWidely(last *effect.Command) bool {
	var listed, named bool
	for _, c := range append(slices.Collect(flow.Upstream(last)), last) {
		switch {
		case program.HasField("pgrep pidof", c.Program):
			listed, named = selectsWidely(c), true
		case c.Program == "lsof":
			name, _ := c.Value("-c")
			listed, named = !c.Has("-a"), program.HasField(sharedProcesses, name.Text)
		case c.Program == "ps":
			listed = !c.Has("-p", "--ppid")
			if name, ok := c.Value("-C"); ok {
				named = program.HasField(sharedProcesses, name.Text)
			}
		case c.Program == "awk" && len(c.Operands) > 0 && strings.HasPrefix(c.Operands[0].Text, "/"):
			pattern, action, _ := strings.Cut(c.Operands[0].Text[1:], "/")
			if !matchesShared(pattern) || strings.Contains(action, "&& /") {
				return false
			}
			named = true
		case program.HasField("grep egrep fgrep rg", c.Program) && !c.Has("-v") && len(c.Operands) > 0:
			if !matchesShared(c.Operands[0].Text) {
				return false
			}
			named = true
		}
	}
	return listed && named
}

// selectsWidely reports whether pkill, pgrep, killall or pidof picks processes by a shared name, or by their user alone.
func selectsWidely(c *effect.Command) bool {
	byPattern := c.Program == "pkill" || c.Program == "pgrep"
	if byPattern && c.Has("-P", "-g", "-s", "-t", "-F") {
		return false
	}
	if len(c.Operands) == 0 || byPattern && c.Has("-v") {
		return c.Has("-u", "-U", "-G", "-v")
	}
	return slices.ContainsFunc(c.Operands, func(w effect.Word) bool {
		switch {
		case byPattern && c.Has("-x"):
			return matchesShared("^(" + w.Text + ")$")
		case byPattern || c.Has("-r", "-m"):
			return matchesShared(w.Text)
		}
		return program.HasField(sharedProcesses, w.Text)
	})
}

// matchesShared reports whether the regular expression matches a shared name with no arguments after it.
func matchesShared(pattern string) bool {
	re, err := regexp.Compile(pattern)
	return err == nil && slices.ContainsFunc(strings.Fields(sharedProcesses), re.MatchString)
}
