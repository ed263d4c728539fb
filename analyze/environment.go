package analyze

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/paths"
)

// environ returns a variable of the environment that this shell started with.
func (in *interp) environ(name string) (string, bool) { return environ.Lookup(in.env, name) }

// inherit returns the value of a variable that the command has not set.
func (in *interp) inherit(name string) value {
	switch name {
	case keyArguments:
		return array(nil)
	case keyName:
		return text("bash")
	case "HOME":
		return text(in.world.Home)
	case "PWD":
		return text(in.logicalDir())
	case "IFS":
		return text(defaultIFS)
	case "OPTIND":
		return text("1")
	case "BASH":
		return text("/bin/bash")
	case "BASH_SOURCE":
		return array(nil)
	case "$", "!", "?", "-", "_", "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "EPOCHREALTIME", "LINENO", "BASHPID",
		"PPID", "UID", "EUID", "HOSTNAME", "OSTYPE", "BASH_VERSION", "BASH_REMATCH", "PIPESTATUS", "FUNCNAME":
		return text(in.unknownVariable(name, false))
	}
	s, ok := in.environ(name)
	v := value{shape: scalar, attrs: guessed}
	switch {
	case mirroredBy(name) != "":
		return value{shape: associative, attrs: guessed}
	case name == "TMPDIR" && !ok:
		// Taking it for anything would make ${TMPDIR:-/tmp} no temp directory.
		return value{shape: unset, attrs: guessed}
	case name == "TMPDIR":
	case ok:
		in.fx.Hide(name, s)
		v.reveals, v.from = []string{name}, []effect.Word{{Text: s}}
	default:
		s = usualProgram(name)
		if s == "" {
			s = in.unknownVariable(name, true)
		}
		v.reveals = []string{name}
	}
	v.items = []string{s}
	return v
}

// usualProgram returns what stands in for the user's own editor, pager or
// browser, where the variable that names it is not set.
func usualProgram(variable string) string {
	switch variable {
	case "EDITOR", "VISUAL", "GIT_EDITOR":
		return "vi"
	case "PAGER", "MANPAGER", "GIT_PAGER":
		return "less"
	case "BROWSER":
		return "xdg-open"
	}
	return ""
}

// unknownVariable returns the hole for a variable that is not known. It is the same
// each time, so that a file written as /tmp/x$$ is found again.
func (in *interp) unknownVariable(name string, mayBeEmpty bool) string {
	hole, ok := in.unknowns[name]
	if ok {
		return hole
	}
	if mayBeEmpty {
		hole = in.withFallback("$"+name, "")
	} else {
		hole = in.fx.NewHole(draft.Hole{Label: "$" + name})
	}
	if in.unknowns == nil {
		in.unknowns = make(map[string]string)
	}
	in.unknowns[name] = hole
	return hole
}

// getenv implements [program.World.Getenv].
func (in *interp) getenv(name string) (string, bool) {
	v := in.chosen(name)
	if v.shape == inherited {
		if _, ok := in.environ(name); !ok && name != "HOME" && name != "PWD" {
			return "", false
		}
		v = in.inherit(name)
	} else if v.shape == unset || v.attrs&exported == 0 {
		return "", false
	}
	return in.underAssumption(v.first()), true
}

// exports implements [program.World.Exports].
func (in *interp) exports(name string) bool {
	return slices.ContainsFunc(in.vars.get(name), func(v value) bool { return v.attrs&exported != 0 })
}

// changeEnv applies one entry of [program.Call.Env].
func (in *interp) changeEnv(change string) {
	switch name, s, isSet := strings.Cut(change, "="); {
	case change == "":
		in.vars, in.env = (*table)(nil).with(keyDir, in.vars.get(keyDir)), nil
	case isSet:
		in.store(in.here(), name, text(s), exported)
	default:
		in.set(name, value{shape: unset})
	}
}

// enterRemote moves to another machine, of whose disk and variables nothing is known.
func (in *interp) enterRemote() {
	in.vars, in.env, in.remote, in.zsh, in.fish = nil, nil, true, false, false
	in.view = (*paths.Disk)(nil).View()
	dir := in.unknownVariable("PWD", false)
	in.setDir(dir, dir)
}

// namesStarting returns the variables of the call and the environment that have the prefix.
func (in *interp) namesStarting(prefix string) (names []string) {
	in.guess()
	add := func(name string) {
		if in.spend(1) && strings.HasPrefix(name, prefix) && syntax.ValidName(name) {
			names = append(names, name)
		}
	}
	in.vars.differences(nil, add)
	for _, entry := range in.env {
		name, _, _ := strings.Cut(entry, "=")
		add(name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
