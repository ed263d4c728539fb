package rules

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// A site is a scratch home with a project in it.
type site struct {
	testing.TB
	Config
}

// newSite makes the files, named from the project. Content "-> x" makes a link to x.
func newSite(tb testing.TB, files map[string]string) *site {
	home := filepath.Join(paths.Real(tb.TempDir()), "home")
	s := &site{tb, Config{Home: home, Dir: filepath.Join(home, "project"), machineFile: filepath.Join(home, "../etc/rules.yaml")}}
	s.must(os.MkdirAll(s.Dir, 0o755))
	for name, content := range files {
		s.put(name, content)
	}
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) put(name, content string) {
	file := filepath.Join(s.Dir, name)
	s.must(os.MkdirAll(filepath.Dir(file), 0o755))
	if target, ok := strings.CutPrefix(content, "-> "); ok {
		s.must(os.Symlink(target, file))
	} else {
		s.must(os.WriteFile(file, []byte(content), 0o755))
	}
}

func (s *site) load() *Set {
	s.Helper()
	set, err := Load(s.Config)
	s.must(err)
	return set
}

func (s *site) analyze(set *Set, command string) (*effect.Effects, *paths.Disk) {
	disk := &paths.Disk{Refuse: set.Secret, Home: s.Home, Deadline: time.Now().Add(time.Minute)}
	return analyze.Bash(command, analyze.Config{Dir: s.Dir, Home: s.Home, Env: []string{"HOME=" + s.Home}, Disk: disk}), disk
}

func (s *site) judge(set *Set, command string, grants ...string) []Finding {
	fx, disk := s.analyze(set, command)
	findings, _ := set.Judge(fx, disk, func(f *Finding) bool {
		return slices.ContainsFunc(grants, func(grant string) bool { return set.Lifts(grant, f) })
	})
	return findings
}

// verdicts maps a command to its findings, each as "decision rule", sorted and joined by commas.
type verdicts map[string]string

func (s *site) expect(want verdicts, grants ...string) {
	s.Helper()
	set, got := s.load(), verdicts{}
	for command := range want {
		var found []string
		for _, f := range s.judge(set, command, grants...) {
			found = append(found, fmt.Sprint(f.Decision, " ", strings.ReplaceAll(f.Rule, s.Home, "~")))
		}
		slices.Sort(found)
		got[command] = strings.Join(slices.Compact(found), ", ")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("findings (-want +got):\n%s", diff)
	}
}

// withRules returns a site that has only these rules.
func withRules(tb testing.TB, yaml string, files map[string]string) *site {
	s := newSite(tb, files)
	s.put(FileName, yaml)
	s.NoDefaults = true
	return s
}

func TestLayersAddUp(t *testing.T) {
	s := newSite(t, map[string]string{
		"../" + FileName:  "zeroAccessPaths: [diary.txt]\nask_rules: [make deploy]",
		FileName:          "read_only_zones: [api/schema.sql]\nblocked_commands: [make deploy]",
		"web/" + FileName: "noDeletePaths: [src/main.ts]",
	})
	s.Dir += "/web"
	s.expect(verdicts{
		"cat diary.txt .env":       "block .env, block diary.txt",
		"make deploy":              "ask make deploy, block make deploy",
		"echo > ../api/schema.sql": "block api/schema.sql",
		"echo > api/schema.sql":    "",
		"rm src/main.ts":           "block src/main.ts",
	})
	if got := s.load().Root(); got != s.Dir {
		t.Errorf("Root() = %s, want %s", got, s.Dir)
	}
}

func TestProjectLoosensOnlyWhenTrusted(t *testing.T) {
	s := newSite(t, map[string]string{
		"../" + FileName: "zeroAccessPaths: ['*.db', '!notes.md']\nblocked_commands: [make deploy]",
		FileName:         "zeroAccessPaths: ['*.md', '!README.md', '!.env.test', '!dev.db']\ndisable:\n- git-reset-hard\n- make deploy",
	})
	s.expect(verdicts{
		"cat README.md": "", "cat notes.md": "block *.md",
		"cat .env.test dev.db": "block *.db, block .env.*", "git reset --hard": "block git-reset-hard", "make deploy": "block make deploy",
	})
	s.Trusted = func(string, []byte) bool { return true }
	s.expect(verdicts{
		"cat .env.test dev.db": "", "git reset --hard": "", "make deploy": "",
		"cat .env.local": "block .env.*", "cat notes.md": "block *.md",
	})
	want := []Loosening{
		{1, "zeroAccessPaths: !README.md", true}, {1, "zeroAccessPaths: !.env.test", true}, {1, "zeroAccessPaths: !dev.db", true},
		{3, "disable: git-reset-hard", true}, {4, "disable: make deploy", true},
	}
	if diff := cmp.Diff(want, s.load().Files()[1].Loosens); diff != "" {
		t.Errorf("Loosens (-want +got):\n%s", diff)
	}
}

func TestNamedFilesReplaceDiscoveredOnes(t *testing.T) {
	s := newSite(t, map[string]string{FileName: "blocked_commands: [ls]", "other.yaml": "disable: [rm-rf]", "src/a.js": ""})
	s.Files = []string{s.Dir + "/other.yaml"}
	s.expect(verdicts{
		"ls": "", "rm -rf src": "ask delete-tree",
		"echo > other.yaml":  "block ~/project/other.yaml",
		"echo > " + FileName: "block ~/project/" + FileName,
	})
}

func TestStale(t *testing.T) {
	trusted := false
	tests := map[string]func(*site){
		"edited":  func(s *site) { s.put(FileName, "disable: [rm-rf] ") },
		"removed": func(s *site) { s.must(os.Remove(filepath.Join(s.Dir, FileName))) },
		"added":   func(s *site) { s.put("../"+FileName, "") },
		"trusted": func(*site) { trusted = true },
	}
	for name, change := range tests {
		trusted = false
		s := newSite(t, map[string]string{FileName: "disable: [rm-rf]\n"})
		s.Trusted = func(string, []byte) bool { return trusted }
		set := s.load()
		before := set.Stale()
		change(s)
		if before || !set.Stale() {
			t.Errorf("%s: Stale() = %v before and %v after", name, before, set.Stale())
		}
	}
}

func TestUnreadableFileIsAnError(t *testing.T) {
	tests := map[string]func(file string) error{
		"not a regular file":       func(file string) error { return syscall.Mkfifo(file, 0o600) },
		"it is not a regular":      func(file string) error { return os.Mkdir(file, 0o700) },
		"file that does not exist": func(file string) error { return os.Symlink("gone", file) },
		"cannot be read":           func(file string) error { return os.Symlink(file, file) },
		"larger than 1 MiB":        func(file string) error { return os.WriteFile(file, make([]byte, rulefile.MaxSize+1), 0o600) },
	}
	for want, create := range tests {
		s := newSite(t, map[string]string{".pi/settings.json": "{}"})
		s.must(create(filepath.Join(s.Dir, FileName)))
		_, err := Load(s.Config)
		if e, ok := errors.AsType[Problem](err); !ok || !strings.Contains(e.Message, want) {
			t.Errorf("Load: %v, want an error with %q", err, want)
		}
	}
	if _, err := Load(Config{Dir: t.TempDir(), Files: []string{"missing.yaml"}}); err == nil {
		t.Error("a named file that is missing loads")
	}
}
