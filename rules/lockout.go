package rules

import (
	"os"
	"path"
	"slices"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/pathname"
)

// lockout judges a change of mode or owner on a directory above the guard's
// files. An agent that cannot reach its hook or extension runs without it.
func (j *judge) lockout(a *effect.Access) {
	searches := a.Tree != nil && a.Tree.Pick != nil
	if searches || !a.ShutsOut && !j.set.losesOwnership(a) {
		return
	}
	entries := j.set.own().entries
	if i := slices.IndexFunc(entries, func(e pathEntry) bool { return pathname.Within(path.Dir(e.text), a.Path) }); i >= 0 {
		f := entries[i].finding()
		f.Reason = "that could shut the guard out of its files"
		f.Advice = "Leave the directory as it is. If its owner must change or lose access, ask the user."
		f.Access, f.Path, f.Command, f.Place = a, a.Path, a.Command, a.Word.Place
		j.add(f)
	}
}

// losesOwnership reports whether a gives another user a directory that the guard needs.
func (s *Set) losesOwnership(a *effect.Access) bool {
	// An owner that is not known is nearly always $USER.
	if a.Owner == "" || !effect.IsKnown(a.Owner) || slices.Contains([]string{environ.Get(s.cfg.Env, "USER"), path.Base(s.at.Home), strconv.Itoa(os.Getuid())}, a.Owner) {
		return false
	}
	// A project is often handed to a service's account.
	return a.Path == s.at.Home || !pathname.Within(s.at.Root, a.Path)
}
