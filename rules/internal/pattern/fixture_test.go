package pattern

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bulkhead/bulkhead/internal/scratch"
	"github.com/bulkhead/bulkhead/paths"
)

// A fixture is a scratch directory and a scratch home, with their links resolved.
type fixture struct {
	*testing.T
	root, home string
}

func newFixture(t *testing.T, specs ...string) fixture {
	f := fixture{t, paths.Real(t.TempDir()), paths.Real(t.TempDir())}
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
	return f.root + "/" + name
}

func check[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

var fields = strings.Fields
