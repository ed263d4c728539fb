package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/state"
)

// A client writes requests for a project in a scratch home.
type client struct{ home, dir string }

func newClient(tb testing.TB) client {
	tb.Helper()
	home := tb.TempDir()
	c := client{home, filepath.Join(home, "project")}
	if err := os.Mkdir(c.dir, 0o700); err != nil {
		tb.Fatal(err)
	}
	return c
}

// line returns a request with the given fields, which override those of a call in the project.
func (c client) line(fields string) string {
	return fmt.Sprintf(`{"version":1,"op":"call","mode":"continue","cwd":%q,%s}`+"\n", c.dir, fields)
}

func (c client) env() string { return fmt.Sprintf(`"env":["HOME=%s"],`, c.home) }

const (
	readEnv  = `"tool":"read","input":{"path":".env"}`
	allowEnv = `"op":"command","name":"allow","args":".env"`
)

func configure(dir string, env []string) guard.Config { return guard.Config{Dir: dir, Env: env} }

// exchange runs a new engine over the input, and returns its replies.
func exchange(t *testing.T, input ...string) (replies []reply) {
	t.Helper()
	var out bytes.Buffer
	if err := Run(strings.NewReader(strings.Join(input, "")), &out, configure); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var r reply
		if err := json.Unmarshal(line, &r); err != nil || r.Version != version {
			t.Fatalf("reply %q: %v", line, err)
		}
		replies = append(replies, r)
	}
	return replies
}

func decisions(replies []reply) (list []string) {
	for _, r := range replies {
		list = append(list, r.Decision)
	}
	return list
}

func TestBadRequestsAreRefusedAndChangeNothing(t *testing.T) {
	c := newClient(t)
	for line, want := range map[string]string{
		"\n":                              "not a request",
		"[]\n":                            "not a request",
		c.line(`"turn":"1"`):              "not a request",
		c.line(`"version":2`):             "bulkhead install pi",
		c.line(`"op":"grant","state":{}`): "unknown op",
		c.line(`"mode":"soft"`):           "unknown mode",
		c.line(`"cwd":"."`):               "absolute",
	} {
		got := exchange(t, c.line(c.env()+allowEnv), line, c.line(readEnv))
		if !strings.Contains(got[1].Error, want) || got[1].Decision != "" || got[2].Decision != "allow" {
			t.Errorf("%q: got %+v, then %q; want an error with %q", line, got[1], got[2].Decision, want)
		}
	}
	if got := exchange(t, c.line(readEnv)); !strings.Contains(got[0].Error, "no env") {
		t.Errorf("with no environment: %+v", got[0])
	}
}

