package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

var copyRules = []rule{{
	id:     "keep-copies",
	ask:    true,
	reason: "it would destroy unsaved work of which no copy can be kept",
	advice: "Move the file aside under another name, and carry on. If it has to go, ask the user.",
}}

// Keeps reports whether copies are kept of what calls destroy. Leaving out the built-in rules does not end that.
func (s *Set) Keeps() bool { return s.inForce(&copyRules[0], true) != nil }

// Unkept returns the finding, unless the rules lift it, that an access destroys
// a file of which no copy can be kept.
func (s *Set) Unkept(fx *effect.Effects, disk *paths.Disk, a *effect.Access, file, reason string) []Finding {
	j := judge{set: s, fx: fx, disk: disk}
	j.raise(copyRules[0].id, Finding{Access: a, Path: file, Reason: reason, Command: a.Command, Place: a.Word.Place})
	return j.findings
}
