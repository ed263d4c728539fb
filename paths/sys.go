package paths

import "golang.org/x/sys/unix"

func lstat(path string) Kind {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return Missing
	}
	return File
}

func sameFile(a, b string) bool { return a == b }
