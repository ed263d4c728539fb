package paths

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// This file holds the system calls. They are made directly, because an os.File
// costs several more for each one that is opened.

// retry repeats a system call that a signal cut short.
func retry[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); err != unix.EINTR { //nolint:errorlint // never wrapped, and errors.Is is slow on first use
			return result, err
		}
	}
}

func status(path string) (unix.Stat_t, error) {
	return retry(func() (st unix.Stat_t, err error) {
		err = unix.Lstat(path, &st)
		return st, err
	})
}

func lstat(path string) Kind {
	st, err := status(path)
	switch {
	case err == unix.EACCES: //nolint:errorlint // as in retry
		return Missing | File | Dir // the command may have rights that the guard lacks
	case err != nil:
		return Missing
	}
	return kindOfMode(st.Mode)
}

func kindOfMode[Mode uint16 | uint32](mode Mode) Kind {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		return File
	case unix.S_IFDIR:
		return Dir
	case unix.S_IFLNK:
		return Link
	}
	return Special
}

func sameFile(a, b string) bool {
	x, errX := status(a)
	y, errY := status(b)
	return errX == nil && errY == nil && x.Dev == y.Dev && x.Ino == y.Ino
}

// stampOf has only the name for a directory that cannot be seen.
func stampOf(dir string) stamp {
	st, _ := status(dir)
	return stamp{dir, uint64(st.Dev), st.Ino, st.Ctim.Nano()} //nolint:unconvert // Dev is narrower on macOS
}

// readlink returns the text of a link, or "" if it is gone.
func readlink(path string) string {
	text, _ := os.Readlink(path)
	return text
}

func isTooLong(err error) bool { return errors.Is(err, unix.ENAMETOOLONG) }

func open(path string, flags int) (int, error) {
	return retry(func() (int, error) {
		return unix.Open(path, flags|unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	})
}

// A regularFile is an open file that cannot block a read.
type regularFile struct {
	fd int
	unix.Stat_t
}

// openRegular opens a path that was seen to be a regular file, and makes sure that it still is.
func openRegular(path string) (f regularFile, err error) {
	if f.fd, err = open(path, unix.O_NOFOLLOW); err != nil {
		return f, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	if unix.Fstat(f.fd, &f.Stat_t) != nil || kindOfMode(f.Mode) != File {
		f.close()
		return f, ErrRefused
	}
	return f, nil
}

// close has no error to report, since nothing was written.
func (f *regularFile) close() { _ = unix.Close(f.fd) }

func (f *regularFile) ReadAt(buf []byte, offset int64) (n int, err error) {
	for n < len(buf) {
		got, err := retry(func() (int, error) { return unix.Pread(f.fd, buf[n:], offset+int64(n)) })
		if err != nil {
			return n, err
		}
		if got == 0 {
			return n, io.EOF
		}
		n += got
	}
	return n, nil
}

// readStart returns up to limit bytes of a regular file.
func readStart(path string, limit int) ([]byte, error) {
	f, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer f.close()
	if f.Size == 0 { // as the files of /proc claim to be
		return io.ReadAll(io.NewSectionReader(&f, 0, int64(limit)))
	}
	buf := make([]byte, min(f.Size, int64(limit)))
	n, err := f.ReadAt(buf, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buf[:n], err
}

// A dirBuffer is the room that listing a directory needs for a while.
type dirBuffer struct {
	records [32 << 10]byte
	names   []byte // one after the other
	entries []rawDirent
	sorted  []dirent
}

type rawDirent struct {
	length uint16 // of its name
	kind   Kind
}

var dirBuffers = sync.Pool{New: func() any { return new(dirBuffer) }}

// readDir lists a directory for as long as spend allows, with no call or
// allocation for each entry. It reports whether it came to the end.
func readDir(dir string, spend func(entries int) bool) (_ listing, whole bool, err error) {
	fd, err := open(dir, unix.O_DIRECTORY)
	if err != nil {
		return listing{}, false, err
	}
	defer func() { _ = unix.Close(fd) }()
	b := dirBuffers.Get().(*dirBuffer)
	defer dirBuffers.Put(b)

	b.names, b.entries = b.names[:0], b.entries[:0]
	for {
		n, err := retry(func() (int, error) { return unix.ReadDirent(fd, b.records[:]) })
		if n <= 0 {
			return b.listing(), err == nil, err
		}
		before := len(b.entries)
		if b.decode(dir, b.records[:n]); !spend(len(b.entries) - before) {
			return b.listing(), false, nil
		}
	}
}

// decode adds the entries in the system's records.
func (b *dirBuffer) decode(dir string, records []byte) {
	const (
		lengthAt = unsafe.Offsetof(unix.Dirent{}.Reclen)
		typeAt   = unsafe.Offsetof(unix.Dirent{}.Type)
		nameAt   = int(unsafe.Offsetof(unix.Dirent{}.Name))
	)
	for len(records) > nameAt {
		length := int(binary.NativeEndian.Uint16(records[lengthAt:]))
		name, typ := records[nameAt:nameAt+bytes.IndexByte(records[nameAt:length], 0)], records[typeAt]
		if records = records[length:]; string(name) == "." || string(name) == ".." {
			continue
		}
		kind := kindOfMode(uint32(typ) << 12) // DTTOIF
		if typ == unix.DT_UNKNOWN {
			kind = lstat(join(dir, string(name)))
		}
		b.names, b.entries = append(b.names, name...), append(b.entries, rawDirent{uint16(len(name)), kind})
	}
}

// listing copies the entries out.
func (b *dirBuffer) listing() listing {
	names := unsafe.String(unsafe.SliceData(b.names), len(b.names)) // pack copies them
	b.sorted = b.sorted[:0]
	for _, e := range b.entries {
		b.sorted, names = append(b.sorted, dirent{names[:e.length], e.kind}), names[e.length:]
	}
	sortByName(b.sorted)
	return pack(b.sorted)
}
