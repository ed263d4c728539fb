package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// A File is one rules file that is in force.
type File struct {
	Path string
	// Project is the directory of the project that has or includes the file. It is
	// empty for the user's and the machine's files, which need no trust.
	Project string
	Loosens []Loosening
}

// A Loosening is an entry that could let pass what another layer stops.
type Loosening struct {
	Line    int
	Text    string // such as "disable: git-reset-hard" or "zeroAccessPaths: !.env.test"
	Trusted bool   // it takes effect beyond its project's own rules
}

// A Problem is something wrong with a rules file, or with one of its rules.
type Problem struct {
	Source  string `json:"source"` // FILE:LINE, or FILE if it is not on one line
	Message string `json:"message"`
}

func (p Problem) Error() string { return p.Source + ": " + p.Message }

// problem returns a fault in the file's text, with any hint on how to mend it.
func (f *File) problem(fault rulefile.Fault) Problem {
	p := Problem{f.Path, fault.Cause}
	if fault.Line > 0 {
		p.Source = f.source(fault.Line)
	}
	if fault.Hint != "" {
		p.Message += "; " + fault.Hint
	}
	return p
}

// readFile reads a rules file without waiting on a FIFO or a device. The error
// matches fs.ErrNotExist only if nothing at all is at the path.
func readFile(path string) ([]byte, error) {
	if isAbsent(path) {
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
	case info.Size() > rulefile.MaxSize:
		return nil, errors.New("it is larger than 1 MiB, the limit for a rules file")
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(io.LimitReader(f, rulefile.MaxSize))
	return content.Bytes(), err
}

// isAbsent reports whether nothing at all is at the path, not even a link.
func isAbsent(path string) bool {
	var stat syscall.Stat_t
	err := syscall.Lstat(path, &stat)
	return err == syscall.ENOENT || err == syscall.ENOTDIR
}
