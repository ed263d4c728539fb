//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// An event is a line from pi in RPC mode.
type event struct {
	Type, ID, Method string

	Title      string
	Options    []string
	Timeout    int
	Message    any
	StatusKey  string
	StatusText string
	Error      string

	Result struct{ Content []struct{ Text string } }
	Data   struct {
		SessionFile string
		Commands    []struct{ Name string }
	}
}

// A ui is a running pi with a person at it, played over RPC.
type ui struct {
	*world
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	lines  *bufio.Scanner
	status string // the footer

	answers []any
	run     run
	logged  int
}

// start runs pi with args, and with testdata/neighbour.ts loaded beside the guard.
func (w *world) start(t *testing.T, args ...string) *ui {
	t.Helper()
	cmd := w.pi(t, append(args, "--mode", "rpc", "-e", repo+"/pi/e2e/testdata/neighbour.ts")...)
	cmd.Stderr = os.Stderr
	u := &ui{world: w, cmd: cmd, stdin: must(cmd.StdinPipe()), lines: bufio.NewScanner(must(cmd.StdoutPipe()))}
	u.lines.Buffer(nil, 1<<24)
	check(cmd.Start())
	t.Cleanup(u.quit)
	u.request(t, object{"type": "get_state"})
	return u
}

func (u *ui) quit() {
	_ = u.stdin.Close()
	_ = u.cmd.Wait()
}

// test runs a subtest in a new session of the same process, which is much quicker than a new process.
func (u *ui) test(t *testing.T, name string, f func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		u.request(t, object{"type": "new_session"})
		u.logged = 0
		f(t)
	})
}

// Answers that are not a label.
type (
	escape  struct{}
	silence struct{}
)

// answer lines up the answers to the next dialogs: a value, escape, silence, or
// a func() any that returns one of them. Any further dialog is escaped.
func (u *ui) answer(answers ...any) *ui {
	u.answers = answers
	return u
}

// prompt has the model play a script, and waits until pi is idle.
func (u *ui) prompt(t *testing.T, script ...step) run {
	t.Helper()
	u.model.play(script)
	u.run = run{}
	u.send(object{"type": "prompt", "message": "go"})
	end := "agent_settled"
	if *piVersion == oldPi {
		end = "agent_end"
	}
	u.until(t, func(e event) bool { return e.Type == end })

	log := readLog(u.request(t, object{"type": "get_state"}).Data.SessionFile)
	u.run.results, u.run.log, u.logged = u.model.results(), log[u.logged:], len(log)
	return u.run
}

// slash runs a command, and returns what it showed.
func (u *ui) slash(t *testing.T, line string) string {
	t.Helper()
	u.run = run{}
	u.request(t, object{"type": "prompt", "message": line})
	return strings.Join(u.run.notices, "\n")
}

func (u *ui) commands(t *testing.T) (names []string) {
	t.Helper()
	for _, c := range u.request(t, object{"type": "get_commands"}).Data.Commands {
		switch name, _, _ := strings.Cut(c.Name, ":"); name {
		case "allow", "allowed", "revoke", "why":
			names = append(names, c.Name)
		}
	}
	return names
}

func (u *ui) send(message object) { must(io.WriteString(u.stdin, toJSON(message)+"\n")) }

func (u *ui) request(t *testing.T, message object) event {
	t.Helper()
	message["id"] = "request"
	u.send(message)
	return u.until(t, func(e event) bool { return e.Type == "response" && e.ID == "request" })
}

// until records events, and answers dialogs, up to the one that is wanted.
func (u *ui) until(t *testing.T, wanted func(event) bool) event {
	t.Helper()
	for u.lines.Scan() {
		var e event
		_ = json.Unmarshal(u.lines.Bytes(), &e) // other events use these names for other things
		switch {
		case wanted(e):
			return e
		case e.Type == "extension_error":
			t.Errorf("an extension failed: %s", e.Error)
		case e.Type == "tool_execution_end" && len(e.Result.Content) > 0:
			u.run.shown = append(u.run.shown, e.Result.Content[0].Text)
		case e.Method == "setStatus" && e.StatusKey == "damage-control":
			u.status = e.StatusText
		case e.Method == "notify":
			u.run.notices = append(u.run.notices, e.Message.(string))
		case e.Method == "select":
			u.run.dialogs = append(u.run.dialogs, e)
			u.respond(e)
		}
	}
	t.Fatalf("pi ended early: %v", u.lines.Err())
	return event{}
}

func (u *ui) respond(dialog event) {
	var answer any = escape{}
	if len(u.answers) > 0 {
		answer, u.answers = u.answers[0], u.answers[1:]
	}
	if f, ok := answer.(func() any); ok {
		answer = f()
	}
	switch answer.(type) {
	case silence:
	case escape:
		u.send(object{"type": "extension_ui_response", "id": dialog.ID, "cancelled": true})
	default:
		u.send(object{"type": "extension_ui_response", "id": dialog.ID, "value": answer})
	}
}
