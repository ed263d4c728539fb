//go:build !darwin

package hook

import (
	"fmt"
	"os"
)

// nameOf returns the path of an open file, and a path by which it can be opened
// for reading, even where a sandbox hides its directory.
func nameOf(f *os.File) (name, reopen string, err error) {
	reopen = fmt.Sprint("/proc/self/fd/", f.Fd())
	name, err = os.Readlink(reopen)
	return name, reopen, err
}
