// Package hook answers the events that agents send before and after a tool
// call: one event in, and either silence or one answer out.
package hook

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/stop"
)

const (
	// Timeout is the time that an agent is told to give the hook.
	Timeout = 30 * time.Second
	// Deadline is when the hook gives up and denies. It comes well before
	// Timeout, after which most agents would let the call run.
	Deadline = 10 * time.Second
)

// A Hook answers one agent's events.
type Hook struct {
	Agent  *agent.Agent
	Getenv func(string) string
	// Config returns the guard's configuration for an agent that started in dir.
	Config func(dir string) guard.Config

	entry string // tells the entry that started this process from bulkhead's others
}

// Run reads one event, and writes the answer in the format of the agent that sent
// it. If there is none by the deadline, it denies the call and calls exit, which must not return.
func (h Hook) Run(in io.Reader, out io.Writer, exit func(error)) error {
	// The lock guards the event and the agent, and whoever keeps it gives the only answer.
	var (
		mu sync.Mutex
		e  Event
	)
	write := func(r Reply) (err error) {
		mu.Lock()
		if text := answer(h.Agent.Hook, r); text != "" {
			_, err = io.WriteString(out, text)
		}
		return err
	}
	late := time.AfterFunc(Deadline, func() {
		mu.Lock()
		r := refuse(e, fmt.Errorf("there was no verdict after %s", Deadline))
		mu.Unlock()
		exit(write(r))
	})
	defer late.Stop()

	f, err := readEvent(in)
	if err == nil && h.startsSession(f) {
		return h.setTrap()
	}
	if err == nil {
		mu.Lock()
		h.entry, h.Agent = os.Args[0]+" "+h.Agent.Name, sender(f, h.Agent)
		e, err = h.event(f)
		mu.Unlock()
	}
	if err != nil {
		return write(h.fail(e, fmt.Errorf("the hook's event is broken: %w", err)))
	}
	return write(h.Handle(e))
}

// Handle judges a call that is about to run, or masks the output of one that has.
// Stops are logged. Any failure blocks the call, or withholds its output, with the cause.
func (h Hook) Handle(e Event) (r Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			r = h.fail(e, fmt.Errorf("internal error: %v", cause))
		}
	}()
	if e.After && e.Output == nil {
		return Reply{}
	}
	cfg := h.Config(e.Start)
	cfg.Zsh = h.Agent.UsesZsh(h.Getenv)
	g, err := guard.New(cfg)
	if err != nil {
		return h.fail(e, err)
	}
	call := guard.Call{Tool: e.Tool, Input: e.Input, Dir: e.Dir}
	if e.After {
		call.Grants = state.Find(h.Getenv).Granted(g.Root())
		return Reply{Output: g.Mask(call, e.Output)}
	}
	return h.judge(g, &e, call)
}

// fail is like refuse, and logs the block.
func (h Hook) fail(e Event, err error) Reply {
	if !e.After {
		h.log(e, "", guard.Failure(err))
	}
	return refuse(e, err)
}

// refuse returns the reply to an event that could not be dealt with.
func refuse(e Event, err error) Reply {
	if e.After {
		return Reply{Output: secret.Withhold(e.Output, err)}
	}
	return Reply{Decision: guard.Block, Text: guard.Failure(err).Advice}
}

// log records a stop. A log that cannot be written changes no verdict; doctor reports it.
func (h Hook) log(e Event, project string, v guard.Verdict) {
	if v.Decision != guard.Allow && e.Session != ProbeSession {
		_ = state.Find(h.Getenv).Log(stop.Entry(h.Agent.Name, project, guard.Call{Tool: e.Tool, Input: e.Input}, v))
	}
}
