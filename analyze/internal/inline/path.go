package inline

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
)

// joinPath puts a slash between two paths.
func joinPath(dir, name string) string {
	if dir == "" || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

// resolvePath is joinPath, except that an absolute name starts over.
func resolvePath(dir, name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	return joinPath(dir, name)
}

func (c *call) foldPaths(join func(dir, name string) string) value {
	out := textValue("")
	for _, part := range flatten(c.args...) {
		out = c.combine(out, part, join)
	}
	return out
}

func joinPaths(c *call) value    { return c.foldPaths(joinPath) }
func resolvePaths(c *call) value { return c.foldPaths(resolvePath) }

func newPath(c *call) value {
	out := resolvePaths(c)
	if len(c.args) == 0 {
		out.texts = []string{"."}
	}
	out.kind = pathKind
	return out
}

// absolute makes a path absolute, as of now.
func absolute(c *call) value {
	return c.each(c.arg(0), func(s string) string {
		if effect.KnownPrefix(s) == "" && s != "" {
			return s
		}
		return resolvePath(c.Dir(), s)
	})
}

func parent(c *call) value {
	return c.each(c.arg(0), func(s string) string {
		switch base := path.Base(s); {
		case hasHole(base) && !strings.Contains(s, "/"):
			return effect.Unknown
		case base == "." || base == "..":
			return s + "/.."
		}
		return path.Dir(strings.TrimSuffix(s, "/"))
	})
}

func parents(c *call) value {
	items := make([]value, 6)
	for i := range items {
		items[i] = parent(c)
		c.args = items[i : i+1]
	}
	return listValue(items...)
}

func baseName(c *call) value {
	out := asText(c.each(c.arg(0), path.Base))
	if len(c.args) < 2 {
		return out
	}
	// It is also given an ending to take off, in which Ruby allows .* for any.
	if c.arg(1).first() == ".*" {
		return c.each(out, trimExtension)
	}
	return c.combine(out, c.arg(1), strings.TrimSuffix)
}

// relative returns its first argument as seen from the second, or from the current directory.
func relative(c *call) value {
	if len(c.args) == 1 {
		return same(c)
	}
	dir := c.Dir()
	out := c.combine(c.arg(0), c.arg(1, "start"), func(name, start string) string {
		rel, err := filepath.Rel(resolvePath(dir, start), resolvePath(dir, name))
		if err != nil || hasHole(start) || effect.KnownPrefix(name) == "" {
			return effect.Unknown
		}
		return rel
	})
	if c.arg(0).kind == pathKind {
		out.kind = pathKind
	}
	return out
}

func withName(c *call) value { return c.divide(parent(c), c.arg(1)) }

func withSuffix(c *call) value {
	out := c.concat(c.each(c.arg(0), trimExtension), c.arg(1))
	out.kind = pathKind
	return out
}

// trimExtension leaves a name such as .env whole.
func trimExtension(name string) string {
	if ext := path.Ext(name); ext != path.Base(name) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

func stem(c *call) value { return c.each(baseName(c), trimExtension) }

func extension(c *call) value {
	return asText(c.each(c.arg(0), func(s string) string { return s[len(trimExtension(s)):] }))
}

func splitExtension(c *call) value {
	return listValue(asText(c.each(c.arg(0), trimExtension)), extension(c))
}

func expandUser(c *call) value {
	return c.each(c.arg(0), func(s string) string {
		if pathname.Within(s, "~") {
			return c.variable("HOME") + s[1:]
		}
		return s
	})
}

// expandPath is Ruby's File.expand_path, which may be given the directory to start from.
func expandPath(c *call) value {
	name := expandUser(c)
	if dir, ok := c.given(1); ok {
		return c.each(c.combine(dir, name, resolvePath), path.Clean)
	}
	return name
}
