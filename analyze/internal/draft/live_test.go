package draft_test

import (
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

func TestLive(t *testing.T) {
	for text, want := range map[string]string{
		"ls # note":                "ls ______",
		"grep word file":           "grep ____ file",
		`echo "a $(id) b"`:         "echo ___$(id)___",
		"echo word | send":         "echo word | send",
		"cat > f <<E\na\nb\nE":     "cat > f <<E\n_\n_\nE",
		"sh -c 'echo word; id'":    "sh -c 'echo ____; id'",
		`m='a b'; echo "$m"`:       "m=_____; echo _$m_",
		`m='a b'; echo $m; run $m`: "m='a b'; echo $m; run $m",
	} {
		fx := analyze.Bash(text, analyze.Config{})
		if got := strings.ReplaceAll(fx.Live(fx.Sources[0]), string(ascii.Blank), "_"); got != want {
			t.Errorf("live text of %q is %q, want %q", text, got, want)
		}
	}
}
