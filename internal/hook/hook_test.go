package hook

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
)

func TestEveryAnswerIsJSON(t *testing.T) {
	const text = `a > "b" $VALUE`
	value := json.RawMessage(`{"a":"$TEXT"}`)
	for _, a := range agent.Hooked() {
		if got := answer(a.Hook, Reply{}); got != "" {
			t.Errorf("%s: an allowed call gets %s", a.Name, got)
		}
		for template, r := range map[*string]Reply{
			&a.Hook.Answers.Deny:    {Decision: guard.Block, Text: text},
			&a.Hook.Answers.Ask:     {Decision: guard.Ask, Text: text},
			&a.Hook.Answers.Rewrite: {Input: value, Text: text},
			&a.Hook.Answers.Replace: {Output: value},
		} {
			got := answer(a.Hook, r)
			if *template != "" && !json.Valid([]byte(got)) {
				t.Errorf("%s: not JSON: %s", a.Name, got)
			}
			wantDenial := r.Decision == guard.Block || r.Decision == guard.Ask && a.Hook.CanAsk == nil
			if reason, ok := Denial(a, []byte(got)); r.Output == nil && (ok != wantDenial || ok && reason != text) {
				t.Errorf("%s: Denial(%s) = %q, %t", a.Name, got, reason, ok)
			}
		}
	}
}

func TestOutputThatTheAgentCutLosesItsLastWord(t *testing.T) {
	row := &agent.Hook{Output: "a.b", OutputLimit: 12}
	for output, want := range map[string]string{`"key sk-7fQ"`: "key sk-7fQ", `"key sk-7fQ2x"`: "key \n[The rest is left out."} {
		if got := unquote(outputOf(row, jsonvalue.Object{"a": json.RawMessage(`{"b":` + output + `}`)})); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}

func TestACrashBlocks(t *testing.T) {
	h := Hook{Agent: agent.Codex, Getenv: func(string) string { return "" }, Config: func(string) guard.Config { panic("oops") }}
	if r := h.Handle(Event{Tool: "Bash"}); r.Decision != guard.Block || !strings.Contains(r.Text, "oops") {
		t.Errorf("got %+v", r)
	}
	if r := h.Handle(Event{Tool: "Bash", After: true, Output: jsonvalue.Quote("hunter2 and more")}); r.Output == nil || strings.Contains(string(r.Output), "hunter2") {
		t.Errorf("got %s", r.Output)
	}
}
