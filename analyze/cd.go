package analyze

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// dir returns the real working directory in this replay.
func (in *interp) dir() string {
	if v := in.chosen(keyDir); v.shape != inherited {
		return v.items[0]
	}
	return in.world.Start
}

// logicalDir returns the working directory by the name that it was entered under.
func (in *interp) logicalDir() string {
	if v := in.chosen(keyDir); v.shape != inherited {
		return v.items[len(v.items)-1]
	}
	return in.world.Start
}

// setDir moves the shell. from is the cd of a script, which then goes into each later command.
func (in *interp) setDir(resolved, logical string, from ...effect.Word) {
	in.spend(len(resolved) / 8) // every later path is resolved through it
	in.set(keyDir, value{shape: scalar, attrs: in.certainty(), items: []string{resolved, logical}, from: from})
}

func (in *interp) cd(c *program.Call) outcome {
	var to string
	switch {
	case len(c.Operands) == 0:
		to = in.underAssumption(in.lookup("HOME").first())
	case c.Operands[0].Text == "-":
		to = in.underAssumption(in.lookup("OLDPWD").first())
	default:
		to = in.searchCDPath(c, in.chooseText(in.expandList(c.Operands[0].Text)))
	}
	stayed := in.state
	o := in.enter(c, to)
	if len(c.Operands) > 1 {
		o.fail = stayed // as with an unquoted name that has a space in it
	}
	return o
}

// searchCDPath follows a CDPATH that the call itself has set.
func (in *interp) searchCDPath(c *program.Call, to string) string {
	if first, _, _ := strings.Cut(to, "/"); in.vars.get("CDPATH") == nil || first == "" || first == "." || first == ".." {
		return to
	}
	for dir := range strings.SplitSeq(in.chosen("CDPATH").first(), ":") {
		if below := path.Join(dir, to); c.Kind(below) == paths.Dir {
			return below
		}
	}
	return to
}

// enter moves to a directory. If that may be missing, the shell may also stay
// where it is; something that the analysis does not see may have made it.
func (in *interp) enter(c *program.Call, to string) outcome {
	if to == "" || len(path.Clean(to)) >= pathname.Max {
		return in.either()
	}
	stayed, from := in.state, in.logicalDir()
	logical := c.Path(to)
	if logical != to && !c.Has("-P") {
		logical = from + "/" + to
	}
	// bash takes ".." as text, unless that leads nowhere.
	if clean := path.Clean(logical); path.IsAbs(logical) && !c.Has("-P") && (!strings.Contains(to, "..") || c.Kind(clean)&paths.Dir != 0) {
		logical = clean
	}
	targets := c.Resolve(logical, true)
	i, _ := in.choose(len(targets))
	if c.Has("-P") || strings.Contains(logical, "..") {
		logical = targets[i].Path
	}
	if c.Place.Origin() != nil {
		in.setDir(targets[i].Path, logical, effect.Word{Text: to, Place: c.Place})
	} else {
		in.setDir(targets[i].Path, logical)
	}
	in.set("OLDPWD", text(from))
	if in.vars.get("PWD") != nil {
		in.set("PWD", value{})
	}
	// A directory that the call may have made exists whenever the call gets this far as meant.
	if kind := targets[i].Kind; kind&paths.Dir != 0 && (kind&paths.File == 0 || effect.IsKnown(logical)) || to == ".." {
		stayed = stayed.atMost(unlikely)
	}
	return outcome{in.state, stayed}
}
