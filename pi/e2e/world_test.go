//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// patience bounds a process's life, so that a hang fails and does not wait for the test's own timeout.
const patience = 4 * time.Minute

const (
	rulesFile = ".pi/damage-control-rules.yaml"
	rules     = `
zeroAccessPaths: [.env, "*.env", "*.vault", a.secret, b.secret, c.secret, d.secret]
readOnlyPaths: [frozen.txt]
noDeletePaths: [keep.txt]
blocked_commands: [echo forbidden]
ask_rules:
  - {pattern: echo deploy, message: "About to deploy. Continue?", ask: true}
`
)

// A world is a scratch home with a project in it, and the model that its pi talks to.
type world struct {
	home, project string
	env           []string
	model         *model
}

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	home := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "pi")))) //nolint:usetesting // t.TempDir is too long for a socket's path
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	w := &world{home: home, project: home + "/project", model: new(model)}
	w.env = []string{
		"HOME=" + home, "PATH=" + filepath.Dir(node) + ":/usr/bin:/bin",
		"PI_OFFLINE=1", "PI_TELEMETRY=0", "BULKHEAD_BIN=" + bulkhead,
	}
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	w.put("../.pi/agent/models.json", toJSON(object{"providers": object{"mock": object{
		"baseUrl": server.URL + "/v1", "api": "openai-completions", "apiKey": "none", "models": []object{{"id": "m"}},
	}}}))

	w.put(rulesFile, rules)
	w.put("notes.txt", "plain notes")
	w.put("frozen.txt", "frozen")
	w.put("keep.txt", "keep")
	for _, name := range []string{".env", "keys.vault", "a.secret", "b.secret", "c.secret", "d.secret"} {
		w.put(name, secretOf(name))
	}
	return w
}

func secretOf(name string) string { return "SECRET-OF-" + name }

// put writes a file, named from the project. Its mode lets it be a script.
func (w *world) put(name, text string) {
	path := filepath.Join(w.project, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(text), 0o700))
}

// get returns a file's text, or "" if it is missing.
func (w *world) get(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.project, name))
	return string(data)
}

func (w *world) command(t *testing.T, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env = w.project, w.env
	return cmd
}

// exec runs a program that must succeed, and returns its output.
func (w *world) exec(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := w.command(t, name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// pi returns the command that starts pi.
func (w *world) pi(t *testing.T, args ...string) *exec.Cmd {
	return w.command(t, node, append([]string{piScript, "--offline", "--model", "mock/m"}, args...)...)
}

// entry returns the path of one of the extension's entries in the checkout.
func entry(name string) string { return filepath.Join(repo, "pi", name, "index.ts") }

// headless plays a script as agent-hub runs a child, with no UI, and returns pi's events.
func (w *world) headless(t *testing.T, extension string, script ...step) (r run, events string) {
	t.Helper()
	w.model.play(script)
	session := filepath.Join(t.TempDir(), "session.jsonl")
	cmd := w.pi(t, "--mode", "json", "-p", "--no-extensions", "-e", extension, "--session", session)
	cmd.Stdin = strings.NewReader("go")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("pi: %v\n%s", err, out)
	}
	return run{results: w.model.results(), log: readLog(session)}, string(out)
}

// A run is what came of one prompt.
type run struct {
	results []string // what the model was told of each call
	shown   []string // what the person was shown of each call
	dialogs []event
	notices []string
	log     []logEntry
}

type logEntry struct {
	Action, Tool, Rule, Pattern, Scope, Via string
	Input                                   object
}

func readLog(sessionFile string) (entries []logEntry) {
	data, _ := os.ReadFile(sessionFile) // pi makes it at the model's first reply
	for line := range strings.Lines(string(data)) {
		var e struct {
			CustomType string
			Data       logEntry
		}
		if json.Unmarshal([]byte(line), &e) == nil && e.CustomType == "damage-control-log" {
			entries = append(entries, e.Data)
		}
	}
	return entries
}

// blocked is in the result of every call that the guard blocks.
const blocked = "of the call ran"

// wantResults checks that each result holds the text wanted of it, and that a blocked call gave no secret away.
func (r run) wantResults(t *testing.T, want ...string) {
	t.Helper()
	if len(r.results) != len(want) {
		t.Fatalf("the model got %d results, want %d: %q", len(r.results), len(want), r.results)
	}
	for i, got := range r.results {
		wantText(t, got, want[i])
		if strings.Contains(got, "SECRET-OF-") && !strings.Contains(want[i], "SECRET-OF-") {
			t.Errorf("result %d shows a secret: %q", i, got)
		}
	}
}

func (r run) wantActions(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, e := range r.log {
		got = append(got, e.Action)
	}
	wantEqual(t, "logged actions", got, want)
}

func (r run) wantDialogs(t *testing.T, want int) {
	t.Helper()
	if len(r.dialogs) != want {
		t.Fatalf("%d dialogs, want %d: %+v", len(r.dialogs), want, r.dialogs)
	}
}

func wantText(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("%q lacks %q", got, text)
		}
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// check and must are for setting a scene, where failure is no finding about the product.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
