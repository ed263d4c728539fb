// Package manifest reads JSON, YAML and TOML into one kind of tree, in which
// each value knows the text that defines it.
package manifest

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

// A Node is a scalar, a list or a table. The methods of a nil Node find nothing.
type Node struct {
	Key      string // its name in the table that holds it
	Kind     Kind
	Text     string // of a scalar
	Children []*Node
	Span     effect.Span // of a scalar, with its key

	index map[string]*Node // of a table's members, once one is asked for
}

// Kind is the shape of a [Node].
type Kind uint8

// The kinds of node.
const (
	Scalar Kind = iota
	List
	Table
)

// maxBrackets bounds the depth of a document, on which the parsers recurse.
const maxBrackets = 20_000

func mayBeTooDeep(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets
}

// blankBOM returns text with spaces in place of a byte order mark, so that offsets hold.
func blankBOM(text string) []byte {
	data := []byte(text)
	if strings.HasPrefix(text, textfile.BOM) {
		copy(data, "   ")
	}
	return data
}

// Get returns the node that the keys lead to, or nil. Of two with one key, the last counts.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n.Fields() == nil {
			return nil
		}
		if n.index == nil {
			n.index = make(map[string]*Node, len(n.Children))
			for _, child := range n.Children {
				n.index[child.Key] = child
			}
		}
		n = n.index[key]
	}
	return n
}

// Fields returns the members of a table.
func (n *Node) Fields() []*Node {
	if n == nil || n.Kind != Table {
		return nil
	}
	return n.Children
}

// Items returns the members of a list. Any other node is a list of itself.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Children
	}
	return []*Node{n}
}

// String returns the text of a scalar, or "".
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the text of each of the [Node.Items].
func (n *Node) Strings() (texts []string) {
	for _, item := range n.Items() {
		texts = append(texts, item.Text)
	}
	return texts
}
