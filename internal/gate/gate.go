// Package gate takes an agent's real call from its first verdict to the one that
// is acted on. Hooks and pi's sessions both pass through it, so every agent gets
// the same steps in the same order: grants, narrowing, copies, and approval once.
package gate

import (
	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/state"
)

// A Gate is what one agent offers for one call.
type Gate struct {
	Guard  *guard.Guard
	Agent  string // its name
	Stored state.Dir

	// Narrows says that the agent would run another input in place of the call's.
	// GlobField is as for [guard.Guard.Narrow].
	Narrows   bool
	GlobField string

	// The rest may be slow, and are asked only once a call is stopped.

	// Taken, if set, reports whether another of bulkhead's hooks is dealing with the call.
	Taken func() bool
	// Grants returns what the user has granted.
	Grants func() []string
	// CanAsk reports whether a person would see a question. Nil says no.
	CanAsk func() bool
}

// A Result is what is to happen to a call. The zero value lets it run as it is.
type Result struct {
	Call    guard.Call // as it was last judged
	Verdict guard.Verdict

	// Narrowed is set if Call is allowed, and leaves out secrets that the agent's own would have met. It tells the agent so.
	Narrowed string
	// Offer tells the agent how the user can approve a call that nobody could be asked about.
	Offer string
}

// Decide judges a call that runs next unless it is stopped, and keeps copies of what it could destroy.
func (g Gate) Decide(call guard.Call) Result {
	call.Unattended = g.CanAsk == nil
	v := g.Guard.Check(call)
	if v.Decision != guard.Allow {
		if g.Taken != nil && g.Taken() {
			return Result{}
		}
		call.Grants = g.Grants()
	}
	if len(call.Grants) > 0 {
		v = g.Guard.Check(call)
	}
	if v.Decision == guard.Block && g.Narrows {
		// A hook cannot give a question with a new input, so the user would approve the call as written.
		narrower, allowed := g.Guard.Narrow(call, v, g.GlobField)
		if allowed.Decision == guard.Allow && g.Guard.Keep(allowed, g.Agent).Decision == guard.Allow {
			return Result{Call: narrower, Verdict: allowed, Narrowed: allowed.Advice}
		}
	}
	if v.Decision == guard.Allow {
		v = g.Guard.Keep(v, g.Agent) // which asks if a copy cannot be kept
	}
	// A block is judged again too, since its advice may promise a question.
	if v.Decision != guard.Allow && !call.Unattended && !g.CanAsk() {
		call.Unattended = true
		v = g.Guard.Check(call)
	}
	v, offer := g.once(call, g.Guard.Keep(v, g.Agent))
	return Result{Call: call, Verdict: v, Offer: offer}
}
