package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

const maxEvent = 64 << 20

// ProbeSession marks doctor's calls, which leave no trace.
const ProbeSession = "bulkhead-doctor"

// An Event is a tool call of any agent, before or after it runs.
type Event struct {
	Tool  string
	Input json.RawMessage
	// After says that the call has run, and gave Output.
	After  bool
	Output json.RawMessage

	Dir   string // where the call runs
	Start string // where the agent started; empty for this process's directory
	// Session and ID tell the call from others, as far as the agent gives them.
	Session, ID string

	// CanAsk reports whether a person would see a question. Nil says no.
	CanAsk func() bool
	// Rewrite is how much of a change to the call the agent would take.
	Rewrite Rewrite
}

func readEvent(in io.Reader) (jsonvalue.Object, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxEvent+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxEvent {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxEvent>>20)
	}
	return jsonvalue.ReadObject(textfile.Trim(data))
}

// sender returns the agent that sent an event to the hook registered for a.
// Some run Claude Code's hooks too, and must get an answer in their own format.
func sender(f jsonvalue.Object, a *agent.Agent) *agent.Agent {
	if a != agent.ClaudeCode || f["permission_mode"] != nil {
		return a
	}
	// Backwards, since a later row's events may have an earlier one's field too.
	for _, other := range slices.Backward(agent.All) {
		if other.Hook != nil && other.Hook.OwnField != "" && f[other.Hook.OwnField] != nil {
			return other
		}
	}
	return a
}

// event makes sense of the fields that the hook's agent sent.
func (h Hook) event(f jsonvalue.Object) (Event, error) {
	if f["tool_name"] == nil && f["toolName"] != nil && f["toolResult"] == nil && h.Agent == agent.Copilot {
		// Its other spelling, for an entry written by hand under preToolUse.
		f["tool_name"], f["tool_input"], f["session_id"] = f["toolName"], f["toolArgs"], f["sessionId"]
	}
	text := func(name string) string {
		s, _ := f.Text(name) // those that matter are checked below
		return s
	}
	row, name := h.Agent.Hook, text("hook_event_name")
	e := Event{
		Tool: text("tool_name"), Input: f["tool_input"], Dir: text("cwd"),
		After:   row.After != "" && strings.EqualFold(name, row.After),
		Session: cmp.Or(text("session_id"), text("conversation_id")),
		ID:      cmp.Or(text("tool_use_id"), text("tool_call_id")),
	}
	e.Start, e.Rewrite = h.startDir(e.Dir, e.Input, f["workspace_roots"]), rewriteOf(row, e.Tool)
	if e.After {
		e.Output = outputOf(row, f)
	}
	if row.CanAsk != nil {
		e.CanAsk = func() bool { return row.CanAsk(h.Agent, text("permission_mode"), h.Getenv) }
	}
	for _, field := range [...]string{"hook_event_name", "tool_name", "cwd"} {
		if _, err := f.Text(field); err != nil {
			return e, err
		}
	}
	switch {
	case name != "" && !e.After && !strings.EqualFold(name, row.Before):
		return e, fmt.Errorf("it is for %.40q, and the %s hook belongs under %s", name, h.Agent.Name, strings.Join(row.Events(), " and "))
	case e.Tool == "":
		return e, errors.New("it has no tool_name")
	case e.Input == nil && !e.After:
		return e, errors.New("it has no tool_input")
	}
	return e, nil
}

// Probe returns the event that the agent sends before it runs command in dir.
func Probe(a *agent.Agent, dir, command string) ([]byte, error) {
	return json.Marshal(map[string]any{
		"hook_event_name": a.Hook.Before, "session_id": ProbeSession, "cwd": dir,
		"tool_name": a.Hook.ShellTool, "tool_input": map[string]string{"command": command},
	})
}
