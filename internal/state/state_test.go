package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFind(t *testing.T) {
	for _, tt := range []struct {
		xdg, home string
		want      Dir
	}{
		{"/state", "/home/a", "/state/bulkhead"},
		{"", "/home/a", "/home/a/.local/state/bulkhead"},
		{"relative", "/home/a", "/home/a/.local/state/bulkhead"},
		{"", "", ""},
	} {
		env := map[string]string{"XDG_STATE_HOME": tt.xdg, "HOME": tt.home}
		if got := Find(func(name string) string { return env[name] }); got != tt.want {
			t.Errorf("Find(%v) = %q, want %q", env, got, tt.want)
		}
	}
}

func TestEverythingIsPrivate(t *testing.T) {
	d := Dir(filepath.Join(t.TempDir(), "state"))
	must(t, d.Trust("/p", nil))
	must(t, d.NoteInstall(Install{}))
	_, err := d.Ask("id", "/p", "ls")
	must(t, err)
	must(t, d.Grant(Grant{}))
	must(t, d.Log(Entry{}))
	for _, name := range []string{".", trustFile, grantsFile, asksFile, installsFile, logFile} {
		info, err := os.Stat(d.path(name))
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
}

func TestTrustIsForOneProject(t *testing.T) {
	d, dir := Dir(t.TempDir()), t.TempDir()
	must(t, os.MkdirAll(dir+"/project/.pi", 0o700))
	must(t, os.Mkdir(dir+"/clone", 0o700))
	must(t, os.Symlink("project", dir+"/alias"))
	must(t, os.Symlink("../project/.pi", dir+"/clone/.pi"))
	must(t, d.Trust(dir+"/project", []string{"disable: b"}))
	must(t, d.Trust(dir+"/alias", []string{"disable: a", "disable: b"}))
	for project, want := range map[string]string{"project": "disable: a,disable: b", "alias": "disable: a,disable: b", "clone": ""} {
		if got, err := d.Approved(dir + "/" + project); err != nil || strings.Join(got, ",") != want {
			t.Errorf("Approved(%s) = %q, %v", project, got, err)
		}
	}
}

func TestAnUnreadableStoreTrustsNothingAndIsKept(t *testing.T) {
	const pin = `[{"path": "/p/.pi/r.yaml", "loosens": ["disable: a"]}]`
	for text, want := range map[string]string{
		`// a comment`:                           "damaged",
		`{"version": 1, "entries": ` + pin:       "damaged",
		`{"entries": ` + pin + `}`:               "no format version",
		`{"version": 2, "entries": ` + pin + `}`: "upgrade bulkhead",
		`{"entries": {"a": 1}, "version": 2}`:    "upgrade bulkhead",
	} {
		d := Dir(t.TempDir())
		must(t, os.WriteFile(d.path(trustFile), []byte(text), 0o600))
		if approved, _ := d.Approved("/p"); len(approved) > 0 {
			t.Errorf("%q trusts a file", text)
		}
		if err := d.Trust("/p", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
		if now, _ := os.ReadFile(d.path(trustFile)); string(now) != text {
			t.Errorf("%q was overwritten", text)
		}
	}
}

func TestGrantsHoldInOneProjectUntilTheyExpire(t *testing.T) {
	d, later := Dir(t.TempDir()), time.Now().Add(time.Hour)
	for _, g := range []Grant{{"/a", ".env", later}, {"/a", ".env", later}, {"/b", "*.pem", later}, {"/a", "*.key", time.Now()}} {
		must(t, d.Grant(g))
	}
	if diff := cmp.Diff([]string{".env"}, d.Granted("/a")); diff != "" {
		t.Error(diff)
	}
	if ended, err := d.Revoke("/a"); err != nil || len(ended) != 1 {
		t.Errorf("Revoke() = %v, %v", ended, err)
	}
	if a, b := d.Granted("/a"), d.Granted("/b"); len(a) != 0 || len(b) != 1 {
		t.Errorf("left %q and %q", a, b)
	}
}

func TestLogStaysWholeAcrossWritersAndRotation(t *testing.T) {
	const writers, each = 4, 25
	d := Dir(t.TempDir())
	// The two files fill up part of the way through.
	padding := strings.Repeat("x", maxLogSize-3000) + "\n"
	must(t, os.WriteFile(d.path(logFile), []byte(padding), 0o600))
	must(t, os.WriteFile(d.path(oldLogFile), []byte(padding), 0o600))

	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if err := d.Log(Entry{Agent: fmt.Sprint(w), Call: fmt.Sprint(i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()

	entries, unread, err := d.Entries()
	if err != nil || len(entries) != writers*each || unread != 1 {
		t.Fatalf("got %d entries, %d other lines, error %v", len(entries), unread, err)
	}
	next := map[string]int{}
	for _, e := range entries {
		if e.Call != fmt.Sprint(next[e.Agent]) {
			t.Fatalf("writer %s: entry %s is out of order", e.Agent, e.Call)
		}
		next[e.Agent]++
	}
}

func TestLogCarriesOnAfterATornLine(t *testing.T) {
	d := Dir(t.TempDir())
	must(t, os.WriteFile(d.path(logFile), []byte(`{"version":2}`+"\n"+`{"version":1,"ag`), 0o600))
	must(t, d.Log(Entry{Call: "TOKEN=abc " + strings.Repeat("é", maxText)}))
	entries, unread, err := d.Entries()
	if err != nil || len(entries) != 1 || unread != 2 {
		t.Fatalf("got %d entries, %d other lines, error %v", len(entries), unread, err)
	}
	if want := "TOKEN=*** " + strings.Repeat("é", (maxText-10)/2) + "…"; entries[0].Call != want {
		t.Errorf("logged %q", entries[0].Call)
	}
}
