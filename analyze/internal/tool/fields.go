package tool

import (
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/ident"
	"github.com/bulkhead/bulkhead/paths"
)

// A role is what the name of a field says about its value.
type role uint8

const (
	other    role = iota // may be a path
	prose                // is no path, whatever it looks like
	link                 // is a path only as a file: URL
	endpoint             // is a path if it looks like one, and then the tool acts on it
	pathRole             // is a path
)

func roleOf(key []string) role {
	if len(key) == 0 {
		return other
	}
	last := strings.TrimSuffix(key[len(key)-1], "s")
	if last == "name" && len(key) > 1 {
		last = key[len(key)-2] + last
	}
	switch last {
	case "path", "file", "filename", "filepath", "pathname", "dir", "dirname", "directory", "directorie", "folder", "glob":
		return pathRole
	case "source", "src", "from", "target", "destination", "dest", "dst", "to":
		return endpoint
	case "uri", "url", "href":
		return link
	case "content", "text", "body", "title", "subject", "message", "comment", "description", "summary", "prompt", "question",
		"query", "q", "search", "term", "keyword", "pattern", "regex", "code", "string", "str", "label", "tag", "note", "thought",
		"explanation", "instruction", "goal", "header", "topic", "reason", "answer", "observation":
		return prose
	}
	return other
}

// fields notes an access for each path in the input of a tool that is known only by its name.
func (c *call) fields() {
	v := c.name.verb()
	if action, _ := c.field("command", "action", "operation").(string); action != "" {
		// One tool often does several things, as str_replace_editor does.
		if said := parseName(action); len(said.words) <= 2 && said.verb() != unsaid {
			v = said.verb()
		}
	}
	if !c.name.isMessage() {
		c.walk(v, nil, c.input)
		return
	}
	// To name a file is not to touch it, but such a tool may still send one, or save what it says.
	for _, key := range slices.Sorted(maps.Keys(c.input)) {
		switch parts := ident.Words(key); {
		case ident.Names(parts, "attachment upload"), len(parts) > 1 && roleOf(parts) == pathRole && ident.Names(parts, "body prompt"):
			c.walk(reads, []string{"path"}, c.input[key])
		case roleOf(parts) == pathRole && (hasAny(parts, "output") || c.name.says("write", "save", "export") && !c.name.says("todo", "review")):
			c.walk(writes, parts, c.input[key])
		}
	}
}

func (c *call) walk(v verb, key []string, value any) {
	switch value := value.(type) {
	case string:
		c.value(v, key, value)
	case []any:
		for _, element := range value {
			c.walk(v, key, element)
		}
	case map[string]any:
		if ident.Names(key, "finding question comment todo entity entities") { // what is said of a file
			return
		}
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			if roleOf(key) == pathRole && strings.ContainsAny(inner, "./") {
				c.value(v, key, inner) // files by name, with their content
				continue
			}
			c.walk(v, ident.Words(inner), value[inner])
		}
	}
}

// value notes what the tool does to the file that a string names, if it names one.
func (c *call) value(v verb, key []string, text string) {
	r := roleOf(key)
	if strings.HasPrefix(text, "file://") && r != prose {
		r = pathRole
	}
	if hasAny(key, "exclude", "excludes", "ignore") || !c.isPath(v, r, text) {
		return
	}
	// A tool acts neither on the place that it works in, nor on a file that a label happens to name.
	isPlace := hasAny(key, "cwd", "workdir", "working", "repo", "repository", "project", "workspace", "root")
	if isPlace || r == other && !c.name.isAboutFiles() {
		v = min(v, reads)
	}
	destination := hasAny(key, "destination", "dest", "dst", "to", "new", "output") ||
		hasAny(key, "target") && c.field("destination", "new_name", "new_path") == nil
	switch {
	case v == writes, destination && (v == moves || v == copies):
		c.record(effect.Access{Op: effect.Write}, text)
	case v == deletes, v == moves:
		c.remove(text, v == moves)
		c.glob(effect.Delete, text, paths.Tree{})
	case v == copies:
		c.record(effect.Access{Op: effect.Read, Tree: new(paths.Tree)}, text)
	default:
		c.record(effect.Access{Op: effect.Read, Guessed: v == unsaid}, text)
		if v == reads {
			c.glob(effect.Read, text, paths.Tree{})
		}
	}
}

func (c *call) isPath(v verb, r role, text string) bool {
	isRemote := strings.Contains(text, "://") && !strings.HasPrefix(text, "file://") && !strings.Contains(text, "/../")
	switch {
	case text == "", r == prose, r == link, isRemote:
		return false
	case r == pathRole, r == endpoint && (v == moves || v == copies) && !strings.Contains(text, "\n"):
		return true
	}
	return c.looksLikePath(text)
}

// looksLikePath reports whether text names something on the disk, or is written as only a path would be.
func (c *call) looksLikePath(text string) bool {
	const longest = 4096
	if len(text) > longest || strings.Contains(text, "\n") {
		return false
	}
	for _, prefix := range [...]string{"/", "~/", "./", "../"} {
		if strings.HasPrefix(text, prefix) && !strings.Contains(text, " ") {
			return true
		}
	}
	return slices.ContainsFunc(c.targets(text, effect.Read), func(t paths.Target) bool { return t.Kind != paths.Missing })
}
