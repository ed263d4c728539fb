package paths

import (
	"cmp"
	"errors"

	"github.com/bulkhead/bulkhead/internal/budget"
)

// A step is about half a microsecond of work. These weigh the disk's share.
const (
	lookupSteps    = 3  // asking the system about one path
	directorySteps = 24 // opening one directory
	entriesPerStep = 2  // reading and testing its entries

	hashedBytesPerStep = 2048 // looking paths up in a map
	ignoreRulesPerStep = 16
)

// callSteps is the work that any call may take: about a second and a half.
const callSteps = 3_000_000

// freeWalks is how many times a call may walk its largest tree on top of
// callSteps. Sweeping it, classing it, copying from it and vetting an
// alternative each take a walk, and the size of a tree is no reason to stop.
const freeWalks = 5

// maxEntries bounds one walk: 2,000,000 entries, with room for git's own files.
const maxEntries = 2_100_000

// The limits that [Disk.Err] reports, beside those of the budget.
var (
	errTooManyEntries = errors.New("more than 2,000,000 directory entries")
	errTooDeep        = errors.New("directories nested past the longest path that the system allows")
	errTooManyStates  = errors.New("a file that is changed in too many ways to follow")
)

// work is the budget of one call, its alternatives included.
type work struct {
	budget.Budget
	largestWalk int // in steps
}

// progress is how far one walk has come, with those that it hands on to.
type progress struct {
	entries, steps int
	ahead          *readAhead // nil while the walk is small
}

func (d *Disk) budget() *work {
	if d.work == nil {
		d.work = &work{Budget: budget.Budget{Limit: callSteps, Deadline: d.Deadline}}
	}
	return d.work
}

// Spend counts steps of work, each about half a microsecond, and reports whether
// the work may go on. Analysis, rules and the disk itself all draw on this one budget.
func (d *Disk) Spend(steps int) bool { return d == nil || d.budget().Spend(steps) }

func stepsToRead(l listing) int { return directorySteps + l.size()/entriesPerStep }

// spendOnWalk counts some entries of a walk, which take that many steps.
func (d *Disk) spendOnWalk(p *progress, entries, steps int) bool {
	w := d.budget()
	p.entries += entries
	p.steps += steps
	if p.entries > maxEntries {
		d.fail(errTooManyEntries)
	}
	if p.steps > w.largestWalk {
		w.Limit += freeWalks * (p.steps - w.largestWalk)
		w.largestWalk = p.steps
	}
	return w.Spend(steps) && d.err != errTooManyEntries //nolint:errorlint // never wrapped
}

// Err returns the first limit that was passed. Answers given since then may be incomplete.
func (d *Disk) Err() error {
	if d == nil {
		return nil
	}
	return cmp.Or(d.budget().Err(), d.err)
}

func (d *Disk) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}
