package paths

import (
	"slices"
	"sort"
	"strings"
)

// A gitIndex answers questions about a repository's index. The first few are
// looked up in the file, which is much quicker than reading all of it; a caller
// that keeps asking gets it loaded.
type gitIndex struct {
	disk *Disk
	path string

	asked   int
	loaded  bool
	entries []indexEntry // once loaded, sorted by path
	broken  bool

	written int64 // when, in nanoseconds
	sparse  bool
}

// An indexEntry is one tracked file.
type indexEntry struct {
	path         string
	hash         string
	mtime, ctime int64
	size         uint32
	kind         Kind
	conflicted   bool
	skipped      bool // a sparse checkout leaves it out
}

// lookupsBeforeLoad is about where loading a large index starts to pay.
const lookupsBeforeLoad = 32

// each passes visit the entry at rel and those below it, until it returns false.
// It reports whether the index could be read.
func (x *gitIndex) each(rel string, visit func(*indexEntry) bool) bool {
	if x.asked++; x.asked > lookupsBeforeLoad {
		x.load()
	}
	more := true
	scanWith := func(scan func(from string, visit func(*indexEntry) bool)) {
		if rel == "" {
			scan("", visit)
			return
		}
		// Such names as rel.txt sort between rel and what is below it.
		scan(rel, func(e *indexEntry) bool {
			more = e.path != rel || visit(e)
			return false
		})
		if more {
			scan(rel+"/", func(e *indexEntry) bool { return Within(e.path, rel) && visit(e) })
		}
	}
	if x.loaded {
		scanWith(x.scanLoaded)
	} else {
		x.read(func(f *indexFile) { scanWith(f.scan) })
	}
	return !x.broken
}

func (x *gitIndex) scanLoaded(from string, visit func(*indexEntry) bool) {
	for i := x.search(from); i < len(x.entries) && visit(&x.entries[i]); {
		i++
	}
}

// search returns the place of the first loaded entry that does not sort before path.
func (x *gitIndex) search(path string) int {
	return sort.Search(len(x.entries), func(i int) bool { return x.entries[i].path >= path })
}

// read hands use the open file, unless there is none, as in a new repository.
func (x *gitIndex) read(use func(*indexFile)) {
	kind := x.disk.node(x.path).kind
	if kind == Missing || x.broken {
		return
	}
	x.broken = true
	if kind != File {
		return
	}
	file, err := openRegular(x.path)
	if err != nil {
		return
	}
	defer file.close()
	if f, ok := openIndex(&file, file.Size); ok {
		x.written, x.sparse = file.Mtim.Nano(), f.sparse
		use(f)
		x.broken = f.damaged
	}
}

// load reads all entries, and reports whether it could.
func (x *gitIndex) load() bool {
	if !x.loaded {
		x.loaded = true
		x.read(func(f *indexFile) {
			x.entries = make([]indexEntry, 0, min(f.count, MaxEntries))
			f.scan("", func(e *indexEntry) bool {
				x.entries = append(x.entries, *e)
				return len(x.entries) <= MaxEntries
			})
			f.damaged = f.damaged || len(x.entries) != f.count
		})
	}
	return !x.broken
}

// inSparseDir reports whether the index stands for a directory above rel with one entry.
func (x *gitIndex) inSparseDir(rel string) bool {
	if !x.sparse || !x.load() {
		return false
	}
	i := x.search(rel) - 1
	return i >= 0 && strings.HasSuffix(x.entries[i].path, "/") && strings.HasPrefix(rel, x.entries[i].path)
}

// kindAt returns what the index has at rel.
func (x *gitIndex) kindAt(rel string) Kind {
	kind := Missing
	x.each(rel, func(e *indexEntry) bool {
		if kind = Dir; e.path == rel {
			kind = e.kind
		}
		return false
	})
	return kind
}

// list returns what the loaded index has in the directory rel.
func (x *gitIndex) list(rel string) listing {
	entries := make([]dirent, 0, 64)
	if rel != "" {
		rel += "/"
	}
	for i := x.search(rel); i < len(x.entries) && strings.HasPrefix(x.entries[i].path, rel); {
		e := dirent{x.entries[i].path[len(rel):], x.entries[i].kind}
		i++
		if dir, _, ok := strings.Cut(e.name, "/"); ok {
			const afterSlash = "0"
			e, i = dirent{dir, Dir}, max(i, x.search(rel+dir+afterSlash))
		}
		if e.name != "" {
			entries = append(entries, e)
		}
	}
	sortByName(entries)
	return pack(slices.CompactFunc(entries, func(a, b dirent) bool { return a.name == b.name }))
}
