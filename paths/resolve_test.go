package paths

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	f := newFixture(t, "a/b/file", "a/x", "x", "deep -> a/b", "one -> two", "two -> x", "dangling -> gone/y",
		"loop -> loop", "ping -> pong", "pong -> ping", "grows -> grows/x", "here -> .", "pipe|")
	tests := []struct {
		path    string
		follow  bool
		want    string
		kind    Kind
		aliases string
	}{
		{"a//./b/file", true, "a/b/file", File, ""},
		{"deep/../x", true, "a/x", File, ""},
		{"deep/file", false, "a/b/file", File, "deep/file"},
		{"deep", false, "deep", Link, ""},
		{"deep/", false, "a/b", Dir, "deep"},
		{"deep/.", false, "a/b", Dir, "deep"},
		{"one", true, "x", File, "one two"},
		{"dangling", true, "gone/y", Missing, "dangling"},
		{"gone/p/../q", true, "gone/q", Missing, ""},
		{"gone/p/../../two", true, "x", File, "two"},
		{"x/y", true, "x/y", Missing, ""},
		{"loop", true, "loop", Missing, ""},
		{"ping/y", true, "ping/y", Missing, "pong/y"},
		{"here/here/x", true, "x", File, "here/here/x here/x"},
		{"pipe", true, "pipe", Special, ""},
	}
	for _, tt := range tests {
		want := Target{Path: f.path(tt.want), Kind: tt.kind}
		for _, alias := range fields(tt.aliases) {
			want.Aliases = append(want.Aliases, f.path(alias))
		}
		check(t, tt.path, f.view().Resolve(f.path(tt.path), tt.follow), []Target{want})
	}
	check(t, "a loop that grows", f.view().Kind(f.path("grows")), Missing)
	check(t, "a huge path", f.view().Kind(f.path(strings.Repeat("y/", 500_000))), Missing)
}

func TestResolveStaysOutOfOwnProcess(t *testing.T) {
	f := newFixture(t, "x")
	for path, want := range map[string]string{
		"/dev/stdin":                       "/dev/stdin",
		"/dev/fd/0":                        "/dev/fd/0",
		"/proc/self/environ":               "/proc/self/environ",
		"/proc/self/cwd/x":                 "/proc/self/cwd/x",
		"/proc/self/root" + f.path("x"):    f.path("x"),
		"/proc/thread-self/root/dev/stdin": "/dev/stdin",
	} {
		check(t, path, f.view().Resolve(path, true)[0].Path, want)
	}
}

func TestEmptyDisk(t *testing.T) {
	f := newFixture(t, "x")
	for _, v := range []View{{}, (*Disk)(nil).View()} {
		check(t, "a real file", v.Kind(f.path("x")), Missing)
		text, err := v.Write("/a/b", "text").Head("/a/b", 2)
		check(t, "a written file", []any{text, err}, []any{"te", nil})
	}
}

func TestUnknownStartIsNotLookedUp(t *testing.T) {
	f := newFixture(t, "x")
	t.Chdir(f.root)
	check(t, "x", f.view().Resolve("x", true), []Target{{Path: "x", Kind: Missing}})
	check(t, "a hole", f.view().Resolve("\U00100000/a/../.env", true), []Target{{Path: "\U00100000/.env", Kind: Missing}})
}

func TestUnreadableDirectory(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root reads every directory")
	}
	f := newFixture(t, "locked/x", "open/y")
	f.must(os.Chmod(f.path("locked"), 0))
	t.Cleanup(func() { f.must(os.Chmod(f.path("locked"), 0o755)) })
	check(t, "kind", f.view().Kind(f.path("locked/x")), Missing|File|Dir)
	check(t, "walk", f.walked(f.view(), Tree{}), fields("locked open open/y"))
}

func BenchmarkResolve(b *testing.B) {
	f := newFixture(b, "src/main.go", "link -> src")
	known := []string{f.root}
	for _, name := range fields("src/main.go link/main.go gone/a/b") {
		path := f.path(name)
		b.Run(filepath.Dir(name), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				(&Disk{Real: known}).View().Resolve(path, true)
			}
		})
	}
}
