package agent

import (
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
)

// An Account is a user's home and environment, which say where agents keep their files.
type Account struct {
	Home   string
	Getenv func(string) string
}

// UserDir returns the directory of the user's settings for the agent.
func (u Account) UserDir(a *Agent) string { return filepath.Clean(u.choose(a.Dir)) }

// UserPath returns where one of the user's paths in the agent's row leads.
func (u Account) UserPath(a *Agent, path string) string {
	path = u.choose(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(u.UserDir(a), path)
}

// choose returns the first alternative whose variable is set. It expands a ~ in
// the variable's value too, as pi does.
func (u Account) choose(alternatives string) (path string) {
	for path = range strings.SplitSeq(alternatives, "|") {
		if !strings.HasPrefix(path, "$") {
			break
		}
		variable, below, _ := strings.Cut(path[1:], "/")
		if value := u.Getenv(variable); value != "" {
			path = filepath.Join(value, below)
			break
		}
	}
	return pathname.ExpandHome(path, u.Home)
}
