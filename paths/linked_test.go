package paths

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestPatternThroughLink(t *testing.T) {
	f := newFixture(t, "dotfiles/ssh/id", ".ssh -> dotfiles/ssh", ".bashrc -> /dev/null")
	m := newSet(t, Anchors{Home: f.root}, "~/.ssh/", "~/.bashrc").On(nil)
	check(t, "the target", m.Match(nil, f.path("dotfiles/ssh/id"), File), []Hit{{0, f.path("dotfiles/ssh")}})
	check(t, "above it", m.AnchoredBelow(f.path("dotfiles")), true)
	check(t, "a device", m.Match(nil, "/dev/null", Special), nil)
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
				return len(s.On(&Disk{Home: f.home, Real: []string{f.root}}).Match(nil, f.path("kept/token"), File)) > 0
			}
			check(t, tt.name+", before", covered(), false)
			for settle && !s.linked.Load().settled {
				time.Sleep(5 * time.Millisecond)
				covered()
			}
			if known := s.linked.Load(); settle {
				covered()
				check(t, tt.name+", not sought again", s.linked.Load() == known, true)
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
		return len(s.On(&Disk{Home: f.home, Made: time.Unix(second, 0)}).Match(nil, f.path("kept/token"), File)) > 0
	}
	check(t, "before", covered(1), false)
	f.make("~/.netrc -> " + f.path("kept/token"))
	check(t, "made at the same time", covered(1), false)
	check(t, "made later", covered(2), true)
}
