package paths

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bulkhead/bulkhead/internal/budget"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

func named(pattern string) func(*Entry) bool {
	return func(e *Entry) bool { return wildcard.Extended.Match(pattern, e.Name) }
}

func TestWalk(t *testing.T) {
	f := newFixture(t, "t/a.go", "t/d/b.go", "t/d/c.txt", "t/d/back -> ..", "t/out -> ../o", "t/key -> ../o/key", "t/pipe|", "o/key")
	tests := []struct {
		name, steps string
		tree        Tree
		want        string
	}{
		{"all", "", Tree{Root: "t"}, "t t/a.go t/d t/d/b.go t/d/back t/d/c.txt t/key t/out t/pipe"},
		{"a file", "", Tree{Root: "t/a.go"}, "t/a.go"},
		{"missing", "", Tree{Root: "gone"}, ""},
		{"Pick", "", Tree{Root: "t", Pick: named("*.go")}, "t/a.go t/d/b.go"},
		{"Enter", "", Tree{Root: "t", Pick: named("*.go"), Enter: named("t")}, "t/a.go"},
		{"Confirm", "", Tree{Root: "t", Pick: named("*.go"), Confirm: named("b*")}, "t/d/b.go"},
		{"Links", "", Tree{Root: "t", Links: true, Pick: named("@(key|back)")}, "t/d/back t t/key o/key o/key"},
		{"Deref", "", Tree{Root: "t", Deref: true, Pick: named("@(key|out)")}, "t/key o/key t/out o"},
		{"EntersLinks", "", Tree{Root: "t", EntersLinks: true, Enter: named("@(t|out)"), Pick: named("key")}, "t/key o/key"},
		{"Paths", "", Tree{Paths: slices.Values([]string{f.path("t/out/key"), f.path("gone"), f.path("o")})}, "o/key gone o o/key"},
		{"Then", "", Tree{Root: "t", Pick: named("d"), Then: &Tree{}}, "t/d t/d/b.go t/d/back t/d/c.txt"},
		{"Then, each once", "", Tree{Root: "o", Then: &Tree{}}, "o o/key"},
		{"Then, unconfirmed", "", Tree{Root: "t", Pick: named("d"), Confirm: named("x"), Then: &Tree{}}, ""},
		{"Then through a link", "", Tree{Root: "t", Deref: true, Pick: named("out"), Then: &Tree{}}, "o o/key t/out"},
		{"moved", "mv t/d m; rm m/back; write m/e/new x", Tree{Root: "m"}, "m m/b.go m/c.txt m/e m/e/new"},
		{"merged", "cp t/d o", Tree{Root: "o"}, "o o/b.go o/back o/c.txt o/key"},
		{"copied into itself", "cp o o/o; cp o o/o", Tree{Root: "o"}, "o o/key o/o o/o/key o/o/o o/o/o/key"},
		{"perhaps removed", "?rm o", Tree{Root: "o"}, "o o/key"},
		{"made again", "rm o; mkdir o", Tree{Root: "o"}, "o"},
	}
	for _, tt := range tests {
		v := f.view()
		if tt.steps != "" {
			v = f.play(v, strings.Split(tt.steps, "; ")...)
		}
		check(t, tt.name, f.walked(v, tt.tree), fields(tt.want))
		rooted := tt.tree
		rooted.Root = f.path(rooted.Root)
		pruned := v.Pruned(rooted)
		pruned.Root = tt.tree.Root
		check(t, tt.name+", pruned", f.walked(v, pruned), fields(tt.want))
	}
}

func TestSearch(t *testing.T) {
	f := newFixture(t, "a/1", "a/2", "b/1", "c/1", "d/1")
	var confirmed, found []string
	tree := Tree{Root: f.root, Name: "./", Confirm: func(e *Entry) bool {
		confirmed = append(confirmed, e.Rel())
		return true
	}}
	f.view().Walk(&tree, Search{Skip: named("b"), Want: named("1"), Found: func(e *Entry) bool {
		found = append(found, fmt.Sprint(e.Printed(), ":", e.Depth))
		return len(found) < 2
	}})
	check(t, "confirmed", confirmed, fields("a/1 c/1"))
	check(t, "found", found, fields("./a/1:2 ./c/1:2"))
}

