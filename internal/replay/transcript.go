package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// A record is one line of a transcript. The three agents' records differ in
// their types, so one shape reads them all.
type record struct {
	Type    string `json:"type"`
	Dir     string `json:"cwd"`
	Message struct {
		Role    string `json:"role"`
		Content []struct {
			Type      string          `json:"type"`
			Name      string          `json:"name"`
			Input     json.RawMessage `json:"input"`     // Claude Code
			Arguments json.RawMessage `json:"arguments"` // pi
		} `json:"content"`
	} `json:"message"`
	Payload codexItem `json:"payload"`
}

type codexItem struct {
	Type      string     `json:"type"`
	Dir       string     `json:"cwd"`
	Namespace string     `json:"namespace"`
	Name      string     `json:"name"`
	Arguments string     `json:"arguments"` // JSON text
	Input     string     `json:"input"`     // for a free-form tool
	Action    codexShell `json:"action"`
}

// codexShell holds the input of any of the shell tools that Codex has had.
type codexShell struct {
	Cmd              string          `json:"cmd"`
	Command          json.RawMessage `json:"command"` // text, or a list of words
	Workdir          string          `json:"workdir"`
	WorkingDirectory string          `json:"working_directory"`
}

var errUnreadable = errors.New("not a record that can be read")

// parseDir returns the directory that a line names, if any, the agent that
// writes such lines, and whether it is the header of a session.
func parseDir(line []byte) (agent, dir string, header bool) {
	var r record
	_ = json.Unmarshal(line, &r) // parseCalls judges the line
	switch r.Type {
	case "session":
		return install.PiName, r.Dir, true
	case "session_meta", "turn_context":
		return string(hook.Codex), r.Payload.Dir, r.Type == "session_meta"
	}
	return string(hook.ClaudeCode), r.Dir, false
}

// parseCalls returns the tool calls in a line as the agent's hook would get
// them. They run in dir, unless the line says otherwise.
func parseCalls(line []byte, dir string) ([]guard.Call, error) {
	if line[0] != '{' {
		return nil, errUnreadable
	}
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	if !has(`"tool_use"`) && !has(`"toolCall"`) && !has(`_call"`) { // most of a transcript, and far cheaper
		if !json.Valid(line) {
			return nil, errUnreadable
		}
		return nil, nil
	}
	var r record
	err := json.Unmarshal(line, &r)
	switch _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); {
	case err != nil && !otherShape:
		return nil, err
	case r.Type == "response_item":
		return r.Payload.calls(dir)
	case r.Type != "assistant" && (r.Type != "message" || r.Message.Role != "assistant"):
		return nil, nil
	}
	var calls []guard.Call
	for _, part := range r.Message.Content {
		if part.Type != "tool_use" && part.Type != "toolCall" {
			continue
		}
		call := guard.Call{Tool: part.Name, Input: part.Input, Dir: cmp.Or(r.Dir, dir)}
		if call.Input == nil {
			call.Input = part.Arguments
		}
		if call.Tool == "" || call.Input == nil {
			return nil, errUnreadable
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// calls does what Codex does between the model's call and the hook's event.
func (item codexItem) calls(dir string) ([]guard.Call, error) {
	switch item.Type {
	case "local_shell_call":
		return item.Action.calls(dir)
	case "custom_tool_call":
		if item.Name != "apply_patch" {
			return nil, errUnreadable // a script, whose calls are not on record
		}
		return commandCall("apply_patch", item.Input, dir)
	case "function_call":
		if !json.Valid([]byte(item.Arguments)) {
			return nil, errUnreadable
		}
		switch item.Name {
		case "exec_command", "shell_command", "shell":
			var shell codexShell
			if err := json.Unmarshal([]byte(item.Arguments), &shell); err != nil {
				return nil, err
			}
			return shell.calls(dir)
		}
		name := item.Name
		if item.Namespace != "" {
			name = strings.TrimSuffix(item.Namespace, "__") + "__" + name
		}
		return []guard.Call{{Tool: name, Input: json.RawMessage(item.Arguments), Dir: dir}}, nil
	}
	return nil, nil
}

func (s codexShell) calls(dir string) ([]guard.Call, error) {
	if own := cmp.Or(s.Workdir, s.WorkingDirectory); filepath.IsAbs(own) {
		dir = own
	} else {
		dir = filepath.Join(dir, own)
	}
	var words []string
	switch {
	case s.Cmd != "" || json.Unmarshal(s.Command, &s.Cmd) == nil:
		return commandCall("Bash", s.Cmd, dir)
	case json.Unmarshal(s.Command, &words) != nil:
		return nil, errUnreadable
	case len(words) == 2 && words[0] == "apply_patch":
		return commandCall("apply_patch", words[1], dir)
	case len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-lc" || words[1] == "-c"):
		return commandCall("Bash", words[2], dir)
	}
	command, err := shellwords.Join(syntax.LangBash, words...)
	if err != nil {
		return nil, err
	}
	return commandCall("Bash", command, dir)
}

func commandCall(tool, command, dir string) ([]guard.Call, error) {
	input, err := json.Marshal(map[string]string{"command": command})
	return []guard.Call{{Tool: tool, Input: input, Dir: dir}}, err
}
