// Package footprint says where bulkhead is on a machine: its program, its stored
// state, and its entries with every agent. The guard protects all of that, and need know no agent.
package footprint

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
)

// Of lists, without looking for them, the paths that keep the guard in
// place for an agent started in dir. Own are the guard's files and directories,
// and settings are the agents' files that can register it or switch it off.
func Of(dir, home string, getenv func(string) string) (own, settings []string) {
	const usual = 96
	u := agent.Account{Home: home, Getenv: getenv}
	own, settings = append(state.Find(getenv).Guarded(), binaries(u)...), make([]string, 0, usual)
	add := func(files *agent.Files, dir string) {
		if files.Extension != "" {
			own = append(own, dir+"/"+files.Extension, dir+"/"+files.Entry)
		}
		for _, path := range files.Own {
			own = append(own, dir+"/"+path)
		}
		for _, list := range [...][]string{files.Hooks, files.Settings} {
			for _, path := range list {
				settings = append(settings, dir+"/"+path)
			}
		}
	}
	for _, a := range agent.All {
		add(&a.User, u.UserDir(a))
	}
	// The project's root is not known yet, but it is dir or lies above it.
	for ; dir != u.Home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, a := range agent.All {
			add(&a.Project, dir)
		}
	}
	return own, settings
}

// binaries returns the paths by which this program is started.
func binaries(u agent.Account) []string {
	binary, err := os.Executable()
	if err != nil {
		return nil
	}
	own := []string{binary}
	if called := os.Args[0]; called != binary && filepath.IsAbs(called) {
		own = append(own, called) // a link, which the agent follows anew at each call
	}
	if builtByPi(binary, u.UserDir(agent.Pi)) {
		own = append(own, filepath.Dir(filepath.Dir(binary))) // the whole clone
	}
	return own
}

// builtByPi reports whether `pi install` built binary, in a clone of its own.
// Any other clone is the user's to edit.
func builtByPi(binary, piDir string) bool {
	// The first test spares a hook the look at the disk.
	return strings.Contains(binary, "/git/") && pathname.Within(binary, paths.Real(piDir)+"/git")
}
