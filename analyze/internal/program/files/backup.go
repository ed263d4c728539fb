package files

import (
	"path"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
)

// BackUp records that the command has put all files of the tree in a copy or an
// archive, so that to delete them next loses no more than a move would. Before is
// the disk without that copy.
func BackUp(c *program.Call, before paths.View, tree paths.Tree, dest paths.Target) {
	isPartial := c.Has("--existing", "--max-size", "--min-size", "--dirs", "--attributes-only") ||
		dest.Kind != paths.Missing && c.Has("--no-clobber", "--ignore-existing", "-u", "--update", "-i", "--interactive")
	// The name of a backup is often known only in part, as it holds the date.
	isKnown := effect.IsKnown(tree.Root) && path.IsAbs(dest.Path)
	if isPartial || !isKnown || c.Is(effect.DryRun|effect.Remote) || dest.Path == tree.Root {
		return
	}
	backUp := func(v paths.View) paths.View { return v.BackUp(&tree, dest.Path) }
	// A copy that fails mostly does so for a directory that is missing, or is not the user's.
	if dir := path.Dir(dest.Path); dir == "/" || places.IsSystem(dir) || before.Kind(dir) != paths.Dir {
		c.IfSuccessful(backUp)
	} else {
		c.View = backUp(c.View)
	}
}
