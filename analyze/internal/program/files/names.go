package files

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// PrintEach prints f of each word on a line. f must cope with holes, but for lists.
func PrintEach(c *program.Call, words []effect.Word, f func(string) string) string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = c.MapName(w.Text, f)
	}
	return program.JoinLines(out, program.Terminator(c.Has("--zero")))
}

func basenameOutput(c *program.Call) string {
	names := c.Operands
	suffix, given := c.Value("-s")
	if !given && !c.Has("-a") && len(names) == 2 {
		names, suffix = names[:1], names[1]
	}
	return PrintEach(c, names, func(name string) string {
		base := path.Base(name)
		if program.HasHole(base + suffix.Text) {
			return effect.Unknown
		}
		return cmp.Or(strings.TrimSuffix(base, suffix.Text), base)
	})
}

func dirnameOutput(c *program.Call) string { return PrintEach(c, c.Operands, program.Dirname) }

func readlinkOutput(c *program.Call) string {
	if c.Has("-f", "-e", "-m") {
		return PrintEach(c, c.Operands, c.Realpath)
	}
	return PrintEach(c, c.Operands, func(name string) string {
		if program.HasHole(c.Path(name)) {
			return effect.Unknown
		}
		target, _ := c.View.Readlink(c.Path(name))
		return target
	})
}

func realpathOutput(c *program.Call) string {
	return PrintEach(c, c.Operands, func(name string) string {
		resolved := c.Realpath(name)
		if c.Has("-s") {
			resolved = path.Clean(c.Path(name))
		}
		if base, ok := c.Value("--relative-to"); ok {
			rel, err := filepath.Rel(c.Realpath(base.Text), resolved)
			if err != nil {
				return effect.Unknown
			}
			return rel
		}
		return resolved
	})
}
