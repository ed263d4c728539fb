package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/bulkhead/bulkhead/internal/sys"
)

const (
	// stagingDir holds copies while they are written, so that the store is not locked meanwhile.
	stagingDir = "staging"
	turnFile   = "turn"

	// largeFile is the size from which a file is worth a try at a clone, and a search of every batch.
	largeFile = 256 << 10
	// maxInMemory bounds the smaller files that go from memory straight into a batch, which takes half as long as staging.
	maxInMemory = 8 << 20
)

// Why a file was not kept, apart from the system's own errors.
var (
	ErrTooLarge error = tooLargeError{}
	errTooSlow  error = tooSlowError{}
)

// These are types so that no hook pays for their text as it starts.
type (
	tooLargeError struct{}
	tooSlowError  struct{}
)

func (tooLargeError) Error() string { return fmt.Sprintf("one call may keep only %d MiB", MaxCall>>20) }
func (tooSlowError) Error() string  { return fmt.Sprint("copying took more than ", copyTimeout) }

// A Source is a file to keep.
type Source struct {
	Path      string // absolute, with the links above it resolved
	Secret    bool   // its content must never be shown
	KeepFirst bool   // it is kept before those that are not
}

// A Miss is a file that could not be kept.
type Miss struct {
	Source
	Err error
}

// A pending file is on its way into the store.
type pending struct {
	File
	keepFirst bool
	inMemory  bool
	content   []byte // if it is in memory
	staged    string // or else its new copy, if the store had none
	err       error
}

// Keep stores the sources as they are now, as the files of a call of which only
// Agent, Project and Text are set. It passes over those that do not exist, and
// returns those that it could not keep. Where not all fit, the small ones are kept.
func (s *Store) Keep(call Call, sources []Source) []Miss {
	_, missed := s.keep(call, sources, s.maxSize)
	return missed
}

// keep also returns the call's ID, if it stored any file. It trims the store to maxSize.
func (s *Store) keep(call Call, sources []Source, maxSize int64) (id string, missed []Miss) {
	deadline := time.Now().Add(copyTimeout)
	files := fitInRoom(sources, s.maxCall)
	if len(files) == 0 {
		return "", nil
	}
	readAll(files, deadline)
	if s.dir != "" && slices.ContainsFunc(files, s.isLargeAndNew) {
		defer s.takeTurn()()
	}
	err := s.stageAll(files, deadline)
	if err == nil && slices.ContainsFunc(files, func(f pending) bool { return f.err == nil }) {
		id, err = s.commit(call, files, maxSize, deadline.Add(lockGrace))
	}
	for _, f := range files {
		if f.staged != "" {
			_ = os.Remove(f.staged) // or else a later call clears it away
		}
		if err := cmp.Or(f.err, err); err != nil {
			missed = append(missed, Miss{Source{f.Path, f.Secret, f.keepFirst}, cause(err)})
		}
	}
	return id, missed
}

// Oversize returns the sources that [Store.Keep] would leave out for their size. It writes nothing.
func Oversize(sources []Source) (missed []Miss) {
	for _, f := range fitInRoom(sources, MaxCall) {
		if errors.Is(f.err, ErrTooLarge) {
			missed = append(missed, Miss{Source{f.Path, f.Secret, f.keepFirst}, f.err})
		}
	}
	return missed
}

// fitInRoom describes the sources that exist, in the order in which they are kept,
// and marks those that do not fit in the room.
func fitInRoom(sources []Source, room int64) []pending {
	files := make([]pending, 0, len(sources))
	for _, source := range sources {
		f, err := describe(source.Path)
		f.Secret = source.Secret
		if err != nil || f.Kind != Missing {
			files = append(files, pending{File: f, keepFirst: source.KeepFirst, err: err})
		}
	}
	slices.SortStableFunc(files, func(a, b pending) int {
		switch {
		case a.keepFirst == b.keepFirst:
			return cmp.Compare(a.Size, b.Size)
		case a.keepFirst:
			return -1
		}
		return 1
	})
	for i := range files {
		if need := Room(files[i].Size); need <= room {
			room -= need
		} else {
			files[i].err = ErrTooLarge
		}
	}
	return files
}

// readAll takes the sum of each file, and holds the first small ones in memory.
func readAll(files []pending, deadline time.Time) {
	room := int64(maxInMemory)
	for i := range files {
		if f := &files[i]; f.Size < largeFile && Room(f.Size) <= room {
			f.inMemory, room = true, room-Room(f.Size)
		}
	}
	sys.InParallel(len(files), func(i int) {
		switch f := &files[i]; {
		case f.err != nil || f.Kind != Regular:
		case time.Now().After(deadline):
			f.err = errTooSlow
		case f.inMemory:
			f.content, f.err = f.load()
		default:
			f.err = f.read(f.Path, deadlineWriter(deadline))
		}
	})
}

func (f pending) needsStaging() bool { return f.err == nil && f.Kind == Regular && !f.inMemory }

