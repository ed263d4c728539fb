package paths

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths/internal/git"
)

// gitState is what a disk has read of git's.
type gitState struct {
	git.Host
	byRoot map[string]*git.Repository
	byDir  map[string]*git.Repository // for recent directories; nil outside any
}

func (d *Disk) git() *gitState {
	if d.gitState == nil {
		d.gitState = &gitState{Host: git.Host{
			Home: d.Home, Getenv: d.getenv, Read: d.View().readSetting, Refuses: d.refuses, Work: &d.budget().Budget,
		}}
	}
	return d.gitState
}

// repositoryOf returns the nearest working tree at or above the resolved path on the real disk, or nil.
func (d *Disk) repositoryOf(path string) *git.Repository {
	if !d.reaches(path) || len(path) >= pathname.Max {
		return nil
	}
	g := d.git()
	r, known := g.byDir[path]
	if known {
		return r
	}
	listed, isListed := d.listings.get(path)
	r = g.byRoot[path]
	if r == nil && (!isListed || listed.kindOf(".git") != 0) && d.node(pathname.Join(path, ".git")).kind&Missing == 0 {
		r = g.Open(path)
		put(&g.byRoot, path, r)
	}
	if r == nil && path != "/" {
		r = d.repositoryOf(pathname.Parent(path))
	}
	remember(&g.byDir, path, r)
	return r
}

// owner returns the working tree whose index would list path.
func (d *Disk) owner(path string) *git.Repository {
	if d.node(path).kind&Dir == 0 {
		path = pathname.Parent(path)
	}
	return d.repositoryOf(path)
}

// readSetting returns the text of an ignore file or one of git's, or "". Of
// several it takes the one that says least, so that doubt hides no file from a search.
func (v View) readSetting(path string) string {
	texts, err := v.readSmall(path)
	if err != nil || v.HasChanges() && v.Kind(path)&Missing != 0 {
		return ""
	}
	return slices.MinFunc(texts, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

// readSmall is ReadFile for git's files, most of which do not exist.
func (v View) readSmall(path string) ([]string, error) {
	const limit = 16 << 20 // packed-refs can be large
	if v.Kind(path) == Missing {
		return nil, fs.ErrNotExist
	}
	return v.ReadFile(path, limit)
}

// GitConfig returns the value that git would use in dir for a key such as
// "alias.co". Read returns the text of one of git's files, or "".
func (v View) GitConfig(dir, key string, read func(path string) string) (value string, ok bool) {
	d := v.attached().disk
	return d.git().Config(d.repositoryOf(dir), read).Get(key)
}

// A Repository is a git working tree as it was before the call. A nil one knows nothing.
//
// Questions of history start git, with plumbing that only reads. Where they
// report false git could not answer, and the work in question counts as unsaved.
type Repository struct {
	Root string

	disk *Disk
	git  *git.Repository
}

// Git returns the working tree that holds the resolved directory, or nil.
func (v View) Git(dir string) *Repository {
	d := v.attached().disk
	if r := d.repositoryOf(dir); r != nil {
		return &Repository{r.Root, d, r}
	}
	return nil
}

// GitDir returns the directory with its settings and refs, which all its worktrees share.
func (r *Repository) GitDir() string {
	if r == nil {
		return ""
	}
	return r.git.Common()
}

// Worktrees returns the root of each working tree of the repository, the main
// one first if there is one, and the paths at which a change to that list would show.
func (r *Repository) Worktrees() (roots, records []string) {
	if r == nil {
		return nil, nil
	}
	return r.git.Worktrees()
}

// Worktree returns the worktree that holds a file and the git directory that
// all worktrees of its repository share. The call itself may have added that worktree.
func (v View) Worktree(file string) (worktree, repository string) {
	for dir := range pathname.Upward(path.Dir(file)) {
		link := path.Join(dir, ".git")
		if v.Kind(link) == Dir {
			return dir, link
		}
		if text, err := v.Head(link, pathname.Max); err == nil {
			own := strings.TrimSpace(strings.TrimPrefix(text, "gitdir:"))
			if !path.IsAbs(own) {
				own = path.Join(dir, own)
			}
			if worktrees := path.Dir(own); path.Base(worktrees) == "worktrees" {
				own = path.Dir(worktrees)
			}
			return dir, own
		}
	}
	return "", ""
}

// InMainWorktree returns the place in a repository's main working tree that stands
// for a resolved directory of a linked one. For any other directory it returns dir.
func InMainWorktree(dir string) string {
	d := &Disk{Real: []string{dir}}
	r := d.repositoryOf(dir)
	if r == nil || r.Dir == pathname.Join(r.Root, ".git") {
		return dir
	}
	// Any folder can claim to be a worktree, so the repository must say so too.
	roots, _ := r.Worktrees()
	if !slices.Contains(roots, r.Root) || r.Common() != pathname.Join(roots[0], ".git") {
		return dir
	}
	return pathname.Join(roots[0], pathname.Below(dir, r.Root))
}

// Branch returns the branch that is checked out, or "" if none is.
func (r *Repository) Branch() string {
	if r == nil {
		return ""
	}
	return r.git.Branch()
}

// HasBranch reports whether there is a local branch of that name.
func (r *Repository) HasBranch(name string) bool { return r != nil && r.git.HasBranch(name) }

// Conflicted reports whether the file at path, or any below it, is in a conflict that is not resolved.
func (r *Repository) Conflicted(path string) (conflicted bool) {
	if r != nil && pathname.Within(path, r.Root) {
		r.git.Index.Each(pathname.Below(path, r.Root), func(e *git.Entry) bool {
			conflicted = e.Conflicted
			return !conflicted
		})
	}
	return conflicted
}

// AtHead returns the text that HEAD holds for a file, unless the file may not be opened.
func (r *Repository) AtHead(file string) (text string, ok bool) {
	if r == nil || !pathname.Within(file, r.Root) || r.disk.refuses(file) {
		return "", false
	}
	if before := r.disk.View(); r.disk.node(file).kind == File && before.Class(file) == Committed {
		if texts, err := before.readSmall(file); err == nil {
			return texts[0], true
		}
	}
	return r.git.AtHead(r.git.Index.Spelling(pathname.Below(file, r.Root)))
}

// Differing returns the absolute paths at which two revisions differ.
func (r *Repository) Differing(from, to string) (files []string, ok bool) {
	if r == nil {
		return nil, false
	}
	files, ok = r.git.Differing(from, to)
	for i, rel := range files {
		files[i] = pathname.Join(r.Root, rel)
	}
	return files, ok
}

// Stranded counts the commits of tip that would be left on no ref, were the
// branches in gone deleted and the revisions in keep given one. In gone, "HEAD"
// is the branch that is checked out. A revision that does not exist has no commits.
func (r *Repository) Stranded(tip string, gone []string, keep ...string) (commits int, ok bool) {
	if r == nil {
		return 0, false
	}
	return r.git.Stranded(tip, gone, keep)
}
