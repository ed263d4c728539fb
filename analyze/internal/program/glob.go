package program

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
)

// Glob returns the paths that match a pattern of doublestar's, outside dependency trees.
func (c *Call) Glob(pattern string, dotfiles bool) []string {
	if HasHole(c.Path(pattern)) || c.Is(effect.Remote) {
		return []string{strings.ReplaceAll(pattern, "*", effect.Unknown)}
	}
	root, tree := pick.GlobTree(pattern, dotfiles)
	if strings.Contains(pattern, "**") {
		tree.Enter = pick.Both(tree.Enter, func(e *paths.Entry) bool { return e.Depth == 0 || !places.IsDependency(e.Name) })
	}
	matches, ok := c.Members(c.List(root, true, tree), MaxValues)
	if !ok {
		return []string{path.Join(root, effect.Unknown)}
	}
	for i := range matches {
		matches[i] = strings.TrimPrefix(matches[i], "./")
	}
	if path.Base(pattern) == "*" {
		c.NoteStarred(matches)
	}
	return matches
}