func TestReadDir(t *testing.T) {
	f := newFixture(t, "d/b=12", "d/gone", "d/l -> b", "d/s/", "link -> d")
	var got []string
	for _, e := range f.play(f.view(), "rm d/gone", "?write d/a x").ReadDir(f.path("link"), 9) {
		_, onDisk := e.Info()
		got = append(got, fmt.Sprint(f.rel(e.Path()), " ", e.Kind, onDisk))
	}
	check(t, "entries", got, []string{
		fmt.Sprint("d/a ", File, false), fmt.Sprint("d/b ", File, true), fmt.Sprint("d/l ", Link, true), fmt.Sprint("d/s ", Dir, true),
	})
}

func TestWalkLimits(t *testing.T) {
	f := newFixture(t, "a/1", "a/2", "a/3", "b/1")
	walk := func(d *Disk, skip string) error {
		d.View().Walk(&Tree{Root: f.root}, Search{Skip: named(skip), Found: func(*Entry) bool { return true }})
		return d.Err()
	}
	spent := func(left int) *Disk {
		d := new(Disk)
		d.budget().largestWalk = callSteps
		d.Spend(callSteps - left)
		return d
	}
	const two = 2*directorySteps + 1 + lookupSteps // the root and b
	check(t, "at the limit", walk(spent(two+100), ""), nil)
	check(t, "past it", walk(spent(two), ""), budget.ErrSpent)
	check(t, "skipped entries", walk(spent(two+directorySteps-1), "a"), nil)
	check(t, "late", walk(&Disk{Deadline: time.Unix(1, 0)}, ""), budget.ErrLate)

	d, p := new(Disk), new(progress)
	for range freeWalks {
		*p = progress{}
		for range 250_000 {
			d.spendOnWalk(p, 8, directorySteps+8/entriesPerStep)
		}
	}
	check(t, "the largest tree, in small directories", d.Err(), nil)
	d.spendOnWalk(p, maxEntries-p.entries+1, 1)
	check(t, "a larger one", d.Err(), errTooManyEntries)

	root, err := os.OpenRoot(f.root)
	f.must(err)
	f.must(root.MkdirAll(strings.Repeat(strings.Repeat("x", 200)+"/", 25), 0o755))
	f.must(root.Close())
	check(t, "deep", walk(new(Disk), ""), errTooDeep)
}

func BenchmarkWalk(b *testing.B) {
	const files = 200_000
	f := newFixture(b)
	for i := range files {
		f.make(fmt.Sprintf("pkg%d/mod%d/file%d.go", i/2000, i/20, i))
	}
	b.Run("Walk", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			seen := 0
			f.view().Walk(&Tree{Root: f.root}, Search{Found: named("*"), Want: func(e *Entry) bool {
				seen++
				return e.Name == ".env"
			}})
			if seen < files {
				b.Fatalf("saw %d entries", seen)
			}
		}
	})
	b.Run("find", func(b *testing.B) {
		for b.Loop() {
			f.must(exec.Command("find", f.root).Run())
		}
	})
}

// The tree is large enough to be read ahead, which must neither add to the walk nor reorder it.
func TestReadAhead(t *testing.T) {
	f := newFixture(t)
	var want []string
	for i := range 2 * maxDirsAhead {
		file := fmt.Sprintf("d%03d/sub/file", i)
		f.make(file)
		if i%3 != 0 {
			want = append(want, file)
		}
	}
	entered := func(e *Entry) bool {
		var i int
		_, err := fmt.Sscanf(e.Name, "d%3d", &i)
		return err != nil || i%3 != 0
	}
	check(t, "walked", f.walked(f.view(), Tree{Enter: entered, Pick: named("file")}), want)
}

func TestAgain(t *testing.T) {
	f := newFixture(t, "t/a", "t/b")
	first := new(Disk)
	check(t, "changed", f.walked(f.play(first.View(), "rm t/a"), Tree{Root: "t"}), fields("t t/b"))
	f.make("t/late")
	again := f.play(first.Again().View(), "write t/c x")
	check(t, "no earlier change, and no second reading", f.walked(again, Tree{Root: "t"}), fields("t t/a t/b t/c"))
}

