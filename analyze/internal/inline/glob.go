package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// glob returns the list of paths that match a pattern.
func (p *process) glob(pattern value, dotfiles bool) value {
	const stepsPerGlob = 1000
	p.mark(pattern, live)
	found := value{kind: textKind, texts: []string{}, listed: true}
	for _, text := range pattern.strings() {
		if !p.affords(stepsPerGlob) || len(found.texts) > maxTexts {
			found.texts = nil
			break
		}
		found.texts = append(found.texts, p.Glob(text, dotfiles)...)
	}
	return listing(found)
}

func globFiles(c *call) value { return c.globFiles(c.path()) }

func (c *call) globFiles(pattern value) value {
	if pattern.kind == listKind {
		pattern = c.element(pattern)
	}
	dir, isElsewhere := c.option("cwd", "root_dir", "base")
	if isElsewhere {
		pattern = c.combine(c.each(dir, escapeGlob), pattern, resolvePath)
	}
	list := c.glob(pattern, c.hasOption("include_hidden", "dot"))
	if isElsewhere && !c.hasOption("absolute") {
		prefix := path.Clean(dir.first()) + "/"
		list.items[0] = c.each(list.items[0], func(s string) string { return strings.TrimPrefix(path.Clean(s), prefix) })
	}
	c.yield(list.items[0])
	return list
}

// below lists the paths below dir that match a pattern, as path objects.
func (p *process) below(dir, pattern value) value {
	if p.dependency != "" {
		dir.texts = []string{}
	} else if dir.listed && dir.texts != nil {
		dir.texts = slices.DeleteFunc(slices.Clone(dir.texts), func(s string) bool { return p.IsDir(s) == truth.No })
	}
	p.act(List, dir)
	list := p.glob(p.combine(p.each(dir, escapeGlob), pattern, joinPath), true)
	list.items[0].kind = pathKind
	return list
}

func escapeGlob(s string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(s)
}

func globBelow(c *call) value { return c.below(c.arg(0), c.arg(1, "pattern")) }

func globAnywhereBelow(c *call) value {
	return c.below(c.arg(0), c.concat(textValue("**/"), c.arg(1, "pattern")))
}

func (c *call) directory() value {
	if len(c.args) == 0 {
		return textValue(".").at(c.span)
	}
	return c.path()
}

func listPaths(c *call) value { return c.below(c.directory(), textValue("*")) }

func listNames(c *call) value {
	pattern := "*"
	if c.hasOption("recursive") {
		pattern = "**/*"
	}
	var list value
	if c.hasOption("withFileTypes") {
		list = c.below(c.directory(), textValue(pattern))
	} else {
		list = c.namesBelow(pattern)
	}
	if last := c.arg(max(len(c.args)-1, 0)); last.kind == codeKind { // Node's callback, which takes an error first
		c.apply(last.code, []value{nothing, list})
	}
	return list
}

// namesBelow lists the paths that match a pattern, relative to the directory that is given.
func (c *call) namesBelow(pattern string) value {
	dir := c.directory()
	list := c.below(dir, textValue(pattern))
	prefix := path.Clean(dir.first()) + "/"
	list.items[0] = c.each(list.items[0], func(s string) string {
		if rest, ok := strings.CutPrefix(path.Clean(s), prefix); ok {
			return rest
		} else if pattern == "*" {
			return path.Base(s)
		}
		return s
	})
	list.items[0].kind = textKind
	return list
}

// filterNames is fnmatch.filter, where the pattern has no [class].
func filterNames(c *call) value {
	names := c.element(c.arg(0))
	pattern, known := c.arg(1).only()
	if !known || strings.Contains(pattern, "[") || !c.affords(len(names.texts)) {
		return value{}
	}
	names.texts = slices.DeleteFunc(slices.Clone(names.texts), func(name string) bool {
		return !hasHole(name) && !wildcard.Plain.Match(pattern, name)
	})
	return value{kind: listKind, items: []value{names}, listed: true}
}

// findBelow is Ruby's Find.find.
func findBelow(c *call) value {
	list := c.below(c.arg(0), textValue("**/*"))
	c.yield(asText(list.items[0]))
	return list
}

// walk is os.walk anywhere but in the head of a for statement: one step that has all the files below the top.
func walk(c *call) value {
	names := c.namesBelow("**/*")
	names.items[0].walked = true
	return listValue(listValue(c.directory(), value{}, names))
}
