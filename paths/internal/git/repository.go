// Package git reads what git knows of a working tree: its settings, its index
// and its history.
//
// All but history is read from git's files, as a process would cost more than
// the rest of a verdict. History is put to git itself, in history.go.
package git

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/budget"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/sys"
)

// A Host is the world in which repositories are read, for one tool call.
type Host struct {
	Home   string
	Getenv func(name string) string
	// Read returns the text of a small file, or "" if there is none or it may not be opened.
	Read func(path string) string
	// Refuses reports whether a file of the working tree may not be opened.
	Refuses func(path string) bool
	Work    *budget.Budget

	proofs budget.Budget
}

// maxProofSteps bounds the work of proving that files are saved, by reading them
// or by asking git. Past it they count as unsaved, and the rest of the call is still judged.
const maxProofSteps = 1_500_000

// mayProve counts the work of one such proof, and reports whether to go ahead.
func (h *Host) mayProve(steps int) bool {
	h.proofs.Limit = maxProofSteps
	return h.proofs.Spend(steps) && h.Work.Spend(steps)
}

// A Repository is a working tree with its git directory. It remembers what it
// has read, and is not safe for concurrent use.
type Repository struct {
	Root  string // of the working tree; "" for a bare repository
	Dir   string // holds its HEAD and its index
	Index Index

	host    *Host
	common  string
	staged  *stagedFiles
	answers map[string]answer // by git's arguments
}

// Open returns the repository whose .git is in root, or nil.
func (h *Host) Open(root string) *Repository {
	dir := pathname.Join(root, ".git")
	if !isDir(dir) { // a link, a linked worktree or a submodule
		if named, ok := strings.CutPrefix(h.Read(dir), "gitdir:"); ok {
			dir = relativeTo(root, strings.TrimSpace(named))
		}
		dir = resolved(dir)
		if !isDir(dir) {
			return nil
		}
	}
	return &Repository{Root: root, Dir: dir, Index: Index{host: h, root: root, dir: dir}, host: h}
}

// OpenBare returns the repository in dir, which has no working tree.
func (h *Host) OpenBare(dir string) *Repository { return &Repository{Dir: dir, host: h} }

// Common returns the git directory that all worktrees of the repository share.
func (r *Repository) Common() string {
	if r.common == "" {
		r.common = r.Dir
		if named := strings.TrimSpace(r.host.Read(r.Dir + "/commondir")); named != "" {
			r.common = resolved(relativeTo(r.Dir, named))
		}
	}
	return r.common
}

// Worktrees returns the root of each working tree, the main one first, and the files that record them.
func (r *Repository) Worktrees() (roots, records []string) {
	if main, ok := strings.CutSuffix(r.Common(), "/.git"); ok {
		roots = append(roots, main)
	} else if r.Common() == r.Dir {
		roots = append(roots, r.Root)
	}
	dir := r.Common() + "/worktrees"
	records = append(records, dir)
	_ = sys.ReadDir(dir, func(name []byte, _ uint32) bool { // most repositories have none
		records = append(records, dir+"/"+string(name)+"/gitdir")
		return true
	})
	for _, record := range records[1:] {
		if root, ok := strings.CutSuffix(strings.TrimSpace(r.host.Read(record)), "/.git"); ok {
			roots = append(roots, resolved(relativeTo(pathname.Parent(record), root)))
		}
	}
	return roots, records
}

func isDir(path string) bool {
	st, err := sys.Lstat(path)
	return err == nil && sys.Type(st.Mode) == unix.S_IFDIR
}

// resolved returns the path with its links followed, or as it is if it leads nowhere.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func relativeTo(dir, path string) string {
	if strings.HasPrefix(path, "/") {
		return path
	}
	return pathname.Join(dir, path)
}
