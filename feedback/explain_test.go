package feedback_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead/bulkhead/guard"
)

var update = flag.Bool("update", false, "rewrite testdata/explain.txtar")

func TestExplain(t *testing.T) {
	g := newGuard(t)
	actual := new(txtar.Archive)
	for _, tt := range []struct{ name, command string }{
		{"glob", "rm *.md"},
		{"link to a directory", "cat keys/id_ed25519"},
		{"variable and cd", "f=server; cd certs && cat $f.pem"},
		{"search", "grep -rn KEY ."},
		{"links in a tree", "zip -r /tmp/all.zip ."},
		{"pipeline", "find certs -type f | xargs cat"},
		{"script", "cd scripts/.. && sh scripts/tidy.sh"},
		{"nested code", `c='git stash'; eval "$c clear"`},
		{"unknown program", "deploy --config .env"},
		{"unresolved", `cat "$A/x"; rm "$(pick)"`},
		{"syntax", "if true; then\n  echo )\nfi"},
		{"tabs and wide characters", "\techo 日本語\t&& cat 鍵.pem"},
		{"control characters", "echo '\x1b[2J\u202e'; cat .env"},
		{"long line", "echo " + strings.Repeat("x", 200) + "; cat .env; echo " + strings.Repeat("y", 200)},
		{"many lines", strings.Repeat("\n", 7) + "git push \\\n  -v \\\n  -u \\\n  -4 \\\n  origin \\\n  --mirror"},
	} {
		_, plain := g.Explain(guard.Call{Command: tt.command}, false)
		actual.Files = append(actual.Files, txtar.File{Name: tt.name, Data: []byte(plain)})

		_, colored := g.Explain(guard.Call{Command: tt.command}, true)
		if colored == plain || regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, "") != plain {
			t.Errorf("%s: colour is not all that differs in:\n%s", tt.name, colored)
		}
	}

	const golden = "testdata/explain.txtar"
	if *update {
		if err := os.WriteFile(golden, txtar.Format(actual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(txtar.Format(actual))); diff != "" {
		t.Errorf("-update rewrites the file (-want +got):\n%s", diff)
	}
}

func TestExplainIsBounded(t *testing.T) {
	_, text := newGuard(t).Explain(guard.Call{Command: "cat file{1..2000}"}, false)
	if lines := strings.Count(text, "\n"); lines > 300 || !strings.Contains(text, "… and 1800 more") {
		t.Errorf("%d lines:\n%s", lines, text)
	}
}
