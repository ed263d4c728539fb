// Package names finds values by name, in an index that costs next to nothing to
// build. A hook looks up a few names and exits, and filling a map with every
// program's would take longer than its whole analysis.
package names

import (
	"bytes"
	"iter"
)

// An Index keeps one byte of each name, and so only narrows a search: the caller
// tests what it yields. It suits up to some thousands of names. The zero Index is empty.
type Index[T any] struct {
	tags   []byte
	values []T
}

// New returns an index with room for that many names.
func New[T any](room int) Index[T] { return Index[T]{make([]byte, 0, room), make([]T, 0, room)} }

// Add files the value under each name in the list, which the separator parts.
func (x *Index[T]) Add(list string, separator byte, value T) {
	start := 0
	for end := range len(list) + 1 {
		if end == len(list) || list[end] == separator {
			x.tags, x.values = append(x.tags, tag(list[start:end])), append(x.values, value)
			start = end + 1
		}
	}
}

// Candidates yields each value that has the name, among a few that do not, in
// the order in which they were added. A value may come more than once.
func (x *Index[T]) Candidates(name string) iter.Seq[T] {
	return func(yield func(T) bool) {
		want := tag(name)
		for i := 0; ; i++ {
			skipped := bytes.IndexByte(x.tags[i:], want)
			if i += skipped; skipped < 0 || !yield(x.values[i]) {
				return
			}
		}
	}
}

func tag(name string) (sum byte) {
	for i := range len(name) {
		sum = sum*31 + name[i]
	}
	return sum
}
