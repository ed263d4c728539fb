package paths

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// livedIn returns a project in the middle of a day's work.
func livedIn(t *testing.T) fixture {
	f := committed(t, ".gitignore=dist/\ndata/\n*.log\nout/*\nbin\n*.key\nnode_modules\ndeps\nvendor\ncm\n", "mix.exs", "src/same=1", "src/touched=1", "src/edited=1", "src/staged=1",
		"src/both=1", "src/gone=1", "src/renamed=r", "old/a=1", "old/b=1", "build/script=1", "venv/kept=1")
	f.make("src/staged=2", "src/both=2", "src/added=2", "dist/forced=5")
	f.git("add", "-f", "src", "dist")
	f.git("mv", "src/renamed", "src/new-name")
	f.must(os.Chtimes(f.path("src/touched"), time.Time{}, time.Unix(1, 0)))
	f.must(os.Remove(f.path("src/gone")))
	f.make("src/edited=2", "src/both=3", "notes/plan", "data/db", "data/target/results", "dist/a", "out/a", "a.log", "build/new", "build/a.key",
		"deps/p/a", "vendor/a", "cm/CMakeCache.txt", "cm/a", "target/a", "venv/lib", "node_modules/p/index.js", "bin/tool=\x7fELF", "bin/script=#!/bin/sh", "node_modules/fork/mine",
		"~/Work/build/a", "~/.cache/a", "~/.cache/clone/mine", "~/tmp/a", "~/tmp/d/a", "~/tmp/clone/mine", "~/tmp/clone/.gitignore=node_modules", "~/tmp/clone/node_modules/a")
	f.must(os.Chmod(f.path("bin/tool"), 0o755))
	f.must(os.Chmod(f.path("bin/script"), 0o755))
	for _, dir := range fields("node_modules/fork ~/tmp/clone ~/.cache/clone") {
		f.git("init", "-q", f.path(dir))
	}
	f.env = []string{"TMPDIR=" + f.path("~/tmp")}
	return f
}

func TestClass(t *testing.T) {
	f := livedIn(t)
	for want, names := range map[Class]string{
		Rebuildable: "missing deps/p/a cm/a src/gone dist/a out/a a.log venv/lib node_modules/p/index.js bin/tool ~/.cache/a ~/tmp/a ~/tmp/d/a ~/tmp/clone/node_modules/a",
		Committed:   "src/same src/touched src/new-name build/script venv/kept",
		Staged:      "src/staged src/added dist/forced",
		Edited:      "src/edited src/both",
		Untracked:   "notes/plan build/new target/a node_modules/fork/mine ~/Work/build/a ~/tmp/clone/mine ~/.cache/clone/mine .git/config",
		Ignored:     "vendor/a data/db data/target/results build/a.key bin/script",
	} {
		shared := f.view()
		for _, name := range fields(names) {
			check(t, name, []Class{f.view().Class(f.path(name)), shared.Class(f.path(name))}, []Class{want, want})
		}
	}
}

func TestClassAlongTheCall(t *testing.T) {
	f := livedIn(t)
	for _, tt := range []struct {
		steps, file string
		want        Class
		origin      string
	}{
		{"write new x", "new", Rebuildable, ""},
		{"write src/same x", "src/same", Rebuildable, "src/same"},
		{"append notes/plan x", "notes/plan", Untracked, "notes/plan"},
		{"rm notes", "notes/plan", Rebuildable, ""},
		{"?rm notes", "notes/plan", Untracked, "notes/plan"},
		{"mv notes dist/n", "dist/n/plan", Untracked, "notes/plan"},
		{"mv src x; mv x dist/y", "dist/y/edited", Edited, "src/edited"},
		{"mv dist kept", "kept/a", Rebuildable, "dist/a"},
		{"?mv data/db dist/a", "dist/a", Ignored, "data/db"},
		{"cp notes copy", "copy/plan", Rebuildable, ""},
		{"cp notes copy; rm notes", "copy/plan", Untracked, "notes/plan"},
		{"cp notes copy; write notes/plan x", "copy/plan", Untracked, "notes/plan"},
		{"rm .git", "src/same", Untracked, "src/same"},
		{"stage notes", "notes/plan", Staged, "notes/plan"},
		{"?stage notes", "notes/plan", Untracked, "notes/plan"},
		{"stage src", "notes/plan", Untracked, "notes/plan"},
		{"commit", "src/staged", Committed, "src/staged"},
		{"commit", "src/both", Edited, "src/both"},
		{"stage; commit", "src/both", Committed, "src/both"},
		{"stage; commit; mv src x", "x/both", Committed, "src/both"},
		{"stage; commit; ?unstage", "src/both", Edited, "src/both"},
		{"unstage", "src/staged", Edited, "src/staged"},
		{"unstage", "src/same", Committed, "src/same"},
	} {
		v := f.play(f.view(), strings.Split(tt.steps, "; ")...)
		origin, c := "", classifier{View: v}
		c.eachStart(source{v, f.path(tt.file)}, func(start string) bool {
			origin = start
			return false
		})
		check(t, tt.steps+": "+tt.file, fmt.Sprint(v.Class(f.path(tt.file)), " ", f.rel(origin)), fmt.Sprint(tt.want, " ", tt.origin))
	}
}

