// Package hook speaks the pre-tool hook formats of Claude Code, Codex and
// Gemini CLI: one event in, and either silence or one stop out.
package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

const (
	// Timeout is the time that an agent is told to give the hook.
	Timeout = 30 * time.Second
	// Deadline is when the hook gives up and denies. It comes well before
	// Timeout, after which Gemini would let the call run.
	Deadline = 10 * time.Second

	maxEvent = 64 << 20

	// probeSession marks doctor's calls, which are kept out of the log.
	probeSession = "bulkhead-doctor"
)

// An event is what the three agents' formats have in common.
type event struct {
	Name           string          `json:"hook_event_name"`
	Tool           string          `json:"tool_name"`
	Input          json.RawMessage `json:"tool_input"`
	Dir            string          `json:"cwd"`
	Session        hint            `json:"session_id"`
	PermissionMode hint            `json:"permission_mode,omitempty"`
}

// A hint is a field that no verdict needs, so it is empty if it is not a string.
type hint string

func (h *hint) UnmarshalJSON(data []byte) error {
	if text, ok := bytes.CutPrefix(data, []byte(`"`)); ok {
		*h = hint(text[:len(text)-1]) // the values that matter have no escapes
	}
	return nil
}

// A Hook answers one agent's event.
type Hook struct {
	Agent  Agent
	Getenv func(string) string
	// Config returns the guard's configuration for an agent that started in dir.
	Config func(dir string) guard.Config
}

// Judge reads an event and returns its verdict. Any failure is a block that
// gives the cause. Stops are logged, and an allowed call touches no state.
func (h Hook) Judge(in io.Reader) (v guard.Verdict) {
	var (
		e    event
		call guard.Call
		root string
	)
	defer func() {
		if cause := recover(); cause != nil {
			v = guard.Failure(fmt.Errorf("internal error: %v", cause))
		}
		if v.Decision != guard.Allow && e.Session != probeSession {
			// A log that cannot be written changes no verdict; doctor reports it.
			_ = state.Find(h.Getenv).Log(state.Stop(string(h.Agent), root, call, v))
		}
	}()
	if err := e.read(in, h.Agent); err != nil {
		return guard.Failure(fmt.Errorf("the hook's event is broken: %w", err))
	}
	call = guard.Call{Tool: e.Tool, Input: e.Input, Dir: e.Dir}

	cfg := h.Config(h.Agent.startDir(&e, h.Getenv))
	cfg.Zsh = h.Agent.UsesZsh(h.Getenv)
	g, err := guard.New(cfg)
	if err != nil {
		return guard.Failure(err)
	}
	root = g.Root()

	v = g.Check(call)
	if slices.ContainsFunc(v.Findings, func(f guard.Finding) bool { return f.Grantable }) {
		if call.Grants = state.Find(h.Getenv).Granted(root); len(call.Grants) > 0 {
			v = g.Check(call)
		}
	}
	// A block too, whose advice may promise a question.
	if v.Decision != guard.Allow && !h.Agent.canAsk(&e, h.Getenv) {
		call.Unattended = true
		v = g.Check(call)
	}
	if v.Decision == guard.Block {
		v.Advice += offerGrant(g, v)
	}
	return v
}

func (e *event) read(in io.Reader, agent Agent) error {
	data, err := io.ReadAll(io.LimitReader(in, maxEvent+1))
	if err != nil {
		return err
	}
	if len(data) > maxEvent {
		return fmt.Errorf("it is larger than the limit of %d MiB", maxEvent>>20)
	}
	err = json.Unmarshal(textfile.Trim(data), e)
	switch mistyped, _ := errors.AsType[*json.UnmarshalTypeError](err); {
	case err != nil && mistyped == nil:
		return fmt.Errorf("it is not JSON: %w", err)
	case err != nil && mistyped.Field == "":
		return errors.New("it is not a JSON object")
	case err != nil:
		return fmt.Errorf("its %s is not a string", mistyped.Field)
	case e.Name != "" && e.Name != agent.Event():
		return fmt.Errorf("it is for %.40q, and the %s hook belongs under %s", e.Name, agent, agent.Event())
	case e.Tool == "":
		return errors.New("it has no tool_name")
	case len(e.Input) == 0:
		return errors.New("it has no tool_input")
	}
	return nil
}

// Answer writes the verdict in the agent's format. An allowed call gets
// silence, since an explicit "allow" would skip the agent's own prompts.
func (h Hook) Answer(out io.Writer, v guard.Verdict) error {
	if v.Decision == guard.Allow {
		return nil
	}
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	return enc.Encode(h.Agent.answer(v))
}
