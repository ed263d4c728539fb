package paths

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Tracked reports whether git tracks the file at the resolved path, or any file
// below it. Nothing is tracked by an index that cannot be read.
func (v View) Tracked(path string) bool {
	tracked, _ := v.attached().owner(path).tracks(path)
	return tracked
}

// Untracked reports whether it is certain that git tracks nothing at or below
// the resolved path, and that the call has moved nothing tracked there. Where
// the index is damaged or split, a path is neither Tracked nor Untracked.
func (v View) Untracked(path string) bool {
	v = v.attached()
	if tracked, sure := v.owner(path).tracks(path); tracked || !sure {
		return false
	}
	if !v.HasChanges() {
		return true
	}
	for p := range v.histories(path) {
		if v.movedFromTracked(p) {
			return false
		}
	}
	return !v.movedFromTracked(path)
}

func (v View) movedFromTracked(path string) bool {
	return slices.ContainsFunc(v.replacements(path), func(c *change) bool {
		if c.op != opCopy {
			return false
		}
		s := c.source(path)
		return v.kindAt(s.path)&Missing != 0 && (!v.disk.spend(1) || !s.Untracked(s.path))
	})
}

// tracks reports whether the index has anything at or below path, and whether that is certain.
func (r *repository) tracks(path string) (tracked, sure bool) {
	if r == nil {
		return false, true
	}
	rel := below(path, r.root)
	sure = r.index.each(rel, func(*indexEntry) bool {
		tracked = true
		return false
	})
	return tracked && sure, sure && (tracked || !r.index.inSparseDir(rel))
}

// owner returns the working tree whose index would list path.
func (v View) owner(path string) *repository {
	if v.disk.node(path).kind&Dir == 0 {
		path = parent(path)
	}
	return v.repositoryOf(path)
}

// Modified reports whether the tracked file at the resolved path, or any below
// it, may differ from git's index.
func (v View) Modified(path string) bool {
	v = v.attached()
	r := v.owner(path)
	if r == nil {
		return false
	}
	modified := false
	sure := r.index.each(below(path, r.root), func(e *indexEntry) bool {
		modified = !v.disk.inTime() || v.differs(join(r.root, e.path), e, &r.index)
		return !modified
	})
	return modified || !sure
}

// differs compares a file with its entry as git does: by its status, and if that
// leaves doubt, by its content. A change of mode alone does not count.
func (v View) differs(path string, e *indexEntry, index *gitIndex) bool {
	if e.kind == Dir { // a submodule, or a directory that a sparse checkout leaves out
		return false
	}
	if e.conflicted || v.HasChanges() && (v.rewritten(path) || v.replacements(path) != nil) {
		return true
	}
	st, err := status(path)
	switch {
	case err != nil:
		return !e.skipped
	case kindOfMode(st.Mode) != e.kind || e.size != 0 && e.size != uint32(st.Size):
		return true
	case e.size == uint32(st.Size) && e.mtime == st.Mtim.Nano() && e.ctime == st.Ctim.Nano() && e.mtime < index.written:
		return false
	case e.kind == Link:
		target := readlink(path)
		return !isBlob(e.hash, strings.NewReader(target), int64(len(target)))
	}
	const largestHashed = 64 << 20
	if st.Size > largestHashed || v.disk.refuses(path) {
		return true
	}
	f, err := openRegular(path)
	if err != nil {
		return true
	}
	defer f.close()
	return !isBlob(e.hash, &f, f.Size)
}

// isBlob reports whether id is git's name for the content.
func isBlob(id string, content io.ReaderAt, size int64) bool {
	h := sha1.New()
	if len(id) == sha256.Size {
		h = sha256.New()
	}
	header := strings.NewReader(fmt.Sprintf("blob %d\x00", size))
	_, err := io.Copy(h, io.MultiReader(header, io.NewSectionReader(content, 0, size)))
	return err == nil && string(h.Sum(nil)) == id
}