func TestLoss(t *testing.T) {
	f := livedIn(t)
	f.git("clone", "-q", ".", "pushed")
	f.git("clone", "-q", ".", "ahead")
	f.git("-C", "ahead", "commit", "-qm", "More", "--allow-empty")
	for _, tt := range []struct {
		steps string
		tree  Tree
		least Class
		want  Loss
	}{
		{"", Tree{Root: "old"}, Edited, Loss{Committed: true}},
		{"write old/c x", Tree{Root: "old"}, Edited, Loss{}},
		{"", Tree{Root: "venv"}, Edited, Loss{}},
		{"", Tree{Root: "dist"}, Edited, Loss{}},
		{"", Tree{Root: "src/staged"}, Edited, Loss{}},
		{"", Tree{Root: "missing"}, Edited, Loss{Rebuildable: true}},
		{"", Tree{Root: "pushed"}, Edited, Loss{}},
		{"mv pushed x", Tree{Root: "x"}, Edited, Loss{}},
		{"cp ahead x", Tree{Root: "x"}, Edited, Loss{}},
		{"", Tree{Root: "ahead"}, Edited, Loss{Count: counts{Untracked: 1}, Names: fields("ahead/.git")}},
		{"mv ahead x", Tree{Root: "x"}, Edited, Loss{Count: counts{Untracked: 1}, Names: fields("x/.git")}},
		{"", Tree{Root: "node_modules"}, Edited, Loss{Count: counts{Untracked: 1}, Names: fields("node_modules/fork/mine")}},
		{"mv notes dist/n", Tree{Root: "dist"}, Edited, Loss{Count: counts{Untracked: 1}, Names: fields("dist/n/plan")}},
		{"", Tree{Root: "build"}, Edited, Loss{Count: counts{Untracked: 1, Ignored: 1}, Names: fields("build/a.key build/new")}},
		{"", Tree{Index: true}, Edited, Loss{Count: counts{Edited: 2}, Names: fields("src/both src/edited")}},
		{"", Tree{Root: "src", Index: true}, Staged, Loss{Count: counts{Staged: 2, Edited: 2}, Names: fields("src/added src/both src/edited src/staged")}},
		{"stage notes", Tree{Root: "notes", Index: true}, Staged, Loss{Count: counts{Staged: 1}, Names: fields("notes/plan")}},
		{"stage; commit", Tree{Index: true}, Staged, Loss{}},
	} {
		v := f.view()
		if tt.steps != "" {
			v = f.play(v, strings.Split(tt.steps, "; ")...)
		}
		name := tt.steps + ": " + tt.tree.Root
		tt.tree.Root = f.path(tt.tree.Root)
		got := v.Loss(&tt.tree, tt.least)
		for i := range got.Names {
			got.Names[i] = f.rel(got.Names[i])
		}
		check(t, name, got, tt.want)
	}
	check(t, "Files", slices.Collect(f.view().Files(&Tree{Root: f.path("venv")}, Committed)), []string{f.path("venv/kept")})
	check(t, "Files of a git directory", slices.Contains(slices.Collect(f.view().Files(&Tree{Root: f.path("ahead")}, Edited)), f.path("ahead/.git/HEAD")), true)
}

func TestManyFilesAgainstGit(t *testing.T) {
	var specs []string
	for i := range 500 {
		specs = append(specs, fmt.Sprintf("d%d/f%d=1", i%7, i))
	}
	f := committed(t, specs...)
	for i := 0; i < len(specs); i += 9 {
		f.make(specs[i][:len(specs[i])-1] + fmt.Sprint(i%2))
	}
	var got []string
	for file := range f.view().Files(&Tree{Root: f.root, Index: true}, Edited) {
		got = append(got, f.rel(file))
	}
	check(t, "edited", got, fields(f.git("diff", "--name-only")))
	for steps, want := range map[string]int{
		"stage d0; commit": 0, "stage d1; commit": 4, "commit; stage d0": 4, "stage d0; ?commit": 4, "stage d0; commit; unstage": 4,
	} {
		loss := f.play(f.view(), strings.Split(steps, "; ")...).Loss(&Tree{Root: f.path("d0"), Index: true}, Staged)
		check(t, steps, loss.Count[Edited]+loss.Count[Staged], want)
	}
}

func TestCommittedWithoutGit(t *testing.T) {
	path := os.Getenv("PATH")
	for _, tt := range []struct {
		then string
		want Class
	}{{"status", Committed}, {"gc -q", Committed}, {"add b", Staged}, {"reset --soft HEAD~", Staged}} {
		t.Setenv("PATH", path)
		f := committed(t, "a=1")
		f.make("a=2", "b=1")
		f.git("commit", "-qam", "Second")
		f.git(fields(tt.then)...)
		t.Setenv("PATH", "")
		check(t, "after git "+tt.then, f.view().Class(f.path("a")), tt.want)
	}
}

func TestSecretIsNotCompared(t *testing.T) {
	f := committed(t, "secret=1")
	f.make("secret=1")
	d := f.disk()
	d.Refuse = func(_ *Disk, path string) bool { return path == f.path("secret") }
	check(t, "class", d.View().Class(f.path("secret")), Edited)
	check(t, "at HEAD", fmt.Sprint(d.View().Git(f.root).AtHead(f.path("secret"))), "false")
}

func TestLineEndsThatGitAdded(t *testing.T) {
	f := committed(t, "same=a\nb\n", "edited=a\nb\n", "by-hand=a\nb\n")
	f.must(os.Remove(f.path("same")))
	f.must(os.Remove(f.path("edited")))
	f.git("-c", "core.autocrlf=true", "checkout", "-q", "same", "edited")
	f.make("same=a\r\nb\r\n", "edited=a\r\nc\r\n", "by-hand=a\r\nb\r\n")
	for name, want := range map[string]Class{"same": Committed, "edited": Edited, "by-hand": Edited} {
		check(t, name, f.view().Class(f.path(name)), want)
	}
}

type counts = [Ignored + 1]int
