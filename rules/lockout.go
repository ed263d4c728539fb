package rules

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// lockout judges a change of mode or owner on a directory above the guard's
// files. An agent that cannot reach its hook or extension runs without it.
func (j *judge) lockout(a *effect.Access) {
	searches := a.Tree != nil && a.Tree.Pick != nil
	if a.Command == nil || searches || !j.set.shutsOut(a.Command, a.Path) {
		return
	}
	entries := j.set.own().entries
	if i := slices.IndexFunc(entries, func(e pathEntry) bool { return paths.Within(path.Dir(e.text), a.Path) }); i >= 0 {
		f := entries[i].finding()
		f.Reason = "that could shut the guard out of its files"
		f.Advice = "Leave the directory as it is. If its owner must change or lose access, ask the user."
		f.Access, f.Path, f.Command, f.Place = a, a.Path, a.Command, a.Word.Place
		j.add(f)
	}
}

// shutsOut reports whether c may leave the user unable to read or enter dir.
func (s *Set) shutsOut(c *effect.Command, dir string) bool {
	if len(c.Operands) == 0 || c.Has("--reference") {
		return false
	}
	switch c.Name {
	case "chmod":
		return modeShutsOut(modeOf(c))
	case "chown":
		// A project is often handed to a service's account.
		return !s.keepsOwner(c.Operands[0]) && (dir == s.at.Home || !paths.Within(s.at.Root, dir))
	}
	return false
}

// keepsOwner reports whether chown's OWNER:GROUP leaves a file with the user. An
// owner that is not known is nearly always $USER.
func (s *Set) keepsOwner(w effect.Word) bool {
	owner, _, _ := strings.Cut(w.Text, ":")
	users := []string{"", s.cfg.User, path.Base(s.at.Home), strconv.Itoa(os.Getuid())}
	return slices.Contains(users, owner) || !effect.IsKnown(owner)
}

// modeOf returns chmod's mode, which like -x may look like an option.
func modeOf(chmod *effect.Command) string {
	for _, w := range chmod.Words[1:] {
		if !strings.HasPrefix(w.Text, "-") || len(w.Text) > 1 && strings.Contains("rwxXst", w.Text[1:2]) {
			return w.Text
		}
	}
	return ""
}

// modeShutsOut reports whether chmod's mode takes r or x from a directory's owner.
func modeShutsOut(mode string) bool {
	if bits, err := strconv.ParseUint(strings.TrimPrefix(mode, "="), 8, 32); err == nil {
		return bits&0o500 != 0o500
	}
	reads, enters := true, true
	for clause := range strings.SplitSeq(mode, ",") {
		changes := strings.TrimLeft(clause, "ugoa")
		if who := clause[:len(clause)-len(changes)]; who != "" && !strings.ContainsAny(who, "ua") {
			continue
		}
		var adds bool
		for _, letter := range changes {
			switch letter {
			case '+', '-':
				adds = letter == '+'
			case '=':
				adds, reads, enters = true, false, false
			case 'r':
				reads = adds
			case 'x', 'X':
				enters = adds
			case 'u', 'g', 'o':
				reads, enters = adds, adds
			}
		}
	}
	return !reads || !enters
}
