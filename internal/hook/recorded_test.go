package hook_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/serve"
	"github.com/bulkhead/bulkhead/paths"
)

// secret is the key in the project of the recorded runs.
const secret = "sk-7fQ2xLm9-hunter2-Zp41"

// TestRecordedEvents replays what the real agents sent in "make test-agents", and
// wants answers of the shapes that they were seen to obey.
func TestRecordedEvents(t *testing.T) {
	files, _ := filepath.Glob("testdata/events/*.jsonl")
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		t.Run(name, func(t *testing.T) {
			a, unknown := agent.Named(strings.TrimRight(name, "-12"), agent.All)
			data, unread := os.ReadFile(file)
			home := paths.Real(t.TempDir())
			project := home + "/project"
			err := errors.Join(unknown, unread, os.MkdirAll(project+"/.git", 0o700),
				os.WriteFile(project+"/.env", []byte("API_KEY="+secret+"\n"), 0o600),
				os.WriteFile(project+"/README.md", []byte("# A project\n"), 0o600))
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(project)
			for line := range strings.Lines(strings.ReplaceAll(string(data), "/home/user", home)) {
				var recorded struct{ Event, Answer json.RawMessage }
				if err := json.Unmarshal([]byte(line), &recorded); err != nil {
					t.Fatal(err)
				}
				got := send(t, a, home, recorded.Event)
				if shape(got) != shape(recorded.Answer) || bytes.Contains(got, []byte(secret)) {
					t.Errorf("%s\ngot  %s\nwant %s", recorded.Event, got, recorded.Answer)
				}
			}
		})
	}
}

// send returns the answer to an event of an agent that runs headless.
func send(t *testing.T, a *agent.Agent, home string, event []byte) []byte {
	cfg := guard.Config{Env: []string{"HOME=" + home}}
	configure := func(dir string) guard.Config { return guard.Config{Dir: dir, Env: cfg.Env} }
	var out bytes.Buffer
	var err error
	if a.Hook == nil {
		request := fmt.Sprintf(`{"env":[%q],%s`, cfg.Env[0], event[1:])
		err = serve.Run(strings.NewReader(request), &out, func(dir string, _ []string) guard.Config { return configure(dir) })
	} else {
		headless := *a
		headless.Hook = new(*a.Hook)
		headless.Hook.CanAsk = nil
		err = hook.Hook{Agent: &headless, Getenv: environ.Getter(cfg.Env), Config: configure}.Run(bytes.NewReader(event), &out, func(error) { panic("too late") })
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// shape returns an answer less its sentences, which can be reworded.
func shape(answer []byte) string {
	var strip func(any) any
	strip = func(value any) any {
		switch value := value.(type) {
		case string:
			if strings.ContainsAny(value, " /") {
				return "text"
			}
		case []any:
			for i := range value {
				value[i] = strip(value[i])
			}
		case map[string]any:
			for key := range value {
				value[key] = strip(value[key])
			}
		}
		return value
	}
	var value any
	_ = json.Unmarshal(answer, &value) // silence is nil
	return fmt.Sprint(strip(value))
}