func (s *Store) isLargeAndNew(f pending) bool {
	if f.err != nil || f.Size < largeFile {
		return false
	}
	batches, _ := s.batches() // staging reports the error
	return s.find(&f.File, batches) == ""
}

// takeTurn waits a while for other processes that are copying large files, and returns
// the function that ends the turn. Many hooks may want the same file at once, and
// all but the first then find its copy made.
func (s *Store) takeTurn() (end func()) {
	turn, err := create(s.path(turnFile), 0)
	if err != nil {
		return func() {} // staging fails likewise, and says why
	}
	_ = waitForLock(turn, time.Now().Add(copyTimeout/2)) // going ahead only wastes work
	return func() { _ = turn.Close() }
}

// stageAll makes a copy of each file whose content the store lacks. This is slow, so the ledger is not locked yet.
func (s *Store) stageAll(files []pending, deadline time.Time) error {
	if s.dir == "" {
		return errNoStore
	}
	if !slices.ContainsFunc(files, pending.needsStaging) {
		return nil
	}
	batches, err := s.batches()
	if err != nil {
		return err
	}
	staged := make(map[string]bool)
	for i := range files {
		f := &files[i]
		if f.needsStaging() && !staged[f.Sum] && s.find(&f.File, searched(f, batches)) == "" {
			f.err = s.stage(f, deadline)
			staged[f.Sum] = f.err == nil
		}
	}
	return nil
}

// deadlineWriter is a writer that drops what it is given, and fails once its time has come.
type deadlineWriter time.Time

func (t deadlineWriter) Write(p []byte) (int, error) {
	if time.Now().After(time.Time(t)) {
		return 0, errTooSlow
	}
	return len(p), nil
}

// searched returns the batches in which it pays to look for a copy of f.
func searched(f *pending, batches []batch) []batch {
	if f.Size < largeFile {
		return batches[max(0, len(batches)-2):]
	}
	return batches
}

// stage copies f. Its sum is taken anew from the copy, as the file may be changing.
func (s *Store) stage(f *pending, deadline time.Time) (err error) {
	f.staged = s.path(stagingDir, strconv.FormatUint(rand.Uint64(), 36))
	defer func() {
		if err != nil { // on a full disk, the next file needs the room
			_ = os.Remove(f.staged)
		}
	}()
	if f.Size >= largeFile {
		if size, ok := cloned(f.Path, f.staged); ok {
			f.Size = size
			return f.read(f.staged, deadlineWriter(deadline))
		}
	}
	to, err := create(f.staged, os.O_TRUNC)
	if err != nil {
		return err
	}
	return errors.Join(f.read(f.Path, io.MultiWriter(deadlineWriter(deadline), to)), to.Close())
}

// cloned tries to clone a file, and returns the clone's size.
func cloned(from, to string) (size int64, ok bool) {
	content, err := openContent(from)
	if err != nil {
		return 0, false
	}
	defer content.Close()
	if clone(content, to) != nil {
		return 0, false
	}
	f, err := describe(to)
	return f.Size, err == nil
}

// commit moves the copies into the newest batch, and adds the call to its journal.
func (s *Store) commit(call Call, files []pending, maxSize int64, deadline time.Time) (id string, err error) {
	l, err := s.lock(deadline)
	if err != nil {
		return "", err
	}
	defer l.unlock()
	if err := l.openBatch(); err != nil {
		return "", err
	}
	call.Files = make([]File, 0, len(files))
	for i := range files {
		f := &files[i]
		if f.err == nil && f.Kind == Regular {
			f.err = l.place(f, deadline)
		}
		if f.err == nil {
			call.Files = append(call.Files, f.File)
		}
	}
	if len(call.Files) == 0 {
		return "", nil
	}
	slices.SortFunc(call.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	id, err = l.record(call)
	l.trim(maxSize, trimStep)
	return id, err
}

// place makes sure that the newest batch holds a copy of f. One in an older batch
// is moved up, so that it lasts as long as the latest call that needs it.
func (l *ledger) place(f *pending, deadline time.Time) error {
	newest := l.newest()
	to := l.path(string(newest), f.Sum)
	switch holder := l.find(&f.File, searched(f, l.batches)); holder {
	case newest:
		return nil
	case "":
	default:
		return os.Rename(l.path(string(holder), f.Sum), to)
	}
	if f.inMemory {
		return l.write(f.content, to)
	}
	if f.staged == "" { // the copy that was there has just been trimmed
		if err := l.stage(f, deadline); err != nil {
			return err
		}
	}
	if err := os.Rename(f.staged, l.path(string(newest), f.Sum)); err != nil {
		return err
	}
	f.staged = ""
	l.grow(Room(f.Size))
	return nil
}

// write puts a copy into the newest batch. If the process is killed meanwhile, the copy is short, and so is never found.
func (l *ledger) write(content []byte, path string) error {
	to, err := create(path, os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = to.Write(content)
	if err := errors.Join(err, to.Close()); err != nil {
		_ = os.Remove(path) // on a full disk, the next file needs the room
		return err
	}
	l.grow(Room(int64(len(content))))
	return nil
}
