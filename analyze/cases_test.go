package analyze_test

// The files in testdata hold cases: a command, and what it may do.
//
//	# a comment
//	$ cd docs && rm *.md
//	> a second line of the command
//	delete docs/README.md
//
// Each case runs against the files of testdata/project.txtar. Paths are given
// from the project, or from "~"; a tree is given as the files that it reaches.
// The lines are sorted, with no repeats:
//
//	read, load, list, write or delete PATH; "guess" for a guessed read,
//	"move" for a delete that moves, "wipe" for the root of a whole tree deleted
//	query TEXT
//	gap KIND
//	unfollowed WHY
//	run NAME … [traits], for the programs that a "% NAME" line of the case names
//
// go test -update rewrites the expectations; read the diff before keeping it.

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

func TestCases(t *testing.T) {
	home := newHome(t)
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no case files: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			updated := checkCases(t, string(data), home)
			if *update {
				if err := os.WriteFile(file, []byte(updated), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// TestProjects runs the cases at the top of each archive against that archive's own files.
func TestProjects(t *testing.T) {
	files, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no case files: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			home, archive := unpack(t, file)
			archive.Comment = []byte(checkCases(t, string(archive.Comment), home))
			if *update {
				if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// checkCases runs the cases in the text, and returns the text with what they did.
func checkCases(t *testing.T, text, home string) string {
	t.Helper()
	var updated []string
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		c := parseCase(block)
		got := c.want
		if c.command != nil {
			got = describe(analyzeIn(home, strings.Join(c.command, "\n")), home, c.programs)
		}
		if diff := cmp.Diff(c.want, got); diff != "" && !*update {
			t.Errorf("$ %s\n(-want +got)\n%s", strings.Join(c.command, "\n"), diff)
		}
		updated = append(updated, strings.Join(append(c.head, got...), "\n"))
	}
	return strings.Join(updated, "\n\n") + "\n"
}

type testCase struct{ head, command, programs, want []string }

func parseCase(block string) (c testCase) {
	for line := range strings.SplitSeq(block, "\n") {
		mark, rest, _ := strings.Cut(line, " ")
		switch mark {
		case "$", ">":
			c.command = append(c.command, rest)
		case "%":
			c.programs = strings.Fields(rest)
		case "#":
		default:
			c.want = append(c.want, line)
			continue
		}
		c.head = append(c.head, line)
	}
	return c
}

func analyzeIn(home, command string) *effect.Effects {
	return analyze.Bash(command, analyze.Config{
		Dir: home + "/project", Home: home, Disk: &paths.Disk{Home: home},
		Env: []string{"PATH=/usr/bin:/bin", "API_TOKEN=hunter2-secret"},
	})
}

// unpack makes a home of the files in an archive. A file whose text is "-> target" is a link.
func unpack(tb testing.TB, file string) (string, *txtar.Archive) {
	tb.Helper()
	check := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	home, err := filepath.EvalSymlinks(tb.TempDir())
	check(err)
	archive, err := txtar.ParseFile(file)
	check(err)
	for _, f := range archive.Files {
		name := filepath.Join(home, f.Name)
		check(os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(string(f.Data), "-> "); ok {
			check(os.Symlink(strings.TrimSpace(target), name))
		} else {
			check(os.WriteFile(name, f.Data, 0o755))
		}
	}
	return home, archive
}

// newHome unpacks the fixture, and makes its project a repository.
func newHome(tb testing.TB) string {
	tb.Helper()
	home, _ := unpack(tb, "testdata/project.txtar")
	git := exec.Command("sh", "-ec", "git init -q -b main --template=; git add -A; git reset -q tmp; echo '// edit' >> src/app.js;"+
		"for m in Start Next; do git -c user.name=T -c user.email=t@example.invalid commit -q --allow-empty -m $m; done; git branch tmp")
	git.Dir, git.Env = home+"/project", []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := git.CombinedOutput(); err != nil {
		tb.Fatalf("git: %v\n%s", err, out)
	}
	return home
}

func describe(fx *effect.Effects, home string, programs []string) (lines []string) {
	shorten := strings.NewReplacer(home+"/project/", "", home+"/project", ".", home, "~", "\n", `\n`)
	add := func(format string, args ...any) {
		lines = append(lines, strings.TrimSpace(shorten.Replace(fx.Show(fmt.Sprintf(format, args...)))))
	}
	for _, a := range fx.Accesses {
		verb := a.Op.String()
		switch {
		case a.Guessed:
			verb = "guess"
		case a.Moved:
			verb = "move"
		case a.Whole:
			add("wipe %s", a.Path)
		}
		for _, path := range reached(a, home) {
			add("%s %s", verb, path)
		}
	}
	for _, q := range fx.Queries {
		add("query %s", q.Text)
	}
	for _, g := range fx.Gaps {
		add("gap %s", [...]string{"program", "code", "syntax", "limit", "many"}[g.Kind])
	}
	for _, g := range fx.Unfollowed {
		add("unfollowed %s", g.Detail)
	}
	for _, c := range fx.Commands {
		if slices.Contains(programs, c.Name) {
			add("run %s", describeCommand(c))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// reached returns the files of an access. All of .git counts as one, and a tree
// that is missing, or outside the fixture, as its root.
func reached(a effect.Access, home string) (files []string) {
	if a.Tree == nil || a.Bounded || a.Kind == paths.Missing || !pathname.Within(a.Path, home) || !effect.IsKnown(a.Path) {
		return []string{a.Path}
	}
	a.View.Walk(a.Tree, paths.Search{Found: func(e *paths.Entry) bool {
		if repo, _, inGit := strings.Cut(e.Path(), "/.git/"); inGit {
			files = append(files, repo+"/.git/")
		} else if e.Kind&paths.Dir == 0 {
			files = append(files, e.Path())
		}
		return true
	}})
	return files
}

func describeCommand(c *effect.Command) string {
	words := append([]string{c.Name}, c.Sub...)
	for _, o := range c.Options {
		name, _, _ := strings.Cut(o.Spellings, "|")
		if o.HasValue {
			name += "=" + o.Value.Text
		}
		words = append(words, name)
	}
	for _, w := range c.Operands {
		words = append(words, "<"+w.Text+">")
	}
	for _, w := range c.Vars {
		words = append(words, "[shows "+w.Text+"]")
	}
	for trait, name := range map[effect.Trait]string{
		effect.DryRun: "dry", effect.Remote: "remote", effect.Downloads: "downloads", effect.ShowsEnv: "env",
		effect.SetsUpEnv: "setup", effect.Discards: "discards",
	} {
		if c.Is(trait) {
			words = append(words, "["+name+"]")
		}
	}
	if hazard.In(c.Hazards, hazard.ForksItself) {
		words = append(words, "[bomb]")
	}
	slices.Sort(words[1+len(c.Sub)+len(c.Options)+len(c.Operands):])
	return strings.Join(words, " ")
}
