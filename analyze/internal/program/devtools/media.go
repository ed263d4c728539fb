package devtools

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// MediaPrograms convert pictures, sound and video, often over the only copy.
var MediaPrograms = []program.Entry{
	{Names: "ffmpeg convert magick", Style: program.SingleDash, Run: runConverter},
	{Names: "mogrify optipng oxipng jpegoptim", Style: program.SingleDash, Run: editExisting},
	{Names: "sips", Options: "-o|--out=change -g|--getProperty=text", Run: runSips},
}

// runConverter writes its last word. Its options are too many to list, so any other word may be an input.
func runConverter(c *program.Call) {
	if len(c.Operands) < 2 {
		c.ReadIfPaths(c.Operands)
		return
	}
	last := len(c.Operands) - 1
	c.ReadIfPaths(c.Operands[:last])
	switch verb, output := c.Operands[0].Text, c.Operands[last]; {
	case verb == "mogrify":
		editExisting(c)
	case verb == "identify", output.Place != c.Words[len(c.Words)-1].Place:
		c.ReadIfPath(output)
	case output.Text != "-":
		c.Alter(output, effect.Edit) // it is often the input too
	}
}

// editExisting changes in place the files among the operands, which also hold the values of options.
func editExisting(c *program.Call) {
	for _, w := range c.Operands {
		if c.HoldsList(w.Text) || c.Kind(w.Text) == paths.File {
			c.Edit(w)
		}
	}
}

func runSips(c *program.Call) {
	if c.Has("-o", "-g") {
		c.ReadIfPaths(c.Operands)
	} else {
		editExisting(c)
	}
}
