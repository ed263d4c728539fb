package install

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
)

// Protected lists, without looking for them, the paths that keep the guard in
// place for an agent started in dir. Own are the guard's files and directories,
// and settings are the agents' files that can register it or switch it off.
func Protected(home, dir string, getenv func(string) string) (own, settings []string) {
	user := Site{Home: home, Getenv: getenv}.UserDir
	own = state.Find(getenv).Guarded()
	if binary, err := os.Executable(); err == nil {
		own = append(own, binary)
		if called := os.Args[0]; called != binary && filepath.IsAbs(called) {
			own = append(own, called) // a link, which the agent follows anew at each call
		}
		if builtByPi(binary, user(PiName)) {
			own = append(own, filepath.Dir(filepath.Dir(binary))) // the whole clone
		}
	}
	add := func(claude, codex, gemini, pi string) {
		settings = append(settings,
			claude+"/settings.json", claude+"/settings.local.json",
			codex+"/hooks.json", codex+"/config.toml",
			gemini+"/settings.json", pi+"/settings.json")
		own = append(own, discoveredIn(pi, "").Dir)
	}
	add(user(string(hook.ClaudeCode)), user(string(hook.Codex)), user(string(hook.Gemini)), user(PiName))
	// The project's root is not known yet, but it is dir or lies above it.
	for ; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		add(dir+"/.claude", dir+"/.codex", dir+"/.gemini", dir+"/.pi")
		hub := hubIn(dir)
		own = append(own, hub.Dir, hub.entries[0].path, hub.entries[1].path)
	}
	return own, settings
}

// builtByPi reports whether `pi install` built binary, in a clone of its own.
// Any other clone is the user's to edit.
func builtByPi(binary, piDir string) bool {
	// The first test spares a hook the look at the disk.
	return strings.Contains(binary, "/git/") && paths.Within(binary, paths.Real(piDir)+"/git")
}
