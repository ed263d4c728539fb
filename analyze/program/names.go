package program

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// printEach prints f of each word on a line. f must cope with holes, but for lists.
func (c *Call) printEach(words []Word, f func(string) string) string {
	out := make([]string, len(words))
	for i, w := range words {
		if c.holdsList(w.Text) {
			out[i] = c.Respell(w.Text, f)
		} else {
			out[i] = f(w.Text)
		}
	}
	return joinLines(out, terminator(c.Has("--zero")))
}

func basenameOutput(c *Call) string {
	names := c.Operands
	suffix, given := c.Value("-s")
	if !given && !c.Has("-a") && len(names) == 2 {
		names, suffix = names[:1], names[1]
	}
	return c.printEach(names, func(name string) string {
		base := path.Base(name)
		if hasHole(base + suffix.Text) {
			return effect.Unknown
		}
		return cmp.Or(strings.TrimSuffix(base, suffix.Text), base)
	})
}

func dirnameOutput(c *Call) string { return c.printEach(c.Operands, dirname) }

// dirname differs from [path.Dir] in that it does not clean the path.
func dirname(name string) string {
	dir, base := path.Split(strings.TrimRight(name, "/"))
	switch dir = strings.TrimRight(dir, "/"); {
	case hasHole(base):
		return effect.Unknown
	case dir == "" && path.IsAbs(name):
		return "/"
	}
	return cmp.Or(dir, ".")
}

func readlinkOutput(c *Call) string {
	if c.Has("-f", "-e", "-m") {
		return c.printEach(c.Operands, c.realpath)
	}
	return c.printEach(c.Operands, func(name string) string {
		if hasHole(c.Path(name)) {
			return effect.Unknown
		}
		target, _ := c.View.Readlink(c.Path(name))
		return target
	})
}

func realpathOutput(c *Call) string {
	return c.printEach(c.Operands, func(name string) string {
		resolved := c.realpath(name)
		if c.Has("-s") {
			resolved = path.Clean(c.Path(name))
		}
		if base, ok := c.Value("--relative-to"); ok {
			rel, err := filepath.Rel(c.realpath(base.Text), resolved)
			if err != nil {
				return effect.Unknown
			}
			return rel
		}
		return resolved
	})
}
