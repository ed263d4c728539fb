package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/bulkhead/bulkhead/internal/redact"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

const (
	logFile    = "log.jsonl"
	oldLogFile = "log.1.jsonl"

	maxLogSize  = 2 << 20 // of each of the two files
	maxText     = 2000    // bytes of any one field
	maxFindings = 10
)

// The actions of entries that are not stops. That of a stop is its decision.
const (
	ActionGrant  = "grant"
	ActionRevoke = "revoke"
)

// An Entry is one line of the log.
type Entry struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent"`  // its name, or cli for the user's own commands
	Action  string    `json:"action"` // block, ask, grant or revoke
	Project string    `json:"project,omitempty"`

	// A stop names its call: a bash command, or a tool and the paths given to it.
	Tool     string    `json:"tool,omitempty"`
	Call     string    `json:"call,omitempty"`
	Findings []Finding `json:"findings,omitempty"`

	// A grant or a revocation names its pattern.
	Pattern string `json:"pattern,omitempty"`
	Scope   string `json:"scope,omitempty"` // once, turn, session, or a duration
}

// A Finding is what the log keeps of one reason for a stop.
type Finding struct {
	Category string `json:"category"`
	Rule     string `json:"rule,omitempty"`
	Source   string `json:"source,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Path     string `json:"path,omitempty"`
}

// Log appends e with its version and the present time, credentials masked and
// long fields cut. An error from it must never change a verdict.
func (d Dir) Log(e Entry) error {
	e.Version, e.Time = version, time.Now().UTC().Truncate(time.Millisecond)
	e.Findings = slices.Clone(e.Findings[:min(len(e.Findings), maxFindings)])
	fields := []*string{&e.Tool, &e.Call, &e.Pattern}
	for i := range e.Findings {
		f := &e.Findings[i]
		fields = append(fields, &f.Reason, &f.Path)
	}
	for _, field := range fields {
		*field = redact.Text(*field, maxText)
	}
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(e); err != nil {
		return err
	}
	return d.locked(func() error { return d.appendLine(line.Bytes()) })
}

func (d Dir) appendLine(line []byte) error {
	path := d.path(logFile)
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(line)) > maxLogSize {
		if err := os.Rename(path, d.path(oldLogFile)); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if endsMidLine(f) {
		line = append([]byte{'\n'}, line...)
	}
	_, err = f.Write(line)
	return errors.Join(err, f.Close())
}

// endsMidLine reports whether a writer was cut off, as by a full disk.
func endsMidLine(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = f.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// Entries returns the log, oldest first, and the number of lines left out for
// being damaged or of a newer format.
func (d Dir) Entries() (entries []Entry, unread int, err error) {
	if _, err := os.Stat(string(d)); errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	// The lock keeps a rotation from falling between the two reads.
	var files [2][]byte
	err = d.locked(func() (err error) {
		for i, name := range []string{oldLogFile, logFile} {
			if files[i], err = textfile.Read(d.path(name)); err != nil {
				return err
			}
		}
		return nil
	})
	for _, data := range files {
		for line := range bytes.Lines(textfile.Trim(data)) {
			var e Entry
			if json.Unmarshal(line, &e) == nil && e.Version == version {
				entries = append(entries, e)
			} else {
				unread++
			}
		}
	}
	return entries, unread, err
}

// CheckLog returns the reason why the log cannot be written, if there is one.
func (d Dir) CheckLog() error {
	return d.locked(func() error { return d.appendLine(nil) })
}
