package undo

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/textfile"
)

var (
	errNoCopy  = errors.New("its copy is no longer in the store")
	errDamaged = errors.New("its copy is damaged")
)

// A Restoration is what came of putting files back.
type Restoration struct {
	ID      string   // of the call that holds what was replaced, if anything was
	Back    []string // the files that are as they were, or the directories if there were only those
	Renamed []Rename
	Missed  []Miss // the files that were left as they are

	checkedDir string // the directory that was last seen to be reached through no link
}

// A Rename moved something out of the way that could not be replaced without deleting it.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Restore puts each of the entry's files back as it was. It deletes nothing:
// what it replaces is first kept, as a call of the given agent and project.
func (s *Store) Restore(e *Entry, agent, project string) Restoration {
	changes, as := e.Changes, Call{Agent: agent, Project: project, Text: "undo " + e.ID}
	if e.later > 0 {
		as.Text = "undo --since " + e.ID
	}
	var replaced []Source
	for _, c := range changes {
		if c.Before.Kind != Directory && c.Now.Kind != Directory { // those are moved aside
			replaced = append(replaced, Source{Path: c.Before.Path, Secret: c.Before.Secret})
		}
	}
	// Trimming now could remove the very copies that are wanted.
	id, missed := s.keep(as, replaced, math.MaxInt64)
	unkept := make(map[string]bool)
	for _, m := range missed {
		unkept[m.Path] = true
	}

	r := Restoration{ID: id}
	var made []*File
	for i := range changes { // in the order of paths, so a directory comes before its files
		f := &changes[i].Before
		if err := s.putBack(f, unkept[f.Path], &r); err != nil {
			r.Missed = append(r.Missed, Miss{Source{Path: f.Path, Secret: f.Secret}, cause(err)})
			continue
		}
		if f.Kind == Directory {
			made = append(made, f)
		} else {
			r.Back = append(r.Back, f.Path)
		}
	}
	if len(r.Back) == 0 {
		for _, dir := range made {
			r.Back = append(r.Back, dir.Path)
		}
	}
	for _, dir := range slices.Backward(made) { // last, as the mode may forbid writing
		dir.giveBack(dir.Path)
		if err := unix.Chmod(dir.Path, dir.Mode); err != nil {
			r.Missed = append(r.Missed, Miss{Source{Path: dir.Path}, err})
		}
	}
	_ = s.Tidy() // or else the next call trims the store
	return r
}

// putBack restores one file. Unkept says that no copy could be made of what is there.
func (s *Store) putBack(f *File, unkept bool, r *Restoration) error {
	if f.Kind == Directory {
		return r.makeDir(f.Path, 0o700)
	}
	if err := r.makeDir(filepath.Dir(f.Path), 0o777); err != nil {
		return err
	}
	ready := filepath.Join(filepath.Dir(f.Path), ".bulkhead-"+strconv.FormatUint(rand.Uint64(), 36))
	defer unix.Unlink(ready) //nolint:errcheck // it is gone, unless something failed
	if err := s.write(f, ready); err != nil {
		return err
	}
	switch now, err := describe(f.Path); {
	case err != nil:
		return err
	case unkept || now.Kind == Directory || now.Kind == Missing:
		if err := r.moveAside(f.Path); err != nil {
			return err
		}
	case f.Inode != 0 && f.Inode == now.Inode:
		// The call changed the file under its other names too, which a rename would leave as they are.
		return s.write(f, f.Path)
	}
	return os.Rename(ready, f.Path)
}

// write makes f at path.
func (s *Store) write(f *File, path string) error {
	if f.Kind == Link {
		defer f.giveBack(path)
		return os.Symlink(f.Target, path)
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	f.giveBack(path) // first, since that clears the set-user-ID bit
	return errors.Join(s.copyTo(to, f), unix.Fchmod(int(to.Fd()), f.Mode), to.Close())
}

// copyTo writes the kept content of f to w, and fails if that is not what was kept.
func (s *Store) copyTo(w io.Writer, f *File) error {
	batches, err := s.batches()
	if err != nil {
		return err
	}
	holder := s.find(f, batches)
	if holder == "" {
		return errNoCopy
	}
	found := File{Size: f.Size}
	if err := found.read(s.path(string(holder), f.Sum), w); err != nil {
		return err
	}
	if found.Sum != f.Sum {
		return errDamaged
	}
	return nil
}

// makeDir makes sure that path is a directory, reached through no link: one that
// has since been put on the way would lead the files somewhere else.
func (r *Restoration) makeDir(path string, perm os.FileMode) error {
	if path == r.checkedDir {
		return nil
	}
	if resolved, err := filepath.EvalSymlinks(path + "/"); err == nil && resolved == path {
		r.checkedDir = path
		return nil
	}
	if err := r.makeDir(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if f, err := describe(path); err != nil || f.Kind == Directory {
		return err
	}
	if err := r.moveAside(path); err != nil {
		return err
	}
	return os.Mkdir(path, perm)
}

// moveAside renames what is at path, if anything, to a name that is free.
func (r *Restoration) moveAside(path string) error {
	if !textfile.Exists(path) {
		return nil
	}
	// The longest name that file systems take is 255 bytes.
	dir, name := filepath.Split(path)
	base := dir + strings.ToValidUTF8(name[:min(len(name), 230)], "") + ".before-undo"
	to := base
	for n := 2; textfile.Exists(to); n++ {
		to = fmt.Sprintf("%s-%d", base, n)
	}
	if err := os.Rename(path, to); err != nil {
		return err
	}
	r.Renamed, r.checkedDir = append(r.Renamed, Rename{path, to}), ""
	return nil
}
