package analyze_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// Each of these files is under 1 MiB, and would take minutes if the work on it were not counted.
func TestHugeRunnerFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("reads six large files")
	}
	each := func(n int, format string) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	for _, tt := range []struct{ command, file, text string }{
		{"run-s '*'", "package.json", `{"scripts":{"first":"rm a",` + each(80_000, `"%x":"",`) + `}}`},
		{"make", "Makefile", "all: first" + each(50_000, " t%x") + "\nfirst: ; rm a\n" + each(60_000, "%%.%x:\n")},
		{"make", "Makefile", "all:\n\trm a\n\techo " + strings.Repeat("$(A)abcdefg", 90_000)},
		{"task", "Taskfile.yml", "tasks:\n  default:\n  - rm a\n" + strings.Repeat("  - task: x\n", 30_000) + each(40_000, "  t%x*: a\n")},
		{"just", "justfile", each(40_000, "v%x:='a'\n") + "all:\n rm a\n" + strings.Repeat(" echo\n", 60_000)},
		{"mise run all", "mise.toml", "[env]\n" + each(40_000, "v%x='a'\n") + "[tasks.all]\nrun=['rm a'," + strings.Repeat("'a',", 100_000) + "]"},
	} {
		home := paths.Real(t.TempDir())
		if err := os.WriteFile(filepath.Join(home, tt.file), []byte(tt.text), 0o600); err != nil {
			t.Fatal(err)
		}
		fx := analyze.Bash(tt.command, analyze.Config{Dir: home, Home: home, Disk: &paths.Disk{Home: home}})
		if got := describe(fx, home, nil); !slices.Contains(got, "delete ~/a") {
			t.Errorf("%s with %.30q…: the first command is not followed: %.200q", tt.command, tt.text, got)
		}
	}
}

// Each of these took seconds or minutes while its work grew with the square of its length.
func TestHugeWords(t *testing.T) {
	home := newHome(t)
	for _, tt := range []struct{ before, repeated, after string }{
		{"cd ", "a/", "; git status; npm test"},
		{"make -C ", "a/", ""},
		{"just ", "a/", ""},
		{": $(printf %", "*", "s)"},
		{"curl ", "-T a ", "b"},
		{"fish -c 'function f -a ", "a ", "; end'"},
	} {
		command := "rm a; " + tt.before + strings.Repeat(tt.repeated, 200_000/len(tt.repeated)) + tt.after
		if fx := analyzeIn(home, command); len(fx.Accesses) == 0 || fx.Accesses[0].Op != effect.Delete {
			t.Errorf("%.40s…: the first command is not followed", command)
		}
	}
}
