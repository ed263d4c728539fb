package git

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/sys"
)

// An Index answers questions about a repository's index. The first few are
// looked up in the file, which is much quicker than reading all of it; a caller
// that keeps asking gets it loaded. Its paths are relative to the working tree.
type Index struct {
	host      *Host
	root, dir string

	lookups int
	loaded  bool
	scope   string  // what is loaded: this path and all below it
	entries []Entry // sorted by path
	found   int     // where the last search of them ended
	broken  bool

	written int64 // when, in nanoseconds
	sparse  bool
	tree    string // the id of the tree that it stands for, if it says

	foldsCase   func() bool
	comparisons int
}

// An Entry is one tracked file.
type Entry struct {
	Path       string
	Type       uint32 // as sys.Type returns it; a submodule is a directory
	Conflicted bool

	skipped      bool // a sparse checkout leaves it out
	state        State
	hash         string
	mtime, ctime int64
	size         uint32
}

// lookupsBeforeLoad is about where loading a large index starts to pay.
const lookupsBeforeLoad = 32

// afterSlash follows a directory's name in the first path that sorts after all below it.
const afterSlash = "0"

// maxEntries bounds the memory of a loaded index.
const maxEntries = 4_000_000

// Each passes visit the entry at rel and those below it, until it returns false.
// An entry is valid only during that call. Each reports whether the index could be read.
func (x *Index) Each(rel string, visit func(*Entry) bool) bool {
	found := false
	x.each(rel, func(e *Entry) bool {
		found = true
		return visit(e)
	})
	if !found {
		if spelled := x.Spelling(rel); spelled != rel {
			x.each(spelled, visit)
		}
	}
	return !x.broken
}

// A scanner passes visit the entries from the first that does not sort before from.
type scanner func(from string, visit func(*Entry) bool)

func (x *Index) each(rel string, visit func(*Entry) bool) {
	if !x.hasLoaded(rel) {
		x.lookups++
		if x.lookups > lookupsBeforeLoad {
			x.Load("")
		} else {
			x.read(func(f *indexFile) { scanBelow(f.scan, rel, visit) })
		}
	}
	if x.hasLoaded(rel) {
		scanBelow(x.scanLoaded, rel, visit)
	}
}

func scanBelow(scan scanner, rel string, visit func(*Entry) bool) {
	if rel == "" {
		scan("", visit)
		return
	}
	// Such names as rel.txt sort between rel and what is below it.
	more := true
	scan(rel, func(e *Entry) bool {
		more = e.Path != rel || visit(e)
		return false
	})
	if more {
		scan(rel+"/", func(e *Entry) bool { return pathname.Within(e.Path, rel) && visit(e) })
	}
}

func (x *Index) scanLoaded(from string, visit func(*Entry) bool) {
	for i := x.search(from); i < len(x.entries) && visit(&x.entries[i]); {
		i++
	}
}

// search returns the place of the first loaded entry that does not sort before path.
func (x *Index) search(path string) int {
	reaches := func(i int) bool { return i >= len(x.entries) || i >= 0 && x.entries[i].Path >= path }
	switch last := x.found; { // a walk asks for one path after the other
	case reaches(last) && !reaches(last-1):
	case reaches(last+1) && !reaches(last):
		x.found++
	default:
		x.found = sort.Search(len(x.entries), reaches)
	}
	return x.found
}

func (x *Index) hasLoaded(rel string) bool {
	return x.loaded && (x.scope == "" || pathname.Within(rel, x.scope))
}

// read hands use the open file. It does not if there is none, as in a new
// repository, or if the index is split, for then it loads all of it.
func (x *Index) read(use func(*indexFile)) {
	if x.broken {
		return
	}
	err := withIndexFile(x.dir+"/index", func(f *indexFile, written int64) {
		x.written, x.sparse, x.tree = written, f.sparse, f.tree
		if f.link == nil {
			use(f)
			return
		}
		x.loaded, x.scope = true, ""
		x.entries = f.joinShared(x.dir)
	})
	x.broken = err != nil && !errors.Is(err, fs.ErrNotExist)
}

var errDamaged = errors.New("damaged index")

func withIndexFile(path string, use func(f *indexFile, written int64)) error {
	file, err := sys.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	f, ok := openIndex(&file, file.Size)
	if ok {
		use(f, file.Mtim.Nano())
	}
	if !ok || f.damaged {
		return errDamaged
	}
	return nil
}

// Load reads the entries at and below rel into memory, and reports whether it could.
func (x *Index) Load(rel string) bool {
	if x.hasLoaded(rel) {
		return !x.broken
	}
	if x.loaded { // a second part is a sign of more to come
		rel = ""
	}
	x.loaded, x.scope, x.entries = true, rel, nil
	x.read(func(f *indexFile) { x.entries = f.load(rel) })
	return !x.broken
}

func (x *Index) isEmpty() bool {
	empty := true
	return x.Each("", func(*Entry) bool {
		empty = false
		return false
	}) && empty
}

// cachedTree returns the id of the tree that a commit of the index would have, or "".
func (x *Index) cachedTree() string {
	if x.written == 0 {
		x.read(func(*indexFile) {})
	}
	return x.tree
}

// InSparseDir reports whether the index stands for a directory above rel with one entry.
func (x *Index) InSparseDir(rel string) bool {
	if !x.sparse || !x.Load("") {
		return false
	}
	i := x.search(rel) - 1
	return i >= 0 && strings.HasSuffix(x.entries[i].Path, "/") && strings.HasPrefix(rel, x.entries[i].Path)
}

// List yields the name and the type of what the index has in a loaded directory.
// The names are not in order, and a file in conflict comes more than once.
func (x *Index) List(rel string) iter.Seq2[string, uint32] {
	rel = x.Spelling(rel)
	if rel != "" {
		rel += "/"
	}
	return func(yield func(string, uint32) bool) {
		for i := x.search(rel); i < len(x.entries) && strings.HasPrefix(x.entries[i].Path, rel); {
			name, typ := x.entries[i].Path[len(rel):], x.entries[i].Type
			i++
			if dir, _, ok := strings.Cut(name, "/"); ok {
				name, typ, i = dir, unix.S_IFDIR, max(i, x.search(rel+dir+afterSlash))
			}
			if name != "" && !yield(name, typ) {
				return
			}
		}
	}
}

// Spelling returns rel in the letter case that the index has it in, where the disk ignores case.
func (x *Index) Spelling(rel string) string {
	if x.foldsCase == nil {
		x.foldsCase = sync.OnceValue(func() bool { return pathname.FoldsCase(x.root + "/.git") })
	}
	if rel == "" || !x.foldsCase() || !x.Load("") {
		return rel
	}
	return cmp.Or(x.respell("", rel), rel)
}

// respell returns a tracked path that is start and then rest in any case, or "".
// It tries each case of one letter at a time, as long as some entry begins so.
func (x *Index) respell(start, rest string) string {
	next := func(prefix string) string {
		if i := x.search(prefix); i < len(x.entries) && strings.HasPrefix(x.entries[i].Path, prefix) {
			return x.entries[i].Path
		}
		return ""
	}
	if rest == "" && (next(start) == start || next(start+"/") != "") {
		return start
	}
	if rest == "" || next(start) == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(rest)
	found := x.respell(start+rest[:size], rest[size:])
	for r := unicode.SimpleFold(first); found == "" && r != first; r = unicode.SimpleFold(r) {
		found = x.respell(start+string(r), rest[size:])
	}
	return found
}
