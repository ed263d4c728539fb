package program

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func runChmod(c *Call) {
	// A mode such as -x looks like an option.
	c.changeAttributes(c.operandsAfterFirst(c.Has("--reference", "-r", "-w", "-x", "-X", "-s", "-t", "-N")))
}

func runChattr(c *Call) {
	files := c.Operands
	for len(files) > 0 && strings.IndexAny(files[0].Text, "+=") == 0 {
		files = files[1:]
	}
	c.changeAttributes(files)
}

func runXattr(c *Call) {
	switch {
	case c.Has("-w"):
		c.changeAttributes(c.operandsFrom(2))
	case c.Has("-d", "-c"):
		c.changeAttributes(c.operandsAfterFirst(c.Has("-c")))
	}
}

// changeAttributes records a change of mode, owner or the like, which -R takes
// down the tree without following the links in it.
func (c *Call) changeAttributes(files []Word) {
	for _, w := range files {
		a := effect.Access{Op: effect.Write, Word: w}
		if c.Has("-R") && c.Kind(w.Text)&paths.Dir != 0 {
			a.Tree = &paths.Tree{Links: c.Has("-L")}
		}
		c.Record(a, !c.Has("-h"))
	}
}
