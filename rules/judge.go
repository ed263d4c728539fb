package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// maxPerRule is how many findings one rule yields for a call. More would not
// change the decision, and would bury the other rules.
const maxPerRule = 4

// A judge gathers the findings of one call.
type judge struct {
	set         *Set
	fx          *effect.Effects
	disk        *paths.Disk
	granted     func(*Finding) bool
	findings    []Finding
	harmless    []string // why the commands that a rule looks for lose nothing
	discards    map[*effect.Command][]*effect.Access
	comparisons map[*effect.Source]*comparison
}

// Judge returns every reason to stop a call with these effects, a few for each
// rule at most. The disk is the one that they were worked out on, or nil.
// If there is no reason only because nothing would be lost, note says so.
//
// Granted, if not nil, is asked about each path finding that a grant could
// lift. One that it accepts is left out, and a sweep goes on past that file.
func (s *Set) Judge(fx *effect.Effects, disk *paths.Disk, granted func(*Finding) bool) (findings []Finding, note string) {
	j := judge{set: s, fx: fx, disk: disk, granted: granted}
	if disk != nil {
		disk.Notable = s.notable
	}
	for _, c := range fx.Commands {
		if !disk.Spend(commandSteps) {
			break
		}
		j.command(c)
	}
	for i := range fx.Queries {
		j.query(&fx.Queries[i])
	}
	for i := range fx.Gaps {
		j.gap(&fx.Gaps[i])
	}
	j.deletes()
	for i := range fx.Accesses {
		if !disk.Spend(accessSteps) {
			break
		}
		j.access(&fx.Accesses[i])
	}
	for i := range fx.Remote {
		j.remote(&fx.Remote[i])
	}
	j.tool()
	j.maskMarks()
	j.phrases()
	j.regexes()
	j.limits()
	if len(j.findings) == 0 && len(j.harmless) > 0 {
		note = "nothing would be lost: " + strings.Join(j.harmless, "; ")
	}
	return j.findings, note
}

// add records f, unless it repeats a finding or its rule has enough as strict.
func (j *judge) add(f Finding) {
	if j.isExemptEachTime(f) {
		return
	}
	f.Decision = j.soften(&f)
	if f.Decision == Allow {
		return
	}
	count := 0
	for i := range j.findings {
		old := &j.findings[i]
		if old.Rule != f.Rule || old.Source != f.Source || old.Category != f.Category || old.Decision < f.Decision {
			continue
		}
		count++
		if count == maxPerRule || f.repeats(old) {
			return
		}
	}
	j.findings = append(j.findings, f)
}

// repeats reports whether f says nothing that old, of the same rule, does not.
func (f *Finding) repeats(old *Finding) bool {
	switch {
	case f.Category.IsPath():
		return pathname.Within(f.Path, old.Path)
	case f.Command != nil && f.Command == old.Command:
		return true
	}
	return f.Place == old.Place
}

func (j *judge) stop(r *rule, c *effect.Command, at effect.Place) {
	f := r.finding()
	f.Command, f.Place = c, at
	j.add(f)
}

// raise records a finding of the built-in rule with this id, about what the
// given finding points at. It reports whether that rule is in force.
func (j *judge) raise(id string, about Finding) bool {
	i := slices.IndexFunc(j.set.rules, func(r *rule) bool { return r.id == id && r.file == nil })
	if i < 0 {
		return false
	}
	f := j.set.rules[i].finding()
	f.Access, f.Path, f.Command, f.Gap, f.Place = about.Access, about.Path, about.Command, about.Gap, about.Place
	f.Decision, f.Reason, f.Committed = max(f.Decision, about.Decision), cmp.Or(about.Reason, f.Reason), about.Committed
	j.add(f)
	return true
}
