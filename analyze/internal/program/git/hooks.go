package git

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

// setHooksPath records whether git finds no hooks once core.hooksPath names dir.
// A directory with a usual name for hooks is believed, since it may be filled later.
func setHooksPath(c *program.Call, dir string) {
	if program.HasField("hooks githooks git-hooks git_hooks husky _ lefthook", strings.TrimPrefix(path.Base(dir), ".")) {
		return
	}
	if dir == "" || len(c.View.ReadDir(c.Realpath(dir), 1)) == 0 {
		hazard.Add(&c.Hazards, hazard.DisablesHooks)
	}
}

// noteSkippedHooks records whether this one run of git passes over the project's hooks.
func noteSkippedHooks(c *program.Call) {
	if len(c.Sub) == 0 || !program.HasField("commit push merge rebase pull am cherry-pick revert", c.Sub[0]) {
		return
	}
	skips := c.Has("--no-verify")
	// These are how husky, lefthook, overcommit and pre-commit are told to stand aside.
	for _, setting := range [...]string{"HUSKY=0", "HUSKY_SKIP_HOOKS=", "LEFTHOOK=0", "LEFTHOOK=false", "LEFTHOOK_EXCLUDE=", "OVERCOMMIT_DISABLE=", "SKIP="} {
		name, want, _ := strings.Cut(setting, "=")
		value := c.Exported(name)
		skips = skips || value != "" && (want == "" || value == want)
	}
	if skips {
		hazard.Add(&c.Hazards, hazard.SkipsHooks)
	}
}
