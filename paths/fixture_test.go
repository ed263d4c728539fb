package paths

import (
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/scratch"
)

// The properties are tried on the same cases in every run, unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// A fixture is a scratch directory with its links resolved, and a scratch home.
type fixture struct {
	testing.TB
	root, home string
	env        []string // for git, and for the disk
}

func newFixture(tb testing.TB, specs ...string) fixture {
	tb.Helper()
	f := fixture{tb, Real(tb.TempDir()), Real(tb.TempDir()), nil}
	f.make(specs...)
	return f
}

func (f fixture) make(specs ...string) {
	f.Helper()
	f.must(scratch.Make(f.root, f.home, specs...))
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok {
		return f.home + rest
	}
	return pathname.Join(f.root, name)
}

func (f fixture) rel(path string) string { return strings.TrimPrefix(path, f.root+"/") }

func (f fixture) view() View { return f.disk().View() }

func (f fixture) disk() *Disk {
	return &Disk{Home: f.home, Project: f.root, Env: append([]string{"GIT_CONFIG_NOSYSTEM=1"}, f.env...)}
}

// run runs a program in the fixture, and returns its output.
func (f fixture) run(stdin, program string, args ...string) string {
	f.Helper()
	if _, err := exec.LookPath(program); err != nil {
		f.Skip(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin = f.root, strings.NewReader(stdin)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	cmd.Env = append(cmd.Env, f.env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		f.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return string(out)
}

func (f fixture) git(args ...string) string {
	f.Helper()
	return f.run("", "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
}

// walked returns the real path of each entry that the tree yields.
func (f fixture) walked(v View, t Tree) (paths []string) {
	t.Root = f.path(t.Root)
	v.Walk(&t, Search{Found: func(e *Entry) bool {
		if e.Path() != f.root {
			paths = append(paths, f.rel(e.Path()))
		}
		return true
	}})
	return paths
}

func check[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateErrors()); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

var fields = strings.Fields
