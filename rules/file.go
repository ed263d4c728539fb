package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// A File is one rules file that is in force.
type File struct {
	Path    string
	Content []byte
	Project bool        // it belongs to a project, so it needs trust to loosen other layers
	Loosens []Loosening // what it would switch off in other layers
	Trusted bool        // what it loosens takes effect; false for a project's file that loosens nothing
}

// A Loosening is an entry that switches off a rule, or exempts paths from one.
type Loosening struct {
	Line int
	Text string // such as "disable: git-reset-hard" or "zeroAccessPaths: !.env.test"
}

// A FileError is a fault in a rules file.
type FileError struct {
	Path  string
	Line  int // 0 if the fault is not on one line
	Cause string
	Hint  string // how to write it, if that is known
}

func (e *FileError) Error() string {
	text := e.Path
	if e.Line > 0 {
		text += fmt.Sprintf(":%d", e.Line)
	}
	text += ": " + e.Cause
	if e.Hint != "" {
		text += "; " + e.Hint
	}
	return text
}

const maxFileSize = 1 << 20

// readFile reads a rules file without waiting on a FIFO or a device. The error
// matches fs.ErrNotExist only if nothing at all is at the path.
func readFile(path string) ([]byte, error) {
	var stat syscall.Stat_t
	if err := syscall.Lstat(path, &stat); err == syscall.ENOENT || err == syscall.ENOTDIR {
		return nil, fs.ErrNotExist
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it is a link to a file that does not exist")
	}
	if err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", errors.Unwrap(err))
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, errors.New("it is larger than 1 MiB, the limit for a rules file")
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(f, maxFileSize))
	return content.Bytes(), err
}
