package files

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// MayReplaceAny records that the transfers may replace any file in the directories
// that they fill, where the disk does not tell what their sources hold. A source
// may be what a clone, a generator or a build has just made.
func MayReplaceAny(c *program.Call, transfers ...Transfer) {
	filled := make(map[string]bool)
	for _, t := range transfers {
		from, dir := t.From.Text, t.To
		if c.HoldsList(from) || !c.AfterUnseen() && !program.HasHole(c.Path(from)) {
			continue
		}
		isUnmatchedGlob := strings.ContainsAny(path.Base(from), "*?[") && c.LinkKind(from)&paths.Missing != 0
		if (isUnmatchedGlob || c.Starred[from]) && path.Base(dir.Text) == path.Base(from) {
			dir.Text = program.Dirname(dir.Text)
		}
		if !filled[dir.Text] && c.Kind(dir.Text) == paths.Dir {
			filled[dir.Text] = true
			c.Alter(dir, effect.Replace)
		}
	}
}
