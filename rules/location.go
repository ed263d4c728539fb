package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
)

// isTemporary reports whether all that the access reaches is in the temp directory.
func (s *Set) isTemporary(a *effect.Access) bool {
	if a.Tree == nil || a.Whole {
		return s.temp().Contains(a.Path)
	}
	// A search of the temp directory itself picks only from what is in it.
	if !s.temp().Contains(a.Path + "/" + effect.Unknown) {
		return false
	}
	return !pathname.Within(s.at.Root, a.Path) && !pathname.Within(s.at.Home, a.Path)
}

// isVital reports whether dir is a system directory, or is or holds home or the project.
func (s *Set) isVital(dir string) bool {
	return pathname.Within(s.at.Root, dir) || pathname.Within(s.at.Home, dir) || slices.Contains(slices.Collect(places.SystemDirs()), dir)
}

// isDisposable reports whether dir is, or is in, one that a build or an install makes again.
func (s *Set) isDisposable(dir string) bool {
	if !pathname.Within(dir, s.at.Root) {
		// Elsewhere, a "build" higher up may hold whole projects.
		if places.IsBuildOutput(path.Base(dir)) {
			return true
		}
		return s.leadsThrough(dir, isReinstalled)
	}
	return s.leadsThrough(dir, func(name string) bool { return isReinstalled(name) || places.IsBuildOutput(name) })
}

func isReinstalled(name string) bool { return name != ".git" && places.IsDependency(name) }

// leadsThrough reports whether the path has such a name in it, after those that lead to the project.
func (s *Set) leadsThrough(file string, such func(name string) bool) bool {
	return pathname.LeadsThrough(file, s.at.Root, such)
}

// isPackageTree reports whether a directory of this name holds only other
// people's files. Tools keep their user's tokens in .cache too.
func isPackageTree(name string) bool { return name != ".cache" && places.IsDependency(name) }

// outsideProject applies the rule of that name. The project takes in its linked worktrees.
func (j *judge) outsideProject(a *effect.Access) {
	if !j.set.confines || a.Op < effect.Write || !strings.HasPrefix(a.Path, "/") || j.set.isTemporary(a) {
		return
	}
	root := paths.InMainWorktree(j.set.at.Root)
	intoTemp := a.Kind == paths.Dir && a.Op == effect.Write && j.set.temp().Contains(a.Path+"/file")
	if !intoTemp && !pathname.Within(a.Path, "/dev") && !pathname.Within(a.Path, j.set.at.Root) && !pathname.Within(paths.InMainWorktree(a.Path), root) {
		j.raise(outsideProject, Finding{Access: a, Path: a.Path, Command: a.Command, Place: a.Word.Place})
	}
}
