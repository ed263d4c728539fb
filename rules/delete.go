package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

const (
	deleteRoot  = "delete-root"
	forceRemove = "rm-rf"
	deleteTree  = "delete-tree"
)

var deleteRules = []rule{{
	id:     deleteRoot,
	reason: "it deletes the whole of the project, the home directory or a system directory",
	advice: "Name the files to delete. If all of it must go, ask the user to do that.",
	match:  []string{"rm -r /", "rm -r ~", "rm -r .", "rm -R ..", "find /usr -delete", "ssh web rm -r /"},
	pass:   []string{"rm -r src", "find . -name '*.orig' -delete", "rm -r /tmp/scratch"},
}, {
	id:     forceRemove,
	reason: "rm -rf deletes whole trees with no way back, and hides mistakes in its paths",
	advice: "Delete without -f, or use git rm -r for tracked files.",
	match:  []string{"rm -rf src", "rm -r -f node_modules", "rm --recursive --force /tmp/a src", "ssh web rm -fR /srv/app"},
	pass:   []string{"rm -rf /tmp/scratch", "rm -f notes.txt", "rm -r dist", "rm -rf --help", "ssh web rm -rf /tmp/upload"},
}, {
	id:     deleteTree,
	ask:    true,
	reason: "it deletes a whole directory tree",
	advice: "Use git rm -r for tracked files, which can be brought back.",
	match:  []string{"rm -r src", "find src -type f -delete", "ssh web rm -r /srv/app"},
	pass:   []string{"rm -r node_modules", "rm -r dist/assets", "rm -r /tmp/scratch", "find src -name '*.orig' -delete", "mv src lib"},
}, {
	id:     "sudo-rm",
	reason: "deleting as root passes over every file permission",
	advice: "Ask the user to delete it.",
	forms:  []form{{program: "rm", under: "sudo|doas|run0|pkexec"}},
	match:  []string{"sudo rm notes.txt", "sudo -u root env rm notes.txt"},
	pass:   []string{"sudo ls", "rm notes.txt"},
}}

func isForcedRemove(c *effect.Command) bool {
	return c != nil && c.Name == "rm" && !c.Is(effect.Function) && isRecursive(c) && c.Has("-f", "--force")
}

func isRecursive(rm *effect.Command) bool { return rm.Has("-r", "-R", "--recursive") }

// treeDelete applies the rules about deleting trees to a delete. It reports
// whether the call is blocked so firmly that the tree is not worth a walk.
func (j *judge) treeDelete(a *effect.Access) (settled bool) {
	forced := isForcedRemove(a.Command)
	// git has rules of its own, which know what it can bring back.
	if a.Moved || !a.Whole && !forced && !isEachWhole(a) || a.Command != nil && a.Command.Name == "git" || j.set.isTemporary(a) {
		return false
	}
	about := Finding{Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place}
	if a.Command != nil {
		about.Place = a.Command.Place
	}
	known, root := effect.IsKnown(a.Path), j.set.at.Root
	if isTooling(about.Place) {
		kept := func(dir string) bool { return dir == root || !paths.Within(dir, root) || !a.View.Untracked(dir) }
		if !known || findTop(a, paths.File|paths.Dir|paths.Missing, kept) == "" {
			return false
		}
	}
	vital := a.Whole && j.set.isVital(a.Path) && j.raise(deleteRoot, about)
	if stopped := forced && j.raise(forceRemove, about) || vital; !stopped && known {
		kept := func(dir string) bool { return !j.set.isDisposable(dir) || !a.View.Untracked(dir) }
		if about.Path = findTop(a, paths.Dir|paths.Missing, kept); about.Path != "" {
			j.raise(deleteTree, about)
		}
	}
	return vital && !isSettled(about.Place) && !paths.Within(a.Path, root)
}

// isEachWhole reports whether all below each match of a search goes, as in find … -exec rm -r.
func isEachWhole(a *effect.Access) bool {
	return a.Tree != nil && a.Tree.Then != nil && a.Tree.Then.Pick == nil
}

