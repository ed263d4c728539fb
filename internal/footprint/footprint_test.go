package footprint

import (
	"slices"
	"testing"
)

func TestOf(t *testing.T) {
	env := map[string]string{"HOME": "/home/a", "CODEX_HOME": "/opt/codex/"}
	own, settings := Of("/home/a/project/src", "/home/a", func(name string) string { return env[name] })
	for _, want := range []string{"/home/a/.pi/agent/extensions/bulkhead", "/home/a/project/.pi/harnesses/bulkhead"} {
		if !slices.Contains(own, want) {
			t.Errorf("%s is not among the guard's own files", want)
		}
	}
	for path, want := range map[string]bool{
		"/home/a/.claude/settings.json":               true,
		"/home/a/project/.claude/settings.local.json": true,
		"/home/a/project/.gemini/settings.json":       true,
		"/opt/codex/hooks.json":                       true,
		"/opt/codex/config.toml":                      true,
		"/home/a/.codex/hooks.json":                   false,
		"/home/.claude/settings.json":                 false,
	} {
		if slices.Contains(settings, path) != want {
			t.Errorf("%s: among the settings is %t", path, !want)
		}
	}
}
