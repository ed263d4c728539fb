package guard_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/paths"
)

const livedIn = `
put() { for f; do mkdir -p "$(dirname "$f")" && echo "text of $f" >>"$f"; done; }
git init -q --template=
printf '%s\n' node_modules/ dist/ data/ '*.log' >.gitignore
put src/clean.js src/edited.js docs/intro.md template/todo.md template/src/edited.js
ln -s todo.md link.md
git add -A && git -c user.name=E -c user.email=e@example.invalid commit -qm Start
put src/edited.js todo.md notes/plan.md data/dev.db node_modules/pad/index.js dist/main.js server.log
`

// newLivedIn returns a guard for a project with work of every class in it, and its state directory.
func newLivedIn(t *testing.T, more string) (g *guard.Guard, state string) {
	t.Helper()
	home := paths.Real(t.TempDir())
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	build := exec.Command("sh", "-ec", "mkdir project; cd project"+livedIn+more)
	build.Dir, build.Env = home, env
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	g, err := guard.New(guard.Config{Dir: home + "/project", Env: env})
	if err != nil {
		t.Fatal(err)
	}
	return g, home + "/.local/state"
}

// keep returns the files that the store has for a call, as docs/undo.md describes it, and empties the store.
func keep(t *testing.T, g *guard.Guard, state string, call guard.Call) (names []string) {
	t.Helper()
	if v := g.Keep(g.Check(call), "test"); v.Decision == guard.Block {
		return []string{"blocked"}
	}
	journals, _ := filepath.Glob(state + "/bulkhead/undo/v1/*/calls.jsonl")
	for _, journal := range journals {
		var stored struct{ Files []struct{ Path string } }
		if data, err := os.ReadFile(journal); err != nil || json.Unmarshal(data, &stored) != nil {
			t.Fatalf("%s: %v: %s", journal, err, data)
		}
		for _, f := range stored.Files {
			path, _ := url.PathUnescape(f.Path)
			names = append(names, strings.TrimPrefix(path, g.Root()+"/"))
		}
	}
	if err := os.RemoveAll(state); err != nil {
		t.Fatal(err)
	}
	return names
}

func TestWhatIsKept(t *testing.T) {
	cases, err := os.ReadFile("testdata/copies.txt")
	if err != nil {
		t.Fatal(err)
	}
	g, state := newLivedIn(t, "")
	sets := strings.NewReplacer("nothing", "", "unsaved", "data/dev.db notes/plan.md src/edited.js todo.md", "unignored", "notes/plan.md src/edited.js todo.md")
	toolCall := regexp.MustCompile(`^(\w+) ({".*})$`)
	var want string
	for line := range strings.Lines(string(cases)) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "-> "); ok {
			want = sets.Replace(heading)
			continue
		} else if line == "" || line[0] == '#' {
			continue
		}
		call := guard.Call{Command: line}
		if m := toolCall.FindStringSubmatch(line); m != nil {
			call = guard.Call{Tool: m[1], Input: json.RawMessage(m[2])}
		}
		if got := strings.Join(keep(t, g, state, call), " "); got != want {
			t.Errorf("%s: kept %q, want %q", line, got, want)
		}
	}
}

func TestLargeTreesKeepTheirUnsavedFiles(t *testing.T) {
	g, state := newLivedIn(t, `mkdir many; cd many; seq 1000 2200 | xargs touch; git add .; put 2200 unsaved`)
	got := keep(t, g, state, guard.Call{Command: "find many -type f -exec sed -i s/a/b/ {} +"})
	if last := fmt.Sprint(got[max(0, len(got)-3):]); len(got) != 1002 || last != "[many/1999 many/2200 many/unsaved]" {
		t.Errorf("kept %d files, ending in %s", len(got), last)
	}
}

func TestAPullKeepsNoBulkDataButReachesTheTopLevels(t *testing.T) {
	g, state := newLivedIn(t, `echo '*.db' >>.gitignore; mkdir -p $(seq -f a/b/%g 600); put a/b/1/near.db z/z/top.db z/z/z/far.db
		for d in $(seq 10 39); do mkdir data/$d; (cd data/$d; seq 50 | xargs touch); done`)
	got := keep(t, g, state, guard.Call{Command: "git pull"})
	has := func(name string) bool { return slices.Contains(got, name) }
	if !has("a/b/1/near.db") || !has("data/dev.db") || !has("z/z/top.db") || has("z/z/z/far.db") || len(got) > 1003 {
		t.Errorf("kept %d files, ending in %s", len(got), got[max(0, len(got)-3):])
	}
}

func TestDestroyedFilesComeBeforeThoseInReach(t *testing.T) {
	if testing.Short() {
		t.Skip("it copies 130 MiB")
	}
	g, state := newLivedIn(t, `for size in 130 127; do dd if=/dev/null of=$size.db bs=1048576 seek=$size 2>/dev/null; done`)
	got := keep(t, g, state, guard.Call{Command: "tar -xf unknown.tar && rm 130.db"})
	if !slices.Contains(got, "130.db") || slices.Contains(got, "127.db") || !slices.Contains(got, "todo.md") {
		t.Errorf("kept %q", got)
	}
}

func TestTooLargeToKeep(t *testing.T) {
	g, _ := newLivedIn(t, `for f in big.db dist/big.js half1 half2; do
		dd if=/dev/null of=$f bs=1048576 seek=$(case $f in (half*) echo 130;; (*) echo 257;; esac) 2>/dev/null
	done`)
	for command, want := range map[string]guard.Decision{
		"rm big.db":                          guard.Ask,
		"echo x > big.db":                    guard.Ask,
		"mv todo.md big.db":                  guard.Ask,
		"mv big.db old && rm old":            guard.Ask,
		"rm half1 half2":                     guard.Ask,
		"sed -i s/a/b/ big.db && rm big.db":  guard.Ask,
		"rm half1":                           guard.Allow,
		"rm dist/big.js":                     guard.Allow,
		"sed -i s/a/b/ big.db":               guard.Allow,
		"echo x >> big.db":                   guard.Allow,
		"mv big.db old && echo x > big.db":   guard.Allow,
		"gzip big.db":                        guard.Allow,
		"git add big.db && echo x > big.db":  guard.Allow,
		"tar -xf unknown.tar":                guard.Allow,
		"sed -i s/a/b/ big.db && rm todo.md": guard.Allow,
		"cp big.db old && echo x > big.db":   guard.Ask,
	} {
		if v := g.Check(guard.Call{Command: command}); v.Decision != want {
			t.Errorf("%s: got %v, want %v: %s", command, v.Decision, want, v.Advice)
		}
	}
}
