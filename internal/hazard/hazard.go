// Package hazard names each [effect.Hazard], for the entry that finds it and the rule that stops it.
package hazard

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// The hazards of a command.
const (
	ForksItself     = "forks-itself"     // a function that starts copies of itself without end
	DeletesByAPI    = "deletes-by-api"   // asks a web API that is not local to delete something
	DeletesAway     = "deletes-away"     // deletes files in a bucket or on another machine, as a mirror does
	KillsWidely     = "kills-widely"     // signals every process of a runtime or a shell, or the agent
	DropsJobs       = "drops-jobs"       // removes the user's crontab, or replaces it with one not made from it
	DisablesHooks   = "disables-hooks"   // points git at a place that has no hooks
	SkipsHooks      = "skips-hooks"      // passes over git's hooks this once
	PrintsVariables = "prints-variables" // prints the variables that its operands name, if it has any
	PushesDefault   = "pushes-default"   // may change the default branch of a remote
)

// The hazards of a tool.
const (
	DeletesHosted   = "deletes-hosted"   // deletes something that a service keeps
	DiscardsChanges = "discards-changes" // throws changes away
)

// Add notes a hazard that surely holds.
func Add(to *[]effect.Hazard, name string) {
	if !In(*to, name) {
		*to = append(*to, effect.Hazard{Name: name})
	}
}

// In reports whether the named hazard is among some, and holds.
func In(hazards []effect.Hazard, name string) bool {
	return slices.ContainsFunc(hazards, func(h effect.Hazard) bool { return h.Name == name && (h.Holds == nil || h.Holds()) })
}
