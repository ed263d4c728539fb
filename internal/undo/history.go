package undo

import (
	"io"
	"iter"
	"slices"
)

// An Entry is a call with only the files that it changed.
type Entry struct {
	Call
	Changes []Change

	later int // how many later calls it takes in
}

// A Change is a file as it was before a call, and as it is now.
type Change struct {
	Before, Now File

	again bool // the file has changed since the next call found it
}

// undone reports whether the file is as it was before the call.
func (c *Change) undone() bool { return c.Before.same(&c.Now) }

// standing returns the changes that are not undone.
func (e *Entry) standing() []Change {
	return slices.DeleteFunc(slices.Clone(e.Changes), func(c Change) bool { return c.undone() })
}

// PutBack is the state of a change that is undone.
const PutBack = "put back"

// State says in a word what has become of the file.
func (c *Change) State() string {
	switch {
	case c.undone():
		return PutBack
	case c.Now.Kind == Missing:
		return "deleted"
	case c.Now.Kind != c.Before.Kind:
		return "replaced"
	}
	return "changed"
}

// calls yields the calls that have not expired, newest first.
func (s *Store) calls(yield func(Call, error) bool) {
	batches, err := s.batches()
	if err != nil {
		yield(Call{}, err)
		return
	}
	for _, b := range slices.Backward(batches) {
		lines, err := s.journal(b)
		if err != nil && !yield(Call{}, err) {
			return
		}
		for _, line := range lines {
			if c, ok := decode(line); ok && s.now().Sub(c.Time) <= MaxAge && !yield(c, nil) {
				return
			}
		}
	}
}

// History yields the chosen calls that changed a file, newest first, with the chosen files.
//
// Nothing is recorded after a call. It is taken to have changed a file if the
// next copy of that file differs from its own, or, failing one, the file does now.
func (s *Store) History(choice Choice) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		t := timeline{next: make(map[string]File), now: make(map[string]*File)}
		for c, err := range s.calls {
			if e := t.stepBack(c, choice); (err != nil || len(e.Changes) > 0) && !yield(e, err) {
				return
			}
		}
	}
}

// A timeline follows the files backwards through the calls.
type timeline struct {
	next map[string]File  // the oldest copy that has been passed
	now  map[string]*File // what is on the disk
}

func (t *timeline) stepBack(c Call, choice Choice) Entry {
	e := Entry{Call: c}
	for _, before := range c.Files {
		after, wasKept := t.next[before.Path]
		t.next[before.Path] = before
		if wasKept && before.same(&after) || !choice.includes(&c, &before) {
			continue
		}
		now := t.onDisk(&before)
		again := wasKept && !after.same(new(t.onDisk(&after)))
		if change := (Change{before, now, again}); wasKept || !change.undone() {
			e.Changes = append(e.Changes, change)
		}
	}
	return e
}

// onDisk returns what is at the path of a kept file. It is read only if its size does not tell the two apart.
func (t *timeline) onDisk(kept *File) File {
	f := t.now[kept.Path]
	if f == nil {
		found, _ := describe(kept.Path) // one that cannot be seen fails when it is put back
		f = &found
		t.now[kept.Path] = f
	}
	if f.Kind == Regular && f.Sum == "" && f.Size == kept.Size {
		_ = f.read(f.Path, io.Discard) // likewise
	}
	return *f
}
