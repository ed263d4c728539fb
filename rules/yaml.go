package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// parseYAML returns the top node of the file's one document; a null if it has none.
func parseYAML(file *File) (*yaml.Node, error) {
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	for decoder := yaml.NewDecoder(bytes.NewReader(file.Content)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(file, err)
		case isNull(document.Content[0]):
		case !isNull(root):
			return nil, &FileError{file.Path, document.Line, "a second YAML document starts here", "remove the --- line and merge the lists"}
		default:
			root = document.Content[0]
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// syntaxError words the parser's complaint. The parser's line is often too low
// or missing, so it looks from there on for one of the usual slips.
func syntaxError(file *File, err error) *FileError {
	e := &FileError{Path: file.Path}
	complaint := strings.TrimPrefix(err.Error(), "yaml: ")
	if where, rest, ok := strings.Cut(complaint, ": "); ok && strings.HasPrefix(where, "line ") {
		e.Line, _ = strconv.Atoi(where[len("line "):])
		complaint = rest
	}
	e.Cause = "it is not valid YAML: " + complaint
	if strings.Contains(complaint, "UTF-") || strings.Contains(complaint, "control characters") {
		e.Hint = "save it as UTF-8 text"
		return e
	}
	number := 0
	for line := range strings.Lines(string(file.Content)) {
		if number++; number < e.Line {
			continue
		}
		if cause, hint := slip(line); cause != "" {
			return &FileError{file.Path, number, cause, hint}
		}
	}
	return e
}

// slip names the mistake in a line that does not parse by itself, if it is a usual one.
func slip(line string) (cause, hint string) {
	line = strings.TrimRight(line, "\r\n")
	value := strings.TrimLeft(line, " \t-")
	if value == "" || value[0] == '#' {
		return "", ""
	}
	if strings.Contains(line[:len(line)-len(value)], "\t") {
		return "the line is indented with a tab", "use spaces"
	}
	if yaml.Unmarshal([]byte(line), new(yaml.Node)) == nil {
		return "", ""
	}
	if key, rest, ok := strings.Cut(value, ": "); ok && !strings.ContainsFunc(key, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
		value = strings.TrimSpace(rest)
	}
	if value == "" {
		return "", ""
	}
	bare, _, _ := strings.Cut(value, " #")
	bare = strings.TrimSpace(bare)
	switch end := strings.LastIndexByte(value, '"'); {
	case value[0] == '"' && end > 0 && strings.Contains(value, `\`):
		return "in double quotes, YAML takes each \\ for an escape of its own", "use single quotes: " + quote(value[1:end])
	case value[0] == '[' && strings.Contains(value, ","), value == "[", strings.HasPrefix(value, "[*"):
		if strings.HasSuffix(bare, "]") {
			return "an entry of the list starts with a character that means something to YAML", "put each entry in single quotes, as in ['*.pem']"
		}
	case strings.IndexByte("*[{@%`!&|>,", value[0]) >= 0:
		return fmt.Sprintf("%s starts with %c, which means something to YAML", bare, value[0]), "put it in quotes: " + quote(bare)
	case value[0] != '"' && value[0] != '\'' && strings.Contains(bare, ": "):
		return "the text has a colon and a space in it, which start a value in YAML", "put it in quotes: " + quote(bare)
	}
	return "", ""
}

// quote returns s as YAML writes it in single quotes; or escaped, if it could not be shown.
func quote(s string) string {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return strconv.Quote(s)
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

func suggestKey(key string, known []string) string {
	if len(known) <= 3 {
		return "the keys here are " + strings.Join(known, ", ")
	}
	return "did you mean " + nearest(key, known) + "?"
}

// nearest returns the known word that is most like the given one.
func nearest(word string, known []string) string {
	const longest = 200
	lower := func(s string) string { return strings.ToLower(s[:min(len(s), longest)]) }
	joined := strings.NewReplacer("_", "", "-", "")
	plain := func(s string) string { return joined.Replace(lower(s)) }
	best, least := "", 0
	for _, k := range known {
		// The second distance parts those that differ in style alone.
		distance := longest*levenshtein.ComputeDistance(plain(word), plain(k)) +
			levenshtein.ComputeDistance(lower(word), lower(k))
		if best == "" || distance < least {
			best, least = k, distance
		}
	}
	return best
}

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

func (r *yamlReader) boolean(n *yaml.Node) (value bool) {
	if isNull(n) || n.Decode(&value) != nil {
		r.fail(n, quote(n.Value)+" is neither true nor false", "write true or false, with no quotes")
	}
	return value
}
