package pattern

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bulkhead/bulkhead/internal/scratch"
	"github.com/bulkhead/bulkhead/paths"
)

func TestPatternThroughLink(t *testing.T) {
	f := newFixture(t, "dotfiles/ssh/id", ".ssh -> dotfiles/ssh", ".bashrc -> /dev/null")
	m := newSet(t, Anchors{Home: f.root}, "~/.ssh/", "~/.bashrc").On(nil)
	check(t, "the target", m.Match(nil, f.path("dotfiles/ssh/id"), paths.File), []Hit{{0, f.path("dotfiles/ssh")}})
	check(t, "above it", m.AnchoredBelow(f.path("dotfiles")), true)
	check(t, "a device", m.Match(nil, "/dev/null", paths.Special), nil)
}

func TestLinksAreNeverStale(t *testing.T) {
	tests := []struct {
		name, link, moved string // moved goes to "kept" first
		want              bool
	}{
		{"a new link", "~/.netrc -> KEPT/token", "", true},
		{"in a directory that was there", "~/.a/b/key -> KEPT/token", "", true},
		{"in a new directory", "~/.c/key -> KEPT/token", "", true},
		{"on the way", "~/.a/b -> KEPT", "~/.a/b", true},
		{"further along a chain", "hop/next -> KEPT/token", "", true},
		{"elsewhere", "~/.other -> KEPT/token", "", false},
	}
	for _, tt := range tests {
		for _, settle := range []bool{false, true} {
			f := newFixture(t, "~/.a/b/token", "hop/")
			f.make("~/.chain -> " + f.path("hop/next"))
			s := newSet(t, Anchors{Home: f.home}, "~/.netrc", "~/.a/b/key", "~/.a/b/token", "~/.c/key", "~/.chain")
			covered := func() bool {
				return len(s.On(&paths.Disk{Home: f.home, Real: []string{f.root}}).Match(nil, f.path("kept/token"), paths.File)) > 0
			}
			check(t, tt.name+", before", covered(), false)
			for settle && !s.moved.Load().reusable {
				time.Sleep(5 * time.Millisecond)
				covered()
			}
			if known := s.moved.Load(); settle {
				covered()
				check(t, tt.name+", not sought again", s.moved.Load() == known, true)
			}

			if tt.moved != "" {
				f.must(os.Rename(f.path(tt.moved), f.path("kept")))
			}
			f.make(strings.ReplaceAll(tt.link, "KEPT", f.path("kept")))
			check(t, tt.name, covered(), tt.want)
		}
	}
}

func TestLinksAreSoughtOnceForOneMoment(t *testing.T) {
	f := newFixture(t, "kept/token")
	s := newSet(t, Anchors{Home: f.home}, "~/.netrc")
	covered := func(second int64) bool {
		return len(s.On(&paths.Disk{Home: f.home, Made: time.Unix(second, 0)}).Match(nil, f.path("kept/token"), paths.File)) > 0
	}
	check(t, "before", covered(1), false)
	f.make("~/.netrc -> " + f.path("kept/token"))
	check(t, "made at the same time", covered(1), false)
	check(t, "made later", covered(2), true)
}

func TestPatternsHoldInEveryWorktree(t *testing.T) {
	f := newFixture(t, "main/app/a")
	git := func(args ...string) { f.must(scratch.Git(f.path("main"), f.home, strings.Join(args, " "))) }
	git("init", "-q")
	git("commit", "-qm", "Start", "--allow-empty")
	covered := func(s *Set) (roots []string) {
		for _, root := range fields("main main/inner beside moved other") {
			if len(s.On(nil).Match(nil, f.path(root+"/app/config/prod.yml"), paths.File)) > 0 {
				roots = append(roots, root)
			}
		}
		for !s.moved.Load().reusable {
			time.Sleep(5 * time.Millisecond)
			s.On(nil)
		}
		return roots
	}
	s := newSet(t, Anchors{Root: f.path("main/app")}, "config/*.yml")
	check(t, "alone", covered(s), fields("main"))
	git("worktree", "add", "-q", "inner")
	git("worktree", "add", "-q", "../beside")
	check(t, "added", covered(s), fields("main main/inner beside"))
	git("worktree", "move", "../beside", "../moved")
	check(t, "moved", covered(s), fields("main main/inner moved"))
	check(t, "from a linked one", covered(newSet(t, Anchors{Root: f.path("moved")}, "app/config/")), fields("main main/inner moved"))
	check(t, "an absolute pattern", covered(newSet(t, Anchors{Root: f.path("main")}, f.path("main/app"))), fields("main"))
}
