//go:build e2e

package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestEngineFaults(t *testing.T) {
	w := newWorld(t)
	w.env = append(w.env, "BULKHEAD_BIN="+w.home+"/engine")
	// The engine is a script that notes its process id, and that a test can swap.
	script := func(body string) { w.put("../engine", "#!/bin/sh\necho $$ > ~/pid\n"+body+"\n") }
	mend := func() { script("exec '" + bulkhead + "' serve") }
	pid := func() int { return must(strconv.Atoi(strings.TrimSpace(w.get("../pid")))) }
	kill := func() {
		check(syscall.Kill(pid(), syscall.SIGKILL))
		awaitExit(t, pid())
	}

	u := w.start(t, "-e", entry("damage-control-continue"))
	t.Run("missing", func(t *testing.T) {
		wantText(t, strings.Join(u.run.notices, ""), "could not be started")
		wantText(t, u.status, "blocked")
		r := u.prompt(t, write("ran"), mend, read("notes.txt"))
		r.wantResults(t, "ENOENT", "plain notes")
		r.wantActions(t, "blocked")
		wantText(t, r.results[0], blocked, "BULKHEAD_BIN")
	})
	u.slash(t, "/allow .env")

	for _, tt := range []struct{ name, script, cause string }{
		{"crashed", "read line; echo 'out of memory' >&2; exit 7", `code 7: "out of memory"`},
		{"garbled", "read line; echo allow; read line", "garbled"},
		{"endless", "read line; cat /dev/zero", "garbled"},
		{"no verdict", `read line; echo '{"version":1}'; read line`, "garbled"},
		{"another version", `read line; echo '{"version":2,"decision":"allow"}'; read line`, "garbled"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			breakIt := func() { script(tt.script); kill() }
			u.prompt(t, breakIt, write("ran"), mend, read(".env")).wantResults(t, tt.cause, env)
		})
	}
	t.Run("killed during a dialog", func(t *testing.T) {
		r := u.answer(func() any { kill(); return forTurn }).prompt(t, read("a.secret"), kill, bash("cat a.secret .env"))
		r.wantResults(t, secretOf("a.secret"), env)
		u.prompt(t, kill, read("a.secret")).wantResults(t, blocked)
	})
	t.Run("hung", func(t *testing.T) {
		u.slash(t, "/test-env BULKHEAD_ENGINE_TIMEOUT_MS=2000")
		hung := pid()
		u.prompt(t, func() { check(syscall.Kill(hung, syscall.SIGSTOP)) }, write("ran"), read(".env")).
			wantResults(t, "did not answer", env)
		awaitExit(t, hung)
	})
	wantEqual(t, "the file of the blocked calls", w.get("ran"), "")

	t.Run("it ends with the session", func(t *testing.T) {
		first := pid()
		u.slash(t, "/test-reload")
		awaitExit(t, first)
	})
	t.Run("and with pi, even one that is killed", func(t *testing.T) {
		u.prompt(t, read("notes.txt")).wantResults(t, "plain notes")
		check(u.cmd.Process.Kill())
		awaitExit(t, pid())
	})
}

func TestHardStopWithNoEngine(t *testing.T) {
	w := newWorld(t)
	w.env = append(w.env, "BULKHEAD_BIN="+w.home+"/missing")
	r, events := w.headless(t, entry("damage-control"), write("ran"), write("ran"))
	r.wantResults(t)
	wantText(t, events, "could not be started", blocked)
	wantEqual(t, "the file of the blocked calls", w.get("ran"), "")
}

// awaitExit waits until a process is gone, or is a zombie that its parent has no more to do with.
func awaitExit(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		// An orphan stays a zombie in a container with no init.
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
		orphan := strings.Contains(string(stat), "State:\tZ") && strings.Contains(string(stat), "PPid:\t1\n")
		if orphan || syscall.Kill(pid, 0) != nil {
			return
		}
	}
	t.Errorf("process %d is still running", pid)
}
