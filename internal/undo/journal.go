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

	"github.com/go-json-experiment/json/jsontext"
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

// escape gives a file's name the percent escapes of a URL, as a name need not be UTF-8, and JSON must.
func escape(name string) string { return (&url.URL{Path: name}).EscapedPath() }

// encode returns the line of a call that has files. The line break comes first, so that a line
// which a full disk cut short does not spoil the next.
//
// It spells out what encoding/json would, whose first use takes as long as to keep a file.
func (c *Call) encode() []byte {
	const usualFile = 256
	line := append(make(object, 0, usualFile*(len(c.Files)+1)), "\n{"...).text("id", c.ID).text("time", c.Time.Format(time.RFC3339Nano)).
		text("agent", c.Agent).text("project", escape(c.Project)).text("call", c.Text).name("files")
	separator := "["
	for _, f := range c.Files {
		line = append(line, separator+"{"...).text("path", escape(f.Path)).text("kind", string(f.Kind)).
			number("mode", uint64(f.Mode)).number("uid", uint64(f.UID)).number("gid", uint64(f.GID)).
			number("size", uint64(f.Size)).text("sha256", f.Sum).text("target", escape(f.Target)).number("inode", f.Inode)
		if f.Secret {
			line = append(line.name("secret"), "true"...)
		}
		line, separator = append(line, '}'), ","
	}
	return append(line, "]}"...)
}

// An object is JSON that ends within an object. Its methods add a member, unless that is empty.
type object []byte

func (o object) name(name string) object {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(o, `"`+name+`":`...)
}

func (o object) text(name, value string) object {
	if value != "" {
		o, _ = jsontext.AppendQuote(o.name(name), value) // it replaces bad UTF-8, and reports that
	}
	return o
}

func (o object) number(name string, value uint64) object {
	if value != 0 {
		o = strconv.AppendUint(o.name(name), value, 10)
	}
	return o
}

// decode reads a line, and reports whether it is whole and safe to act on.
func decode(line []byte) (c Call, ok bool) {
	err := json.Unmarshal(line, &c)
	unescape := func(name *string) {
		if err == nil {
			*name, err = url.PathUnescape(*name)
		}
	}
	unescape(&c.Project)
	for i := range c.Files {
		unescape(&c.Files[i].Path)
		unescape(&c.Files[i].Target)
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
	journal, err := create(l.path(string(l.newest()), journalFile), os.O_APPEND)
	if err != nil {
		return "", err
	}
	n, err := journal.Write(c.encode())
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
