package rules

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A yamlReader takes values out of nodes, and refuses what YAML would silently
// drop or mangle. It keeps the first fault, after which its iterators are empty.
type yamlReader struct {
	from *File
	err  *FileError
	size int // of all that was read, counting each use of an alias

	bareTags map[int]bool // the lines whose entry starts with "! "
}

func (r *yamlReader) fail(n *yaml.Node, cause, hint string) { r.failAt(n.Line, cause, hint) }

func (r *yamlReader) failAt(line int, cause, hint string) {
	if r.err == nil {
		r.err = &FileError{r.from.Path, line, cause, hint}
	}
}

// resolve follows an alias, and stops a file that multiplies itself through them.
func (r *yamlReader) resolve(n *yaml.Node) *yaml.Node {
	at := n
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if r.size += 1 + len(n.Value); r.size > 2*maxFileSize {
		r.fail(at, "its aliases expand to more than 2 MiB", "write the entries out")
	}
	return n
}

// fields yields the keys and values of a mapping. A null is an empty one.
func (r *yamlReader) fields(n *yaml.Node, known []string, shape string) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		if n.Kind != yaml.MappingNode && !isNull(n) {
			r.fail(n, "keys and values are expected here", shape)
		}
		for i := 0; i+1 < len(n.Content) && r.err == nil; i += 2 {
			key := n.Content[i]
			if !slices.Contains(known, key.Value) {
				r.fail(key, "unknown key "+quote(key.Value), suggestKey(key.Value, known))
			}
			for earlier := 0; earlier < i; earlier += 2 {
				if first := n.Content[earlier]; first.Value == key.Value {
					r.fail(key, fmt.Sprintf("the key %s is already on line %d", key.Value, first.Line), "merge the two, or start a new entry with -")
				}
			}
			if value := r.resolve(n.Content[i+1]); r.err != nil || !yield(key.Value, value) {
				return
			}
		}
	}
}

// items yields the entries of the list under key. A null is an empty one.
func (r *yamlReader) items(key string, n *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		if n.Kind != yaml.SequenceNode && !isNull(n) {
			r.fail(n, key+" takes a list", "start each entry on its own line, with a dash and a space")
		}
		for _, item := range n.Content {
			if item = r.resolve(item); r.err != nil || !yield(item) {
				return
			}
		}
	}
}

// texts returns the strings of a list, or a lone string as a list of one.
func (r *yamlReader) texts(key string, n *yaml.Node) (texts []string) {
	if n.Kind == yaml.ScalarNode {
		return []string{r.text(n)}
	}
	for item := range r.items(key, n) {
		texts = append(texts, r.text(item))
	}
	return texts
}

// prose returns a message, which may be left empty.
func (r *yamlReader) prose(n *yaml.Node) string {
	if n.Kind == yaml.ScalarNode && n.Style&yaml.TaggedStyle == 0 {
		return strings.TrimSpace(n.Value)
	}
	return r.text(n)
}

// text returns a string that must be exactly what its author wrote.
func (r *yamlReader) text(n *yaml.Node) string {
	switch {
	case n.Kind != yaml.ScalarNode:
		r.fail(n, "YAML reads this as a list or as keys, and text is expected", "put it in single quotes")
	case n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str", n.Style == 0 && r.hasBareTag(n):
		written := strings.TrimSpace(strings.TrimPrefix(n.Tag, "!!str") + " " + n.Value)
		if n.Style == 0 {
			written = "!" + written
		}
		r.fail(n, "YAML takes an unquoted ! for a tag, and drops it", "put it in quotes: "+quote(written))
	case isNull(n) && n.Value == "~":
		r.fail(n, "YAML reads a bare ~ as nothing", "write '~/' for the home directory")
	case isNull(n) && n.Value != "":
		r.fail(n, "YAML reads a bare "+n.Value+" as nothing", "put it in quotes: "+quote(n.Value))
	case strings.TrimSpace(n.Value) == "":
		r.fail(n, "the entry is empty", "remove it, or put it in quotes if it starts with # or &")
	case strings.Contains(n.Value, noBreakSpace):
		r.fail(n, noBreakCause, noBreakHint)
	case strings.HasPrefix(n.Value, "“") || strings.HasPrefix(n.Value, "‘"):
		r.fail(n, "the curly quotes would be a part of the text", "use straight ones: "+quote(strings.Trim(n.Value, "“”‘’")))
	case n.Style == yaml.DoubleQuotedStyle && strings.ContainsAny(n.Value, "\a\b\f\v\x00\x1b"):
		meant := strings.NewReplacer("\a", `\a`, "\b", `\b`, "\f", `\f`, "\v", `\v`, "\x00", `\0`, "\x1b", `\e`).Replace(n.Value)
		r.fail(n, `in double quotes, YAML turns \b and the like into control characters`, "use single quotes: "+quote(meant))
	case n.Style == 0 && strings.Contains(n.Value, " - ") && !bytes.Contains(r.from.Content, []byte(n.Value)):
		r.fail(n, "YAML joins this entry and the next into "+quote(n.Value), "indent all entries of a list alike")
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return strings.TrimRight(n.Value, "\n")
	}
	return n.Value
}

// hasBareTag reports whether the scalar was written "! text", of which its node keeps no trace.
func (r *yamlReader) hasBareTag(n *yaml.Node) bool {
	if r.bareTags == nil {
		r.bareTags = make(map[int]bool)
		number := 0
		for line := range bytes.Lines(r.from.Content) {
			if number++; bytes.HasPrefix(bytes.TrimLeft(line, " -"), []byte("! ")) {
				r.bareTags[number] = true
			}
		}
	}
	return r.bareTags[n.Line]
}

// boolean takes YAML's words for true and false, in any case and in quotes too.
func (r *yamlReader) boolean(n *yaml.Node) bool {
	switch strings.ToLower(strings.TrimSpace(n.Value)) {
	case "true", "yes", "y", "on":
		return true
	case "false", "no", "n", "off":
	case "":
		r.fail(n, "true or false is missing here", "write one, or remove the line")
	default:
		r.fail(n, quote(n.Value)+" is neither true nor false", "write true or false")
	}
	return false
}