func TestLargeDirectoryIsWalkedInParts(t *testing.T) {
	f := newFixture(t, ".git/", "d/.gitignore=7*", "d/0")
	for i := 1; i < partSize+100; i++ {
		f.must(os.Link(f.path("d/0"), f.path(fmt.Sprint("d/", i))))
	}
	check(t, "all", len(f.walked(f.view(), Tree{Root: "d"})), partSize+102)
	check(t, "ignored", len(f.walked(f.view(), Tree{Root: "d", IgnoreFiles: []string{gitignore}, Pick: (*Entry).Ignored})), 1111)
	check(t, "listed", len(f.view().ReadDir(f.path("d"), 2*partSize)), partSize+101)
	check(t, "moved", len(f.walked(f.play(f.view(), "mv d m"), Tree{Root: "m"})), partSize+102)
	changed := f.walked(f.play(f.view(), "rm d/1", "rm d/2", "write d/3 x", "write d/new/a x"), Tree{Root: "d", Pick: named("@(?|new)")})
	check(t, "changed", slices.Sorted(slices.Values(changed)), fields("d d/0 d/3 d/4 d/5 d/6 d/7 d/8 d/9 d/new d/new/a"))
}

func TestIsWalkedBefore(t *testing.T) {
	inOrder := fields("/a /a/b /a/b/c /a/c /a-b /a-b/a /ab /b")
	for i, a := range inOrder {
		for k, b := range inOrder {
			check(t, a+" before "+b, isWalkedBefore(a, b), i < k)
		}
	}
}

// A second search for notable names finds all that a full one does, and passes over most of the tree.
func TestOrdinaryDirectoriesAreSearchedOnce(t *testing.T) {
	f := newFixture(t, "t/d150/sub/key", "t/d151/sub/link -> ../../../o", "t/d152/key/inner/file", "t/d153/skipped/key", "o/key")
	const dirs = 200
	for i := range dirs {
		f.make(fmt.Sprintf("t/d%03d/sub/file", i))
	}
	f.git("init", "-q")
	f.git("add", ".")
	search := func(v View, tree Tree, onlyNotable bool) (found []string, entered int) {
		isCovered := func(path string) bool { return strings.Contains(f.rel(path), "key") }
		s := Search{
			Skip:  func(*Entry) bool { entered++; return false },
			Want:  func(e *Entry) bool { return isCovered(e.Path()) },
			Found: func(e *Entry) bool { found = append(found, f.rel(e.Path())); return true },
		}
		if onlyNotable {
			s.OnlyNotable = func(dir string) bool { return !isCovered(dir) }
		}
		tree.Root = f.path(tree.Root)
		v.Walk(&tree, s)
		return found, entered
	}
	for _, tt := range []struct {
		steps string
		tree  Tree
	}{
		{"mkdir other", Tree{Root: "t"}},
		{"mkdir other", Tree{Root: "t", Links: true}},
		{"write t/d160/sub/key x; cp o t/d161/sub; ?rm t/d150", Tree{Root: "t"}},
		{"rm t", Tree{Root: "t", Index: true}},
		{"mkdir other", Tree{Root: "t", Index: true, Links: true}},
		{"cp t copy", Tree{Root: "copy"}},
		{"cp t o; cp o/key o/d170/sub/key; mv o moved", Tree{Root: "moved"}},
		{"cp t/d180 o", Tree{Root: "o"}},
		{"cp t/d180 key", Tree{Root: "key"}},
	} {
		d := f.disk()
		d.Notable = func(name string) bool { return name == "key" }
		search(d.View(), Tree{Root: "t", Enter: named("!(skipped)")}, true)
		v := f.play(d.View(), strings.Split(tt.steps, "; ")...)
		got, entered := search(v, tt.tree, true)
		want, _ := search(f.play(f.view(), strings.Split(tt.steps, "; ")...), tt.tree, false)
		check(t, tt.steps, got, want)
		if len(want) == 0 || entered > dirs+50 {
			t.Errorf("%s: found %d files, and came to %d of %d directories", tt.steps, len(want), entered, 2*dirs)
		}
	}
}

// Calls of one moment share the system's answers, but may have other rules, and each counts its own work.
func TestNoCallDependsOnAnother(t *testing.T) {
	f, made := newFixture(t, "z/key"), time.Now()
	for i := range 100 {
		f.make(fmt.Sprint(i, "/"))
	}
	call := func(name string) (found []string, steps int) {
		d := f.disk()
		d.Made, d.Notable = made, func(n string) bool { return n == name }
		d.View().Kind(f.path("z/key"))
		d.View().Walk(&Tree{Root: f.root}, Search{
			Want: named(name), OnlyNotable: func(string) bool { return true },
			Found: func(e *Entry) bool { found = append(found, e.Rel()); return true },
		})
		for d.Spend(1) {
			steps++
		}
		return found, steps
	}
	_, alone := call("other")
	found, left := call("key")
	check(t, "found", found, fields("z/key"))
	check(t, "steps left", left, alone)
}
