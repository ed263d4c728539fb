package hook

import (
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
)

func TestAnswer(t *testing.T) {
	const specific = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"DECISION","permissionDecisionReason":"a > b"}}`
	tests := []struct {
		agent    Agent
		decision guard.Decision
		want     string
	}{
		{ClaudeCode, guard.Allow, ""},
		{ClaudeCode, guard.Ask, strings.Replace(specific, "DECISION", "ask", 1)},
		{ClaudeCode, guard.Block, strings.Replace(specific, "DECISION", "deny", 1)},
		{Codex, guard.Allow, ""},
		{Codex, guard.Block, strings.Replace(specific, "DECISION", "deny", 1)},
		{Gemini, guard.Allow, ""},
		{Gemini, guard.Ask, `{"decision":"ask","systemMessage":"a > b"}`},
		{Gemini, guard.Block, `{"decision":"deny","reason":"a > b"}`},
	}
	for _, tt := range tests {
		var out strings.Builder
		err := tt.agent.Answer(&out, guard.Verdict{Decision: tt.decision, Advice: "a > b"})
		if got := strings.TrimSuffix(out.String(), "\n"); got != tt.want || err != nil {
			t.Errorf("%s, %s: got %s, %v; want %s", tt.agent, tt.decision, got, err, tt.want)
		}
		if _, denied := tt.agent.Denial([]byte(out.String())); denied != (tt.decision == guard.Block) {
			t.Errorf("%s, %s: Denial() = %t", tt.agent, tt.decision, denied)
		}
	}
}

func TestIsHeadlessGemini(t *testing.T) {
	for process, want := range map[string]bool{
		"pts/1 node /usr/bin/gemini":                      false,
		"ttys002 node /opt/bin/gemini --yolo":             false,
		"pts/1 node /usr/bin/gemini -p fix the tests":     true,
		"pts/1 node /lib/bundle/gemini.js --prompt=go":    true,
		"?? node --max-old-space-size=8 /usr/bin/gemini ": true,
		"? node /usr/bin/gemini --acp":                    false,
		"? bash -p":                                       false,
		"":                                                false,
	} {
		if got := isHeadlessGemini(process); got != want {
			t.Errorf("isHeadlessGemini(%q) = %t", process, got)
		}
	}
}

func TestACrashBlocks(t *testing.T) {
	h := Hook{Agent: Gemini, Getenv: func(string) string { return "" }, Config: func(string) guard.Config { panic("oops") }}
	v := h.Judge(strings.NewReader(`{"tool_name": "Bash", "tool_input": {"command": "ls"}}`))
	if v.Decision != guard.Block || !strings.Contains(v.Advice, "oops") {
		t.Errorf("got %+v", v)
	}
}
