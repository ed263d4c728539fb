package undo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const (
	ledgerFile = "ledger"

	// lockGrace is how long past copyTimeout a call waits for its turn.
	lockGrace = 2 * time.Second

	// trimStep is how many expired files one call removes, which spreads that work thinly.
	trimStep = 16
)

// A ledger is the locked store, with the totals that spare each call a count of it.
//
// Its file is blanked while the store changes. If the process is killed, the next
// one finds no totals, and counts afresh.
type ledger struct {
	*Store
	file    *os.File
	batches []batch

	lastID uint64
	size   int64 // the room that the whole store takes
	fresh  int64 // the room that it has gained since the newest batch was started
}

// lock waits until no other process is changing the store.
func (s *Store) lock(deadline time.Time) (*ledger, error) {
	if s.dir == "" {
		return nil, errNoStore
	}
	file, err := create(s.path(ledgerFile), 0)
	if err != nil {
		return nil, err
	}
	l := &ledger{Store: s, file: file}
	if err := l.open(deadline); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// waitForLock locks an open file until it is closed.
func waitForLock(f *os.File, deadline time.Time) error {
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 5*time.Millisecond) {
		err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if !errors.Is(err, unix.EWOULDBLOCK) && !errors.Is(err, unix.EINTR) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("another process holds the lock on %s", f.Name())
		}
		time.Sleep(pause)
	}
}

func (l *ledger) open(deadline time.Time) (err error) {
	if err := waitForLock(l.file, deadline); err != nil {
		return err
	}
	if l.batches, err = l.Store.batches(); err != nil {
		return err
	}
	var stored, blank [3 * 8]byte
	n, _ := l.file.ReadAt(stored[:], 0)
	number := func(i int) uint64 { return binary.LittleEndian.Uint64(stored[i*8:]) }
	l.lastID, l.size, l.fresh = number(0), int64(number(1)), int64(number(2))
	if n < len(stored) || l.lastID == 0 || l.size < 0 || l.size > 2*l.maxSize {
		l.count()
	}
	_, err = l.file.WriteAt(blank[:], 0)
	return err
}

// unlock has no error to report: totals that are not written are counted afresh.
func (l *ledger) unlock() {
	var stored []byte
	for _, n := range [...]uint64{l.lastID, uint64(l.size), uint64(l.fresh)} {
		stored = binary.LittleEndian.AppendUint64(stored, n)
	}
	_, _ = l.file.WriteAt(stored, 0)
	_ = l.file.Close()
}

// count works out the totals from the store itself.
func (l *ledger) count() {
	l.lastID, l.size, l.fresh = 0, 0, 0
	for _, b := range l.batches {
		l.fresh = blockSize
		entries, _ := os.ReadDir(l.path(string(b))) // what cannot be listed cannot be trimmed either
		for _, e := range entries {
			l.fresh += roomOf(e)
		}
		l.size += l.fresh
	}
	for i := len(l.batches) - 1; i >= 0 && l.lastID == 0; i-- {
		lines, _ := l.journal(l.batches[i])
		for _, line := range lines {
			if c, ok := decode(line); ok {
				id, _ := strconv.ParseUint(c.ID, 10, 64)
				l.lastID = max(l.lastID, id)
			}
		}
	}
}

func roomOf(e fs.DirEntry) int64 {
	info, err := e.Info()
	if err != nil {
		return 0
	}
	return Room(info.Size())
}

func (l *ledger) newest() batch { return l.batches[len(l.batches)-1] }

func (l *ledger) grow(room int64) {
	l.size += room
	l.fresh += room
}

// openBatch starts a batch, unless the newest is still open.
func (l *ledger) openBatch() error {
	start := l.now()
	if len(l.batches) > 0 {
		last := l.newest().start()
		if start.Sub(last) < batchSpan && l.fresh < l.maxSize/batchesInFull {
			return nil
		}
		if next := last.Add(time.Millisecond); start.Before(next) { // as when the clock is set back
			start = next
		}
	}
	if err := os.Mkdir(l.path(string(batchAt(start))), 0o700); err != nil {
		return err
	}
	l.batches, l.fresh = append(l.batches, batchAt(start)), 0
	l.grow(blockSize)
	return nil
}

// clearStaging removes the copies that killed processes left half made.
func (l *ledger) clearStaging() {
	entries, _ := os.ReadDir(l.path(stagingDir))
	for _, e := range entries {
		var st unix.Stat_t // a clone has the modification time of its source
		path := l.path(stagingDir, e.Name())
		if unix.Lstat(path, &st) == nil && l.now().Sub(time.Unix(st.Ctim.Unix())) > 2*(copyTimeout+lockGrace) {
			_ = os.Remove(path)
		}
	}
}

// trim removes the oldest files until the store fits in maxSize, and then at
// most step files that have expired. The newest batch stays unless it has expired.
func (l *ledger) trim(maxSize int64, step int) {
	l.clearStaging()
	for len(l.batches) > 0 {
		oldest := l.batches[0]
		wanted := func() bool {
			if l.size > maxSize && len(l.batches) > 1 {
				return true
			}
			step--
			return step >= 0 && oldest.expired(l.now())
		}
		if !wanted() || !l.remove(oldest, wanted) {
			return
		}
		l.batches = l.batches[1:]
	}
}

// remove takes files out of a batch for as long as that is wanted, and reports
// whether it is gone. The journal goes first, so that no call is left with half its copies.
func (l *ledger) remove(b batch, wanted func() bool) bool {
	dir := l.path(string(b))
	unlink := func(name string) {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && os.RemoveAll(path) == nil {
			l.size -= Room(info.Size())
		}
	}
	unlink(journalFile)
	listing, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer listing.Close()
	for {
		names, _ := listing.Readdirnames(trimStep)
		if len(names) == 0 {
			break
		}
		for _, name := range names {
			if !wanted() {
				return false
			}
			unlink(name)
		}
	}
	if os.Remove(dir) != nil {
		return false
	}
	l.size -= blockSize
	return true
}
