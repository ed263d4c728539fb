package tool

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// patches notes the files that a patch in Codex's format adds, changes, moves
// and deletes, and reports whether the input holds such a patch.
func (c *call) patches() bool {
	patch, _ := c.field("command", "input", "patch", "patchText").(string)
	if command := texts(c.input["command"]); len(command) > 1 {
		patch = command[len(command)-1]
	}
	var updated string
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(strings.TrimSpace(line), ":")
		name = strings.TrimSpace(name)
		switch header {
		case "*** Add File", "*** Update File":
			updated = name
			c.record(effect.Access{Op: effect.Write}, name)
		case "*** Move to":
			c.remove(updated, true)
			c.record(effect.Access{Op: effect.Write}, name)
		case "*** Delete File":
			c.remove(name, false)
		}
	}
	return len(c.Effects.Accesses) > 0
}
