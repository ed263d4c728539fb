package editor

import (
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/git"
	"github.com/bulkhead/bulkhead/analyze/internal/program/patch"
)

// runPatch changes the file that it is given, or else those that the patch names.
func runPatch(c *program.Call) {
	diff, patchFile := c.InputWord(), "-"
	if file, ok := c.Value("-i"); ok {
		diff, patchFile = file.With(c.Content(file.Text)), file.Text
	}
	change := c.Read
	if !c.Has("-o") {
		change = c.Edit
		git.UndoDiffs(c, patchFile)
	}
	if len(c.Operands) > 0 {
		change(c.Operands[0])
		for _, w := range c.Operands[1:] {
			c.Read(w)
		}
		return
	}
	patch.Apply(c, diff, c.IntValue("-p", -1), change)
}