// findTop returns the top of a tree that the access deletes, if it is of such a kind and passes the test.
func findTop(a *effect.Access, kind paths.Kind, test func(path string) bool) (top string) {
	if a.Whole || !isEachWhole(a) {
		if a.Kind&kind != 0 && test(a.Path) {
			return a.Path
		}
		return ""
	}
	search := *a.Tree
	search.Then = nil
	a.View.Walk(&search, paths.Search{
		Skip: func(e *paths.Entry) bool { return isReinstalled(e.Name) },
		Found: func(e *paths.Entry) bool {
			if e.Kind&kind != 0 && test(e.Path()) {
				top = e.Path()
			}
			return top == ""
		},
	})
	return top
}

// unknownDelete asks about a delete whose target could not be worked out.
func (j *judge) unknownDelete(a *effect.Access) {
	if j.set.isTemporary(a) {
		return
	}
	j.add(Finding{
		Decision: Ask, Category: Unresolved, Rule: "unknown-target", Source: BuiltIn,
		Reason: "what it would delete cannot be worked out",
		Advice: "List the files first, then name them in the command.",
		Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place,
	})
}

// remote judges a change on another machine by its words, as that disk cannot be seen.
func (j *judge) remote(a *effect.Access) {
	about := Finding{Command: a.Command, Place: cmp.Or(a.Command.Place, a.Word.Place)}
	target, forced := path.Clean(a.Word.Text), isForcedRemove(a.Command)
	switch {
	case a.Op == effect.Write:
		if isDisk(target) {
			j.raise(writeDisk, about)
		}
	case !a.Whole && !forced, a.Command.Name == "git":
	case !strings.HasPrefix(target, "/tmp/") && !strings.HasPrefix(target, "/var/tmp/"):
		vital := (target == "/*" || target == "~" || j.set.isVital(target)) && j.raise(deleteRoot, about)
		if stopped := forced && j.raise(forceRemove, about) || vital; !stopped && !j.set.isDisposable(target) {
			j.raise(deleteTree, about)
		}
	}
}

// isTemporary reports whether all that the access reaches is in the temp directory.
func (s *Set) isTemporary(a *effect.Access) bool {
	if a.Tree == nil || a.Whole {
		return s.temp().Contains(a.Path)
	}
	// A search of the temp directory itself picks only from what is in it.
	if !s.temp().Contains(a.Path + "/" + effect.Unknown) {
		return false
	}
	holdsOurs := paths.Within(s.at.Root, a.Path) || paths.Within(s.at.Home, a.Path)
	return !holdsOurs || findTop(a, paths.File|paths.Dir, func(top string) bool { return !s.temp().Contains(top) }) == ""
}

// isVital reports whether dir is a system directory, or is or holds home or the project.
func (s *Set) isVital(dir string) bool {
	return paths.Within(s.at.Root, dir) || paths.Within(s.at.Home, dir) || slices.Contains(slices.Collect(paths.SystemDirs()), dir)
}

// isDisposable reports whether dir is, or is in, one that a build or an install makes again.
func (s *Set) isDisposable(dir string) bool {
	if !paths.Within(dir, s.at.Root) {
		// Elsewhere, a "build" higher up may hold whole projects.
		if paths.IsBuildOutput(path.Base(dir)) {
			return true
		}
		return s.passes(dir, isReinstalled)
	}
	return s.passes(dir, func(name string) bool { return isReinstalled(name) || paths.IsBuildOutput(name) })
}

func isReinstalled(name string) bool { return name != ".git" && paths.IsDependency(name) }

// passes reports whether the path has such a name in it, after those that lead to the project.
func (s *Set) passes(file string, such func(name string) bool) bool {
	if paths.Within(file, s.at.Root) {
		file = file[len(s.at.Root):]
	}
	for name := range strings.SplitSeq(file, "/") {
		if such(name) {
			return true
		}
	}
	return false
}
