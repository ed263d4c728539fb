package undo

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/bulkhead/bulkhead/internal/sys"
)

// A Kind is what is at a path.
type Kind string

// The kinds of file. Missing also stands for a device, socket or pipe, which hold nothing to keep.
const (
	Missing   Kind = ""
	Regular   Kind = "file"
	Link      Kind = "link"
	Directory Kind = "dir"
)

// A File is the state of one path at some time.
type File struct {
	Path   string `json:"path"` // absolute, with the links above it resolved
	Kind   Kind   `json:"kind,omitempty"`
	Mode   uint32 `json:"mode,omitempty"` // as chmod takes it
	UID    uint32 `json:"uid,omitempty"`
	GID    uint32 `json:"gid,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Sum    string `json:"sha256,omitempty"`
	Target string `json:"target,omitempty"` // of a link
	Inode  uint64 `json:"inode,omitempty"`  // only of a file that has other names too
	Secret bool   `json:"secret,omitempty"` // its content must not be shown
}

// same reports whether putting f back in place of other would change nothing.
// A directory is put back only if it is gone.
func (f *File) same(other *File) bool {
	return f.Kind == other.Kind && (f.Kind == Directory || f.Mode == other.Mode && f.Sum == other.Sum && f.Target == other.Target)
}

// giveBack hands path to the owner of f. That matters where an agent runs as root
// in a container, and nobody else is allowed to, or needs to.
func (f *File) giveBack(path string) { _ = os.Lchown(path, int(f.UID), int(f.GID)) }

// describe returns all that is known of a path without reading its content.
func describe(path string) (File, error) {
	f := File{Path: path}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	st := info.Sys().(*syscall.Stat_t)
	mode := uint32(st.Mode) & 0o7777 //nolint:unconvert // Mode is narrower on macOS
	f.UID, f.GID = st.Uid, st.Gid
	switch info.Mode().Type() {
	case 0:
		f.Kind, f.Mode, f.Size = Regular, mode, info.Size()
		if st.Nlink > 1 {
			f.Inode = st.Ino
		}
	case fs.ModeDir:
		f.Kind, f.Mode = Directory, mode
	case fs.ModeSymlink:
		f.Kind = Link
		f.Target, err = os.Readlink(path)
	}
	return f, err
}

// openContent opens a path that was seen to be a regular file. It neither
// follows a link nor waits on a pipe that has taken its place.
func openContent(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
}

// read sets the sum and size of f from the content at path, which it also writes
// to w. It leaves out what has been added past f.Size, so a growing log has an end.
func (f *File) read(path string, w io.Writer) error {
	content, err := openContent(path)
	if err != nil {
		return err
	}
	defer content.Close()
	sum := sha256.New()
	f.Size, err = io.Copy(io.MultiWriter(sum, w), io.LimitReader(content, f.Size))
	f.Sum = hex.EncodeToString(sum.Sum(nil))
	return err
}

// load is [File.read] for a small file, whose content it returns.
func (f *File) load() ([]byte, error) {
	content, err := sys.ReadStart(f.Path, int(f.Size))
	sum := sha256.Sum256(content)
	f.Size, f.Sum = int64(len(content)), hex.EncodeToString(sum[:])
	return content, err
}

// cause strips the path from a system error. It is either known, or a temporary file's.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}
