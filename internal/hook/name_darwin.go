package hook

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// nameOf returns the path of an open file, and a path by which it can be opened for reading.
func nameOf(f *os.File) (name, reopen string, err error) {
	var path [unix.PathMax]byte
	_, _, errno := syscall.Syscall(syscall.SYS_FCNTL, f.Fd(), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path)))
	if errno != 0 {
		return "", "", errno
	}
	name = unix.ByteSliceToString(path[:])
	return name, name, nil
}
