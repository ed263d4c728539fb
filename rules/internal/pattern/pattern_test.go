package pattern

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

var testAnchors = Anchors{Home: "/nowhere/home", Root: "/nowhere/build/app"}

// testPath reads ~ as home, a relative path as in the project, and a last slash as a directory.
func testPath(path string) (string, paths.Kind) {
	kind := paths.File
	if strings.HasSuffix(path, "/") {
		kind = paths.Dir
	}
	if path[0] != '/' && path[0] != '~' {
		path = testAnchors.Root + "/" + path
	}
	return filepath.Clean(strings.Replace(path, "~", testAnchors.Home, 1)), kind
}

func mustParse(tb testing.TB, text string, at Anchors, options Option) Pattern {
	tb.Helper()
	p, err := Parse(text, at, options)
	if err != nil {
		tb.Fatalf("%s: %v", text, err)
	}
	return p
}

func TestPattern(t *testing.T) {
	tests := []struct {
		pattern         string
		options         Option
		matches, misses string
	}{
		{".env", 0, ".env a/b/.env /elsewhere/.env .env/x", ".envrc x.env .ENV"},
		{".env", FilesOnly, ".env a/.env", ".env/ .env/bin/python"},
		{"*.pem", 0, "a.pem .pem x/a.pem/b", "a.pem.txt pem"},
		{"*cred*.json", 0, "cred.json a/my-creds.json", "cred/a.json"},
		{"x*", 0, "x xy x/a", "ax"},
		{"dist/", 0, "dist/ dist/a b/dist/a", "dist distant/"},
		{"build/", 0, "build/a /other/build/a", "a ./ ../ ../sibling/a"},
		{"app", 0, "app src/app/a", "./ a"},
		{"/nowhere/build/", 0, "a ../x", "/nowhere/builder/"},
		{"src/gen", 0, "src/gen src/gen/a", "x/src/gen /src/gen"},
		{"./README.md", 0, "README.md", "docs/README.md"},
		{"../shared/", 0, "../shared/a", "shared/a"},
		{"src/*.go", 0, "src/a.go", "src/x/a.go src/"},
		{"src/**", 0, "src/ src/a/b", "x/src/a"},
		{"src/**/a", 0, "src/a src/x/y/a/b", "a"},
		{"**/.git/config", 0, ".git/config x/.git/config /o/.git/config", "config .git/x/config"},
		{"**/build/**/a", 0, "build/x/a", "x/a"},
		{"**/keys/**", 0, "keys/a x/keys/a/b", "keys"},
		{"~/.ssh/", 0, "~/.ssh/ ~/.ssh/id", ".ssh/id ~/.sshd/"},
		{"$HOME/.netrc", 0, "~/.netrc", ".netrc"},
		{"${HOME}/*.db", 0, "~/a.db", "~/x/a.db"},
		{"~", 0, "~/ ~/a", "a"},
		{"/", 0, "/ /a a", ""},
		{"/*", 0, "/a a", "/"},
		{"/proc/*/environ", 0, "/proc/1/environ", "/proc/environ proc/1/environ"},
		{"/.env", 0, "/.env", ".env"},
		{"/.env", SlashName, "/.env .env a/.env", "a.env"},
		{"/etc/", SlashName, "/etc/a", "etc/a"},
		{"*.{key,p{12,fx}}", 0, "a.key a.p12 x/a.pfx", "a.p"},
		{"{a,b/c}", 0, "x/a b/c", "x/b/c"},
		{"pages/[id].ts", 0, "pages/[id].ts pages/i.ts", "pages/x.ts"},
		{`a\*`, 0, "a*", "ab"},
	}
	for _, tt := range tests {
		p := mustParse(t, tt.pattern, testAnchors, tt.options)
		for _, path := range fields(tt.matches + " " + tt.misses) {
			_, got := p.Match(testPath(path))
			check(t, tt.pattern+" on "+path, got, slices.Contains(fields(tt.matches), path))
		}
	}
}

func TestPatternErrors(t *testing.T) {
	for pattern, want := range map[string]string{
		"": "empty", "a[": "left open", "{a": "left open", "[[:alpha:]]": "range", "~/a": "HOME",
		strings.Repeat("{a,a}", 22): "split it up",
	} {
		if _, err := Parse(pattern, Anchors{Root: "/p"}, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", pattern, err, want)
		}
	}
}

