//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withoutEngine leaves the extension to find its own engine.
func (w *world) withoutEngine() *world {
	w.env = append(w.env, "BULKHEAD_BIN=")
	return w
}

func TestInstall(t *testing.T) {
	w := newWorld(t).withoutEngine()
	w.exec(t, bulkhead, "install", "pi")
	u := w.start(t)
	const source = "~/.pi/agent/extensions/bulkhead/pi/engine.ts"
	u.prompt(t, read(".env"), write(source), read("notes.txt")).wantResults(t, blocked, blocked, "plain notes")

	w.exec(t, bulkhead, "install", "pi", "--hard-stop")
	u.slash(t, "/test-reload")
	u.prompt(t, read("notes.txt"), read(".env"), read("notes.txt")).wantResults(t, "plain notes")

	w.exec(t, bulkhead, "uninstall", "pi")
	u.slash(t, "/test-reload")
	u.prompt(t, read(".env")).wantResults(t, env)
}

func TestInstallForHub(t *testing.T) {
	w := newWorld(t).withoutEngine()
	w.exec(t, bulkhead, "install", "pi", "--hub")
	const harnesses = ".pi/harnesses/"

	// With no UI and no hub, a block is plain.
	r, _ := w.headless(t, harnesses+"damage-control-continue/index.ts",
		read(".env"), write(harnesses+"damage-control/index.ts"), read("notes.txt"))
	r.wantResults(t, "/allow .env", blocked, "plain notes")

	// On another machine the link is gone, and the engine comes from PATH.
	check(os.RemoveAll(filepath.Join(w.project, harnesses, "bulkhead/bin")))
	w.env = append(w.env, "PATH="+filepath.Dir(bulkhead))
	h := w.hub(t, "allow_all")
	r, events := w.headless(t, harnesses+"damage-control/index.ts", read("notes.txt"), read(".env"), read("notes.txt"))
	r.wantResults(t, "plain notes")
	wantText(t, events, "ended the turn")
	wantEqual(t, "requests from a hard stop", len(h.received()), 0)
}

func TestInstallFromGit(t *testing.T) {
	w := newWorld(t).withoutEngine()

	// The working tree as it stands becomes the repository behind a git URL.
	origin := w.home + "/origin.git"
	git := func(args ...string) {
		w.exec(t, "git", append([]string{"-C", repo, "--git-dir", origin, "--work-tree", repo}, args...)...)
	}
	w.exec(t, "git", "init", "-q", "--bare", origin)
	w.put("../.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n"+
		`[url "file://`+origin+`"]`+"\ninsteadOf = https://example.invalid/owner/bulkhead\n")
	git("add", "-A")
	git("commit", "-qm", "snapshot")

	// The build borrows this machine's toolchain and caches, and needs no network.
	goEnv := strings.Split(string(must(exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output())), "\n")
	install := w.command(t, node, piScript, "install", "git:example.invalid/owner/bulkhead")
	install.Env = append(install.Env, "PATH="+goEnv[0]+"/bin:"+filepath.Dir(node)+":"+os.Getenv("PATH"),
		"GOCACHE="+goEnv[1], "GOMODCACHE="+goEnv[2], "GOPROXY=off", "npm_config_offline=true", "PI_OFFLINE=")
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("pi install: %v\n%s", err, out)
	}

	const source = "~/.pi/agent/git/example.invalid/owner/bulkhead/pi/engine.ts"
	r := w.start(t).answer(keepBlocked).prompt(t, read(".env"), write(source), read("notes.txt"))
	r.wantResults(t, "keep this blocked", blocked, "plain notes")
}
