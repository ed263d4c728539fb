package session

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/rules"
)

// What a dialog, a notice or the footer has room for.
const (
	maxLine    = 300 // bytes
	maxLines   = 6   // of a command
	maxReasons = 5
	maxFooter  = 40       // bytes of the last stop
	maxWhy     = 16 << 10 // bytes of its explanation
)

// Status returns the footer's text, and a notice if every call is being blocked.
func (s *Session) Status(h Host) (string, Notice) {
	if h.Guard == nil {
		return "bulkhead: rules not loaded, so calls are blocked",
			Notice{"bulkhead blocks every call until this is mended: " + prose.Escape(h.Err.Error()), "error"}
	}
	parts := []string{fmt.Sprintf("bulkhead: %d rules", len(h.Guard.Rules().Describe()))}
	if h.HardStop {
		parts = append(parts, "hard stop")
	}
	if n := len(s.grantsInForce(h)); n > 0 {
		parts = append(parts, fmt.Sprintf("%d allowed", n))
	}
	if stop := s.memory.Stopped; stop != "" {
		parts = append(parts, "blocked "+stop+" (/why)")
	}
	return strings.Join(parts, " · "), Notice{}
}

// dialogTitle shows the call and the findings that a question is about.
func (h Host) dialogTitle(heading string, call guard.Call, findings []guard.Finding, question string) string {
	lines := []string{heading, ""}
	for _, line := range excerpt(call, findings[0]) {
		lines = append(lines, "    "+line)
	}
	lines = append(append(lines, ""), h.describe(findings)...)
	if !strings.HasSuffix(lines[len(lines)-1], "?") { // a rule's message may be the question
		lines = append(lines, "", question)
	}
	return strings.Join(lines, "\n")
}

// excerpt returns the lines of the call, or of a long one, those from the finding on.
func excerpt(call guard.Call, f guard.Finding) []string {
	command, path := mainFields(call)
	if command == "" {
		return []string{oneLine(call.Tool+" "+cmp.Or(path, string(call.Input)), maxLine)}
	}
	var lines []string
	if start := min(f.Start, len(command)); start > maxLine/2 || strings.Count(command[:start], "\n") >= maxLines {
		from := max(strings.LastIndexByte(command[:start], '\n')+1, start-maxLine/2)
		lines, command = []string{"…"}, command[from:]
	}
	for line := range strings.Lines(command) {
		if len(lines) == maxLines {
			return append(lines, "…")
		}
		lines = append(lines, oneLine(strings.TrimSuffix(line, "\n"), maxLine))
	}
	return lines
}

// mainFields returns what a person would know the call by.
func mainFields(call guard.Call) (command, path string) {
	var input struct{ Command, Path string }
	_ = json.Unmarshal(call.Input, &input) // a tool need have neither
	return cmp.Or(call.Command, input.Command), input.Path
}

// describe returns a line for each of the first findings, and one line for a
// file however many rules protect it.
func (h Host) describe(findings []guard.Finding) (lines []string) {
	var said []string
	for _, f := range findings {
		line, topic := f.Reason, f.Reason
		if f.Path != "" {
			topic = f.Access + " " + pathname.Short(f.Path, h.Dir, h.Home)
			line = "It would " + topic + ": " + f.Reason
		} else if rest, ok := strings.CutPrefix(line, "it "); ok && f.Source == rules.BuiltIn {
			line = "It " + rest
		}
		if slices.Contains(said, topic) {
			continue
		}
		said = append(said, topic)
		if len(said) > maxReasons {
			return append(lines, "and more")
		}
		lines = append(lines, oneLine(strings.Join(strings.Fields(line), " "), maxLine))
	}
	return lines
}

// reasons is describe on one line.
func (h Host) reasons(findings []guard.Finding) string {
	return strings.Join(h.describe(findings), "; ")
}

// oneLine returns about n bytes of s, safe to show.
func oneLine(s string, n int) string { return prose.Escape(clip(s, n)) }

func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "") + "…"
}
