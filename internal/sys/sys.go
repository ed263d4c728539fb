// Package sys makes the system calls that read the disk. It makes them
// directly, because an os.File costs several more for each one that is opened.
package sys

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// ErrNotRegular says that a file was not opened, as reading it could block.
var ErrNotRegular = errors.New("not a regular file")

// retry repeats a system call that a signal cut short.
func retry[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); err != unix.EINTR { //nolint:errorlint // never wrapped, and errors.Is is slow on first use
			return result, err
		}
	}
}

// Lstat returns the status of what is at path, which may be a link.
func Lstat(path string) (unix.Stat_t, error) {
	return retry(func() (st unix.Stat_t, err error) {
		err = unix.Lstat(path, &st)
		return st, err
	})
}

// Type returns the bits of a mode that tell files, directories and links apart.
func Type[Mode uint16 | uint32](mode Mode) uint32 { return uint32(mode) & unix.S_IFMT }

// Readlink returns the text of a link, or "" if it is gone.
func Readlink(path string) string {
	text, _ := os.Readlink(path)
	return text
}

func open(path string, flags int) (int, error) {
	return retry(func() (int, error) {
		return unix.Open(path, flags|unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	})
}

// A File is an open regular file.
type File struct {
	fd int
	unix.Stat_t
}

// Open opens a path that was seen to be a regular file, and makes sure that it still is.
func Open(path string) (f File, err error) {
	if f.fd, err = open(path, unix.O_NOFOLLOW); err != nil {
		return f, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	if unix.Fstat(f.fd, &f.Stat_t) != nil || Type(f.Mode) != unix.S_IFREG {
		f.Close()
		return f, ErrNotRegular
	}
	return f, nil
}

// Close has no error to report, since nothing was written.
func (f *File) Close() { _ = unix.Close(f.fd) }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(buf []byte, offset int64) (n int, err error) {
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

// ReadStart returns up to limit bytes of a regular file.
func ReadStart(path string, limit int) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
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

// A Neighbours looks up many paths of which most lie beside the one before. It
// holds their directory open, which spares the system the way there.
type Neighbours struct {
	dir string
	fd  int
	err error
}

// Lstat is like the function, for the entry of a directory.
func (n *Neighbours) Lstat(dir, name string) (unix.Stat_t, error) {
	if dir != n.dir {
		n.Close()
		n.dir = dir
		n.fd, n.err = open(dir, unix.O_DIRECTORY)
	}
	if n.err != nil {
		return Lstat(dir + "/" + name)
	}
	return retry(func() (st unix.Stat_t, err error) {
		err = unix.Fstatat(n.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
		return st, err
	})
}

// Close lets go of the directory.
func (n *Neighbours) Close() {
	if n.dir != "" && n.err == nil {
		_ = unix.Close(n.fd)
	}
	n.dir = ""
}
