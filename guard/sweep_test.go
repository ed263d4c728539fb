package guard_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
)

// A sweep that follows another passes over much of a large tree, but over nothing that a rule protects.
func TestSecondSweepOfLargeTree(t *testing.T) {
	const rules = "zeroAccessPaths: [src/d150/sub/*.txt, vault/]\nreadOnlyPaths: ['*.gen.go']\n"
	const firstSweep = "grep -r --include=*.none x src; "
	for _, tt := range []struct{ file, command, rule string }{
		{"src/d150/sub/.env", "grep -r x src", ".env"},
		{"src/d150/sub/.env", "grep -r x src/d150", ".env"},
		{"src/d150/sub/notes.txt", "grep -r x src", "src/d150/sub/*.txt"},
		{"src/d150/vault/deep/notes", "grep -r x src", "vault/"},
		{"src/d150/sub/api.gen.go", "find src -type f | xargs sed -i s/a/b/", "*.gen.go"},
		{"src/d150/sub/api.gen.go", "cp -r src copy", "*.gen.go"},
		{"src/d150/sub/notes.md", "cp -r src copy; grep -r x copy", ""},
	} {
		home := t.TempDir()
		write := func(name, text string) {
			file := filepath.Join(home, "project", name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		for i := range 160 {
			write(fmt.Sprintf("src/d%03d/sub/main.go", i), "")
		}
		write(tt.file, "")
		write("../rules.yaml", rules)
		g, err := guard.New(guard.Config{
			Dir: filepath.Join(home, "project"), Env: []string{"HOME=" + home}, RulesFiles: []string{filepath.Join(home, "rules.yaml")},
		})
		if err != nil {
			t.Fatal(err)
		}
		rule := ""
		if v := g.Check(guard.Call{Command: firstSweep + tt.command}); len(v.Findings) > 0 {
			rule = v.Findings[0].Rule
		}
		if rule != tt.rule {
			t.Errorf("%s, with %s: stopped by %q, want %q", tt.command, tt.file, rule, tt.rule)
		}
	}
}
