package sys

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A DirVisitor receives an entry of a directory, and reports whether to go on.
// The name is valid only during the call. The type is as [Type] returns it, or
// 0 if it cannot be found out.
type DirVisitor func(name []byte, typ uint32) bool

// ReadDir passes visit each entry of dir, in the system's order.
func ReadDir(dir string, visit DirVisitor) error {
	fd, err := open(dir, unix.O_DIRECTORY)
	if err != nil {
		return err
	}
	if runtime.GOOS == "linux" {
		return readRecords(fd, dir, visit)
	}
	// macOS has no such call: x/sys imitates it by reading from the start each time.
	return readPortably(os.NewFile(uintptr(fd), dir), visit)
}

type records [32 << 10]byte

var recordBuffers = sync.Pool{New: func() any { return new(records) }}

// readRecords decodes the kernel's records, with no allocation for an entry. It closes fd.
func readRecords(fd int, dir string, visit DirVisitor) error {
	const (
		lengthAt = unsafe.Offsetof(unix.Dirent{}.Reclen)
		typeAt   = unsafe.Offsetof(unix.Dirent{}.Type)
		nameAt   = int(unsafe.Offsetof(unix.Dirent{}.Name))
	)
	defer func() { _ = unix.Close(fd) }()
	buf := recordBuffers.Get().(*records)
	defer recordBuffers.Put(buf)
	for {
		n, err := retry(func() (int, error) { return unix.ReadDirent(fd, buf[:]) })
		if n <= 0 {
			return err
		}
		for rest := buf[:n]; len(rest) > nameAt; rest = rest[binary.NativeEndian.Uint16(rest[lengthAt:]):] {
			name := rest[nameAt : nameAt+bytes.IndexByte(rest[nameAt:], 0)]
			typ := uint32(rest[typeAt]) << 12 // DTTOIF, and 0 where the file system does not say
			if typ == 0 {
				typ = lookUpType(dir, string(name))
			}
			if string(name) != "." && string(name) != ".." && !visit(name, typ) {
				return nil
			}
		}
	}
}

// readPortably closes dir.
func readPortably(dir *os.File, visit DirVisitor) error {
	defer dir.Close()
	for {
		entries, err := dir.ReadDir(1024)
		for _, e := range entries {
			if !visit([]byte(e.Name()), typeOfEntry(dir.Name(), e)) {
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func typeOfEntry(dir string, e fs.DirEntry) uint32 {
	switch e.Type() {
	case 0:
		return unix.S_IFREG
	case fs.ModeDir:
		return unix.S_IFDIR
	case fs.ModeSymlink:
		return unix.S_IFLNK
	}
	return lookUpType(dir, e.Name())
}

func lookUpType(dir, name string) uint32 {
	st, _ := Lstat(dir + "/" + name) // with an error, the mode is 0
	return Type(st.Mode)
}