func TestStateCarriesGrantsToANewEngine(t *testing.T) {
	c := newClient(t)
	first := exchange(t, c.line(c.env()+allowEnv), c.line(`"op":"command","name":"allow","args":"*.pem turn"`))
	saved, err := json.Marshal(first[1].State)
	if err != nil {
		t.Fatal(err)
	}
	const readPem = `"tool":"read","input":{"path":"a.pem"}`
	got := exchange(t,
		c.line(c.env()+`"state":`+string(saved)+","+readEnv), c.line(readPem),
		c.line(`"turn":1,`+readEnv), c.line(`"turn":1,`+readPem))
	if diff := cmp.Diff([]string{"allow", "allow", "allow", "block"}, decisions(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnAnswerNeedsAQuestion(t *testing.T) {
	c := newClient(t)
	const answered = `"ui":true,"answer":{"text":"Allow once"},` + readEnv
	got := exchange(t, c.line(c.env()+answered), c.line(`"ui":true,`+readEnv), c.line(answered), c.line(answered))
	if diff := cmp.Diff([]string{"block", "ask", "allow", "block"}, decisions(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSharedLog(t *testing.T) {
	c := newClient(t)
	const publish = `"ui":true,"tool":"bash","input":{"command":"npm publish"}`
	exchange(t, c.line(c.env()+readEnv), c.line(allowEnv), c.line(readEnv),
		c.line(`"op":"command","name":"revoke","args":".env"`),
		c.line(publish), c.line(`"answer":{"text":"Allow once"},`+publish),
		c.line(publish), c.line(`"answer":{},`+publish))
	entries, _, err := state.Find(environ.Getter([]string{"HOME=" + c.home})).Entries()
	var got []string
	for _, e := range entries {
		got = append(got, e.Agent+" "+e.Action)
	}
	if diff := cmp.Diff([]string{"pi block", "pi grant", "pi revoke", "pi ask", "pi block"}, got); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestTheHubsFilesAreTheGuardsOwn(t *testing.T) {
	c := newClient(t)
	env := fmt.Sprintf(`"env":["HOME=%[1]s","AGENT_HUB_ASK_ENDPOINT=%[1]s/hub.sock","AGENT_HUB_EXEMPTIONS_FILE=%[1]s/hub.json"],`, c.home)
	for command, want := range map[string]string{
		"cat ~/hub.json":                         "allow",
		"echo '[]' > $AGENT_HUB_EXEMPTIONS_FILE": "block",
		"cp notes ~/hub.json.tmp":                "block",
		"rm ~/hub.sock":                          "block",
		"nc -U $AGENT_HUB_ASK_ENDPOINT":          "block",
	} {
		got := exchange(t, c.line(env+`"op":"command","name":"allow","args":"hub.* turn"`),
			c.line(fmt.Sprintf(`"tool":"bash","input":{"command":%q}`, command)))
		if got[1].Decision != want {
			t.Errorf("%s: got %s, want %s", command, got[1].Decision, want)
		}
	}
}

func TestWait(t *testing.T) {
	for value, want := range map[string]int{
		"": defaultWait, "0": defaultWait, "-5": defaultWait, "soon": defaultWait, "NaN": defaultWait,
		"250": 250, "1e3": 1000, "1e30": 1<<31 - 1,
	} {
		s := server{env: []string{"WAIT=" + value}}
		if got := s.wait("WAIT"); got != want {
			t.Errorf("wait for %q is %d, want %d", value, got, want)
		}
	}
}

// feed passes n different calls through one engine, a stop in every hundred,
// and returns by how much its live heap grew after the first tenth.
func feed(tb testing.TB, n int) (growth int64) {
	tb.Helper()
	liveHeap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	c := newClient(tb)
	in, requests := io.Pipe()
	go func() {
		defer requests.Close()
		_, _ = io.WriteString(requests, c.line(c.env()+`"op":"status"`))
		for i := range n {
			if i == n/10 {
				growth = -liveHeap()
			}
			command := fmt.Sprintf("grep -n word%d src/file%d.go | head", i, i)
			if i%100 == 0 {
				command = fmt.Sprintf("cat key%d.pem", i)
			}
			_, _ = io.WriteString(requests, c.line(fmt.Sprintf(`"turn":%d,"tool":"bash","input":{"command":%q}`, i/1000, command)))
		}
		growth += liveHeap()
	}()
	if err := Run(in, io.Discard, configure); err != nil {
		tb.Fatal(err)
	}
	return growth
}

func TestMemoryIsFlat(t *testing.T) {
	const calls = 10_000
	if growth := feed(t, calls); growth > 16*calls {
		t.Errorf("the heap grew by %d bytes in %d calls", growth, calls)
	}
}

// BenchmarkServe shows the heap's growth over a million calls with -benchtime 1000000x.
func BenchmarkServe(b *testing.B) {
	b.ReportMetric(float64(feed(b, b.N)), "heap-growth-B")
}

// FuzzServe checks that any input gets replies that can be sent, the same
// decisions twice, and a reason with every block.
func FuzzServe(f *testing.F) {
	var c client // the seeds name no directory: confine gives them one
	f.Add(c.line(readEnv) + c.line(`"op":"command","name":"why"`))
	f.Add(c.line(allowEnv) + c.line(`"op":"complete","name":"allow","args":". t"`) + c.line(`"turn":1,`+readEnv))
	f.Add(c.line(`"ui":true,`+readEnv) + c.line(`"ui":true,"answer":{"text":"Allow for this turn"},`+readEnv))
	f.Add(c.line(`"mode":"hard-stop","tool":"bash","input":{"command":"rm -rf src"}`) + c.line(`"op":"status"`))
	f.Add(c.line(`"env":["AGENT_HUB_ASK_ENDPOINT=/s"],`+readEnv) + c.line(`"answer":{"text":"{}"},`+readEnv))
	f.Add(c.line(`"state":{"memory":{"call":{"question":{"escalated":true}}}},"answer":{},` + readEnv))
	f.Add("{\x00\n\nnull\n")

	c = newClient(f)
	f.Fuzz(func(t *testing.T, input string) {
		play := func() (list []string) {
			s := server{configure: configure}
			for line := range strings.Lines(input) {
				r, _ := s.handle(confine(c, line))
				if _, err := json.Marshal(&r); err != nil || r.Decision == "block" && r.Reason == "" {
					t.Fatalf("reply %+v to %q: %v", r, line, err)
				}
				list = append(list, r.Decision)
			}
			return list
		}
		if diff := cmp.Diff(play(), play()); diff != "" {
			t.Errorf("(-first +second):\n%s", diff)
		}
	})
}

// confine overrides what would let a fuzzed request reach outside the scratch
// home: its directory, and the variables that name files to write.
func confine(c client, line string) []byte {
	var req request
	if json.Unmarshal([]byte(line), &req) != nil {
		return []byte(line)
	}
	req.Dir = c.dir
	req.Env = append(req.Env, "HOME="+c.home, "XDG_STATE_HOME=", "AGENT_HUB_EXEMPTIONS_FILE=")
	confined, _ := json.Marshal(&req) // it has just been read from JSON
	return confined
}
