package text

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
)

// runJq reads the files that come before --args.
func runJq(c *program.Call) {
	if len(c.Operands) > 0 {
		jqFilter(c, c.Operands[0])
	}
	for _, o := range c.Options {
		if o.Is("--args") && o.After > 1 {
			for _, w := range c.Operands[1:o.After] {
				c.Apply(program.RoleRead, w)
			}
		}
	}
}

// jqFilter knows the filters that show no values, and those that show the environment.
func jqFilter(c *program.Call, filter effect.Word) {
	if secret.PicksNames(filter.Text) {
		c.HideInput()
		return
	}
	switch object, name, picks := strings.Cut(filter.Text, "."); {
	case object != "env" && object != "$ENV":
	case picks:
		c.Spawn(c, []effect.Word{filter.With("printenv"), filter.With(name)})
	default:
		c.Traits |= effect.ShowsEnv
	}
}

// runYq knows both programs of that name. In one, the expression may be left out.
func runYq(c *program.Call) {
	files := c.Operands
	if program.HasField("e eval ea eval-all", c.Operand(0)) {
		files = files[1:]
	}
	isFile := func(name string) bool {
		return (len(files) == 1 && !c.IsFed() || !strings.HasPrefix(name, ".")) && c.Kind(name) == paths.File
	}
	if len(files) > 0 && !c.Has("--from-file", "--expression") && !isFile(files[0].Text) {
		c.Prose(files[0])
		files = files[1:]
	}
	for _, w := range files {
		if c.Has("-i") {
			c.Edit(w)
		} else {
			c.Apply(program.RoleRead, w)
		}
	}
}
