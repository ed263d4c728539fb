package guard

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

func TestNewBringsTheTrustStoreAndSelfProtection(t *testing.T) {
	home := paths.Real(t.TempDir())
	cfg := Config{Dir: home + "/project", Env: []string{"HOME=" + home}}
	file, content := filepath.Join(cfg.Dir, rules.FileName), []byte("zeroAccessPaths: ['!.env']\n")
	err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, content, 0o600), state.Find(environ.Getter(cfg.Env)).Trust(cfg.Dir, []string{"zeroAccessPaths: !.env"}))
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]Decision{
		"cat .env": Allow,
		"echo > ~/.local/state/bulkhead/trust.json": Block,
		"echo > .codex/hooks.json":                  Ask,
	} {
		if got := g.Check(Call{Command: command}).Decision; got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}
