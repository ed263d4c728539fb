package undo

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/bulkhead/bulkhead/internal/textfile"
)

// Tidy removes all that has expired or does not fit, which a hook does only a little at a time.
func (s *Store) Tidy() error {
	if s.dir == "" || !textfile.Exists(s.dir) {
		return nil
	}
	l, err := s.lock(time.Now().Add(copyTimeout))
	if err != nil {
		return err
	}
	defer l.unlock()
	l.trim(s.maxSize, math.MaxInt)
	return nil
}

// A Summary is what a check of the store found.
type Summary struct {
	Calls   int
	Size    int64
	Damaged int      // journal lines that cannot be read, and copies that are missing or short
	Foreign []string // stores of other formats, which this build leaves alone
}

// Check tidies the store, counts it afresh, and fails if a copy could not be kept in it.
func (s *Store) Check() (sum Summary, err error) {
	l, err := s.lock(time.Now().Add(copyTimeout))
	if err != nil {
		return sum, err
	}
	lastID := l.lastID
	l.count()
	l.lastID = max(l.lastID, lastID)
	l.trim(s.maxSize, math.MaxInt)
	l.unlock()

	sum.Size = l.size
	for _, b := range l.batches {
		lines, err := s.journal(b)
		if err != nil {
			return sum, err
		}
		for _, line := range lines {
			c, ok := decode(line)
			if !ok {
				sum.Damaged++
				continue
			}
			sum.Calls++
			for _, f := range c.Files {
				if f.Kind == Regular && s.find(&f, []batch{b}) == "" && s.find(&f, l.batches) == "" {
					sum.Damaged++
				}
			}
		}
	}
	formats, _ := os.ReadDir(filepath.Dir(s.dir))
	for _, e := range formats {
		if e.IsDir() && e.Name() != format {
			sum.Foreign = append(sum.Foreign, filepath.Join(filepath.Dir(s.dir), e.Name()))
		}
	}
	return sum, s.probe()
}

// probe writes a block, as a copy would.
func (s *Store) probe() error {
	f, err := create(s.path(stagingDir, fmt.Sprint("probe-", os.Getpid())), os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = f.Write(make([]byte, blockSize))
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}
