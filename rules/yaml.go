package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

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

// Text that is copied from a web page brings these along.
const (
	noBreakSpace = "\u00a0"
	noBreakCause = "the line has a no-break space (U+00A0) in it"
	noBreakHint  = "type a plain space in its place"
)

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
		// The parser trips only on the line after such a space.
		if number++; number >= e.Line-1 && strings.Contains(line, noBreakSpace) {
			return &FileError{file.Path, number, noBreakCause, noBreakHint}
		}
		if number < e.Line {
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
	if strings.HasPrefix(value, "```") {
		return "the line is a Markdown code fence", "remove it, and the one at the end"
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
