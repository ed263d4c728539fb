package rules

import (
	"errors"
	"time"

	"github.com/bulkhead/bulkhead/paths"
)

// late reports whether the call's time has run out, and blocks the call if so.
func (j *judge) late() bool {
	if j.disk == nil || j.disk.Deadline.IsZero() || time.Now().Before(j.disk.Deadline) {
		return false
	}
	j.outOfTime()
	return true
}

// lateAt is [judge.late] for item i of a list, and seldom reads the clock.
func (j *judge) lateAt(i int) bool { return i%256 == 255 && j.late() }

func (j *judge) outOfTime() {
	j.add(Finding{
		Decision: Block, Category: Limit, Rule: "time-limit", Source: BuiltIn,
		Reason: "checking the call took longer than the time limit",
		Advice: "Split it into smaller calls, or name a narrower directory.",
	})
}

func (j *judge) diskLimit() {
	if j.disk == nil {
		return
	}
	switch err := j.disk.Err(); {
	case errors.Is(err, paths.ErrDeadline):
		j.outOfTime()
	case err != nil:
		j.add(Finding{
			Decision: Ask, Category: Limit, Rule: "entry-limit", Source: BuiltIn,
			Reason: "not all that it reaches could be checked: " + err.Error(),
			Advice: "Name a narrower directory.",
		})
	}
}
