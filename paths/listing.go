package paths

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// A dirent is one name in a directory.
type dirent struct {
	name string
	kind Kind
}

func sortByName(entries []dirent) {
	slices.SortFunc(entries, func(a, b dirent) int { return strings.Compare(a.name, b.name) })
}

// A listing is entries of a directory. It is packed, as a
// call keeps many. The zero listing is empty.
type listing struct {
	text   string   // each entry's kind in one byte, then its name
	starts []uint32 // of each entry in text

	sorted   bool // by name
	ordinary bool // it is known to have no link and no notable name
}

// pack returns the listing of entries that are sorted.
func pack(entries []dirent) listing {
	size := len(entries)
	for _, e := range entries {
		size += len(e.name)
	}
	var text strings.Builder
	text.Grow(size)
	starts := make([]uint32, len(entries))
	for i, e := range entries {
		starts[i] = uint32(text.Len())
		text.WriteByte(byte(e.kind))
		text.WriteString(e.name)
	}
	return listing{text: text.String(), starts: starts, sorted: true}
}

func (l listing) size() int { return len(l.starts) }

func (l listing) at(i int) dirent {
	entry := l.text
	if i+1 < len(l.starts) {
		entry = entry[:l.starts[i+1]]
	}
	entry = entry[l.starts[i]:]
	return dirent{entry[1:], Kind(entry[0])}
}

func (l listing) all() iter.Seq[dirent] {
	return func(yield func(dirent) bool) {
		for i := 0; i < l.size() && yield(l.at(i)); {
			i++
		}
	}
}

// kindOf returns the kind of the entry with that name, or 0 if there is none.
func (l listing) kindOf(name string) Kind {
	if !l.sorted {
		for e := range l.all() {
			if e.name == name {
				return e.kind
			}
		}
		return 0
	}
	i, found := sort.Find(l.size(), func(i int) int { return strings.Compare(name, l.at(i).name) })
	if !found {
		return 0
	}
	return l.at(i).kind
}

// without returns the listing less the given names, which are sorted.
func (l listing) without(names []string) listing {
	rest := pack(slices.DeleteFunc(slices.Collect(l.all()), func(e dirent) bool {
		_, found := slices.BinarySearch(names, e.name)
		return found
	}))
	rest.sorted = l.sorted
	return rest
}
