// Package demo builds the small project that tests and the docs' examples run in.
package demo

import (
	_ "embed"
	"errors"
	"path/filepath"
	"testing"

	"github.com/bulkhead/bulkhead/internal/scratch"
)

//go:embed home.txtar
var files []byte

// Secret is the text that every secret file in the project holds.
const Secret = "hunter2"

// New returns a scratch home directory, and the git repository in it.
// Of its secrets, git ignores .env, and neither ignores nor tracks certs/server.pem.
// All else is committed, and src/app.js has been edited since.
func New(tb testing.TB) (home, project string) {
	tb.Helper()
	home, err := filepath.EvalSymlinks(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	project = filepath.Join(home, "project")
	if err := errors.Join(scratch.Make(project, home, "settings.link -> .env", "keys -> ../.ssh"), scratch.Home(home, files)); err != nil {
		tb.Fatal(err)
	}
	return home, project
}
