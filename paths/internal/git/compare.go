package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/sys"
)

// A State says how a file of the working tree stands to its entry in the index.
type State uint8

// The states of a tracked file.
const (
	uncompared State = iota
	doubtful         // its status cannot tell, as after touch
	Unchanged
	Changed // or it cannot be compared
	Deleted
)

// Once a caller has compared this many files, it is taken to go through the
// index, and the status of the next ones is fetched on every core.
const (
	comparisonsBeforeBatch = 64
	batchSize              = 8192
	filesPerTask           = 128
)

// The work that comparing counts as.
const (
	openSteps          = 16
	hashedBytesPerStep = 512
	maxText            = 1 << 20
	maxHashed          = 64 << 20
)

// Compare compares a file with its entry as git does: by its status, and if that
// leaves doubt, by its content. A change of mode alone does not count.
func (x *Index) Compare(e *Entry) State {
	x.compareStatus(e)
	if e.state == doubtful {
		e.state = Changed
		if x.sameContent(e) {
			e.state = Unchanged
		}
	}
	return e.state
}

// LooksUnchanged reports whether the file's status alone shows that it is unchanged.
func (x *Index) LooksUnchanged(e *Entry) bool {
	x.compareStatus(e)
	return e.state == Unchanged
}

// compareStatus compares the status of a file, unless that has been done.
func (x *Index) compareStatus(e *Entry) {
	if e.state != uncompared {
		return
	}
	x.comparisons++
	if x.comparisons > comparisonsBeforeBatch && x.hasLoaded(e.Path) {
		x.compareBatch(e.Path)
	}
	if e.state == uncompared {
		st, err := sys.Lstat(pathname.Join(x.root, e.Path))
		e.state = x.stateByStatus(e, &st, err)
	}
}

// compareBatch compares the status of the loaded entries from path on.
func (x *Index) compareBatch(path string) {
	batch := x.entries[x.search(path):]
	tasks := slices.Collect(slices.Chunk(batch[:min(len(batch), batchSize)], filesPerTask))
	sys.InParallel(len(tasks), func(task int) {
		var files sys.Neighbours
		defer files.Close()
		relDir, dir := "", x.root
		for i := range tasks[task] {
			e := &tasks[task][i]
			if e.state != uncompared {
				continue
			}
			parent, name := pathname.Split(e.Path)
			if parent != relDir {
				relDir, dir = parent, pathname.Join(x.root, parent)
			}
			st, err := files.Lstat(dir, name)
			e.state = x.stateByStatus(e, &st, err)
		}
	})
}

func (x *Index) stateByStatus(e *Entry, st *unix.Stat_t, err error) State {
	switch {
	case e.Type == unix.S_IFDIR, err != nil && e.skipped: // a submodule, or what a sparse checkout leaves out
		return Unchanged
	case errors.Is(err, unix.ENOENT):
		return Deleted
	case err != nil || e.Conflicted || sys.Type(st.Mode) != e.Type || e.size != 0 && e.size != uint32(st.Size):
		return Changed
	// A file written in the same instant as the index may have changed again unseen.
	case e.size == uint32(st.Size) && e.mtime == st.Mtim.Nano() && e.ctime == st.Ctim.Nano() && e.mtime < x.written:
		return Unchanged
	}
	return doubtful
}

func (x *Index) sameContent(e *Entry) bool {
	path := pathname.Join(x.root, e.Path)
	if e.Type == unix.S_IFLNK {
		return isBlob(e.hash, []byte(sys.Readlink(path)))
	}
	if x.host.proofs.Err() != nil || x.host.Refuses(path) {
		return false
	}
	f, err := sys.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	if f.Size > maxHashed || !x.host.mayProve(openSteps+int(f.Size)/hashedBytesPerStep) {
		return false
	}
	if f.Size <= maxText {
		// Git may have given the lines a carriage return as it wrote the file: its size is the one that git noted.
		text := make([]byte, f.Size)
		_, err := f.ReadAt(text, 0)
		return err == nil && (isBlob(e.hash, text) || int64(e.size) == f.Size && isBlob(e.hash, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	}
	h := blobHash(e.hash, f.Size)
	_, err = io.Copy(h, io.NewSectionReader(&f, 0, f.Size))
	return err == nil && string(h.Sum(nil)) == e.hash
}

// isBlob reports whether id is git's name for the content.
func isBlob(id string, content []byte) bool {
	h := blobHash(id, int64(len(content)))
	h.Write(content)
	return string(h.Sum(nil)) == id
}

// blobHash returns a hash of the kind that made id, ready for content of that size.
func blobHash(id string, size int64) hash.Hash {
	h := sha1.New()
	if len(id) == sha256.Size {
		h = sha256.New()
	}
	h.Write([]byte("blob " + strconv.FormatInt(size, 10) + "\x00"))
	return h
}
