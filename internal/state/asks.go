package state

import (
	"fmt"
	"slices"
	"time"

	"github.com/bulkhead/bulkhead/internal/redact"
)

const (
	asksFile = "asks.json"

	maxAsks    = 100
	askLife    = 24 * time.Hour // how long an ask can be answered
	answerLife = time.Hour      // how long its call may then take to come again
)

// An Ask is a call that needed the user's approval where nobody could be asked.
type Ask struct {
	ID       string    `json:"id"`
	Project  string    `json:"project"`
	Call     string    `json:"call"` // for the user to read
	Expires  time.Time `json:"expires"`
	Approved bool      `json:"approved,omitempty"`
}

func (a Ask) expired() bool { return !a.Expires.After(time.Now()) }

// Asks returns the asks that can still be answered, or whose answer has not been used.
func (d Dir) Asks() ([]Ask, error) {
	asks, err := load[Ask](d, asksFile)
	return slices.DeleteFunc(asks, Ask.expired), err
}

// Ask uses up the user's approval of the call with this id, and reports whether
// there was one. If not, it keeps the call for the user to approve.
func (d Dir) Ask(id, project, call string) (approved bool, err error) {
	err = update(d, asksFile, func(asks []Ask) []Ask {
		asks = slices.DeleteFunc(asks, Ask.expired)
		isSame := func(a Ask) bool { return a.ID == id }
		approved = slices.ContainsFunc(asks, func(a Ask) bool { return isSame(a) && a.Approved })
		asks = slices.DeleteFunc(asks, isSame)
		if !approved {
			asks = append(asks, Ask{ID: id, Project: project, Call: redact.Text(call, maxText), Expires: time.Now().Add(askLife).UTC()})
		}
		return asks[max(0, len(asks)-maxAsks):]
	})
	return approved && err == nil, err
}

// Approve lets the call with this id run once, and returns its ask.
func (d Dir) Approve(id string) (ask Ask, err error) {
	err = update(d, asksFile, func(asks []Ask) []Ask {
		if i := slices.IndexFunc(asks, func(a Ask) bool { return a.ID == id && !a.expired() }); i >= 0 {
			asks[i].Approved, asks[i].Expires = true, time.Now().Add(answerLife).UTC()
			ask = asks[i]
		}
		return asks
	})
	if err == nil && ask.ID == "" {
		err = fmt.Errorf("no call with the id %q is waiting for approval: an id is good for one day and one run, so have the agent try the call again", id)
	}
	return ask, err
}

// Withdraw ends the project's approvals that have not been used, and returns them.
func (d Dir) Withdraw(project string) (ended []Ask, err error) {
	err = update(d, asksFile, func(asks []Ask) (kept []Ask) {
		for _, a := range slices.DeleteFunc(asks, Ask.expired) {
			if a.Approved && a.Project == project {
				ended = append(ended, a)
			} else {
				kept = append(kept, a)
			}
		}
		return kept
	})
	return ended, err
}
