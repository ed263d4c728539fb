package paths

import "strings"

// Within reports whether the clean path is dir or lies below it.
func Within(path, dir string) bool {
	return dir != "" && strings.HasPrefix(path, dir) && endsComponent(path, len(dir))
}

// endsComponent reports whether path[:n] is made of whole components.
func endsComponent(path string, n int) bool {
	return n == len(path) || path[n] == '/' || path[:n] == "/"
}

// below returns the part of path that follows dir, which it must be within.
func below(path, dir string) string {
	return strings.TrimPrefix(path[len(dir):], "/")
}

// join is path.Join for parts that are clean already. Either may be empty.
func join(dir, name string) string {
	if dir == "" || dir == "/" || name == "" {
		return dir + name
	}
	return dir + "/" + name
}

// split undoes join. The root is its own parent, and has no name.
func split(path string) (dir, name string) {
	i := strings.LastIndexByte(path, '/')
	if i == 0 {
		return "/", path[1:]
	}
	return path[:max(i, 0)], path[i+1:]
}

func parent(path string) string {
	dir, _ := split(path)
	return dir
}

// upward yields the clean path, then each directory above it.
func upward(path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for p := path; p != "" && yield(p) && p != "/"; {
			p = parent(p)
		}
	}
}
