package undo

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const journalFile = "calls.jsonl"

// A Call is one line of a journal: a call, and its files as they were before it.
type Call struct {
	ID      string    `json:"id"` // a number that counts up
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`
	Project string    `json:"project"`
	Text    string    `json:"call"` // the command, or the tool and its file, with no secret in it
	Files   []File    `json:"files"`
}

// names returns the fields that hold names of files. Those need not be UTF-8, as
// JSON must, so they are stored with the percent escapes of a URL.
func (c *Call) names() []*string {
	names := []*string{&c.Project}
	for i := range c.Files {
		names = append(names, &c.Files[i].Path, &c.Files[i].Target)
	}
	return names
}

// encode returns the call's line. The line break comes first, so that a line
// which a full disk cut short does not spoil the next.
func (c Call) encode() ([]byte, error) {
	c.Files = slices.Clone(c.Files)
	for _, name := range c.names() {
		*name = (&url.URL{Path: *name}).EscapedPath()
	}
	line, err := json.Marshal(&c)
	return append([]byte{'\n'}, line...), err
}

// decode reads a line, and reports whether it is whole and safe to act on.
func decode(line []byte) (c Call, ok bool) {
	err := json.Unmarshal(line, &c)
	for _, name := range c.names() {
		if err == nil {
			*name, err = url.PathUnescape(*name)
		}
	}
	return c, err == nil && c.ID != "" && !slices.ContainsFunc(c.Files, isMalformed)
}

func isMalformed(f File) bool {
	if !filepath.IsAbs(f.Path) || f.Path != filepath.Clean(f.Path) {
		return true
	}
	switch f.Kind {
	case Regular:
		sum, err := hex.DecodeString(f.Sum)
		return err != nil || len(sum) != 32 || f.Size < 0
	case Link:
		return f.Target == ""
	}
	return f.Kind != Directory
}

// record gives the call its ID and time, and appends it to the newest journal.
func (l *ledger) record(c Call) (id string, err error) {
	l.lastID++
	c.ID, c.Time = strconv.FormatUint(l.lastID, 10), l.now().UTC().Truncate(time.Millisecond)
	line, err := c.encode()
	if err != nil {
		return "", err
	}
	journal, err := create(l.path(string(l.newest()), journalFile), os.O_APPEND)
	if err != nil {
		return "", err
	}
	n, err := journal.Write(line)
	if end, err := journal.Seek(0, io.SeekCurrent); err == nil && n > 0 {
		l.grow(Room(end))
		if before := end - int64(n); before > 0 {
			l.grow(-Room(before))
		}
	}
	return c.ID, errors.Join(err, journal.Close())
}

// journal returns the lines of a batch's journal, newest first. They are left to
// [decode], as there may be thousands, and an undo seldom needs more than one.
func (s *Store) journal(b batch) (lines [][]byte, err error) {
	data, err := os.ReadFile(s.path(string(b), journalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	lines = slices.Collect(bytes.Lines(bytes.TrimSpace(data)))
	slices.Reverse(lines)
	return lines, err
}
