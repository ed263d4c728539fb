package devtools

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// viewSettings is bulkhead env, which uses a file without showing its secrets.
func viewSettings(c *program.Call) {
	files := c.Operands
	if len(files) == 0 {
		files = []effect.Word{c.Words[0].With(".env")}
	}
	for _, w := range files {
		c.Apply(program.RoleLoad, w)
	}
}

func setSettings(c *program.Call) {
	c.Alter(c.ValueOr("--file", c.Words[0].With(".env")), effect.Edit)
}