func TestPrefix(t *testing.T) {
	for pattern, want := range map[string]string{"a": "", "**/a/b": "", "/a/b/": "/a/b", "/a/*/c": "/a", "/a/{b,c}": "/a", "{/a,b}": ""} {
		check(t, pattern, mustParse(t, pattern, testAnchors, 0).Prefix(), want)
	}
}

func newSet(tb testing.TB, at Anchors, texts ...string) *Set {
	tb.Helper()
	var patterns []Pattern
	for _, text := range texts {
		patterns = append(patterns, mustParse(tb, text, at, 0))
	}
	return NewSet(patterns)
}

func TestPatternSet(t *testing.T) {
	s := newSet(t, testAnchors, "*.key", "keys", "k*", "/a/*/c/d", "deps/x/**/y").On(nil)
	check(t, "hits", s.Match(nil, "/o/keys/k.key", paths.File), []Hit{{1, "/o/keys"}, {2, "/o/keys"}, {0, "/o/keys/k.key"}})
	check(t, "an unknown start", s.Match(nil, "\U00100000/a.key", paths.Missing), []Hit{{0, "\U00100000/a.key"}})
	check(t, "an entry", s.MatchEntry(nil, &paths.Entry{Dir: "/keys", Name: "a.key", Kind: paths.File}), []Hit{{0, "/keys/a.key"}})
	for dir, want := range map[string]bool{
		"/": true, "/a/b": true, "/a/b/c": true, "/a/b/x": false, "/a/b/c/d": false, "deps": true, "deps/x/1/2": true, "deps/z": false,
	} {
		path, _ := testPath(dir)
		check(t, "below "+dir, s.AnchoredBelow(path), want)
	}
}

func TestPatternCase(t *testing.T) {
	f := newFixture(t, "name")
	check(t, "this disk", pathname.FoldsCase(f.path("name/gone")), new(paths.Disk).View().Kind(f.path("NAME")) != paths.Missing)

	defer func(detect func(string) bool) { pathname.FoldsCase = detect }(pathname.FoldsCase)
	s := newSet(t, testAnchors, ".env", "*.pem", "~/.ssh/", "src/*/Key").On(nil)
	for _, folds := range []bool{false, true} {
		pathname.FoldsCase = func(string) bool { return folds }
		for _, name := range fields(".ENV A.Pem ~/.SSH/id SRC/a/key") {
			path, kind := testPath(name)
			check(t, name, len(s.Match(nil, path, kind)) > 0, folds)
		}
	}
}

func manyPatterns(tb testing.TB) Matcher {
	tb.Helper()
	var texts []string
	for i := range 40 {
		texts = append(texts, fields(strings.ReplaceAll(".nameN *.eN preN* ~/.toolN/ conf/N/*.yaml", "N", fmt.Sprint(i)))...)
	}
	return newSet(tb, testAnchors, append(texts, "*secret*")...).On(nil)
}

func TestMatchEntryDoesNotAllocate(t *testing.T) {
	s, e := manyPatterns(t), &paths.Entry{Dir: "/src", Name: "Main.yaml", Kind: paths.File}
	check(t, "allocations", testing.AllocsPerRun(10, func() { s.MatchEntry(nil, e) }), 0)
}

func FuzzPattern(f *testing.F) {
	for _, seed := range fields(`.env *.pem ~/.ssh/ a/**/b {a,b/c} [!x]y \* /. **/ @(a|!(b*)) [[:alpha:]-z]`) {
		f.Add(seed, "a/.env/b")
	}
	f.Add("", strings.Repeat("{", 300))
	f.Fuzz(func(t *testing.T, text, rel string) {
		path := filepath.Clean(testAnchors.Root + "/" + rel)
		if path == "/" { // the root is no file
			return
		}
		if _, ok := mustParse(t, wildcard.Escape(path), testAnchors, 0).Match(path, paths.File); !ok && strings.ToValidUTF8(path, "") == path {
			t.Errorf("%q escaped does not match itself", path)
		}
		p, err := Parse(text, testAnchors, 0)
		if err != nil {
			return
		}
		if matched, ok := p.Match(path, paths.Dir); ok && len(path) < pathname.Max {
			above, _ := p.Match(pathname.Join(path, "x"), paths.File)
			check(t, "a match covers what is below it", above, matched)
		}
	})
}

func BenchmarkPatternSet(b *testing.B) {
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			manyPatterns(b)
		}
	})
	b.Run("match", func(b *testing.B) {
		s, path := manyPatterns(b), testAnchors.Root+"/src/server/main.go"
		for b.Loop() {
			s.Match(nil, path, paths.File)
		}
	})
}
