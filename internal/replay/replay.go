// Package replay judges the tool calls in agents' past transcripts,
// against the rules and the disk as they are now.
package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

// maxLine is the longest line that is read. A longer one is passed over.
const maxLine = 16 << 20

// Options says what to replay, and against what.
type Options struct {
	// Paths are transcripts, and directories to search for them.
	Paths []string
	// Dir, if set, is an absolute path that stands in for the directory where each session started.
	Dir string
	// Examples is how many calls to keep for each rule.
	Examples int

	// Guard returns the guard of an agent that started in dir.
	Guard func(a *agent.Agent, dir string) (*guard.Guard, error)
	// Before, if set, returns the guard that the report is to compare it with.
	Before func(a *agent.Agent, dir string) (*guard.Guard, error)
	// Progress, if set, is told often how many bytes have been read.
	Progress func(done, total int64)
}

// A session is the run of an agent that one transcript records.
type session struct {
	file, start string
	agent       *agent.Agent
	// guards loads the rules at the first call. A guard is nil if they are broken.
	guards func() (now, before *guard.Guard)
}

// A job is one line to judge.
type job struct {
	*session
	dir    string // where calls run unless they say otherwise
	text   []byte
	number int // in its file
	order  int // among all lines
}

// A run reads lines in order on one goroutine, since a line's session depends
// on those before it, and judges them on all the others.
type run struct {
	Options
	started time.Time
	tally   *tally
	jobs    chan job
	// room bounds the bytes of the lines in hand, however many cores there are.
	room *semaphore.Weighted

	reader      *bufio.Reader
	buffer      []byte // of the line that was read last
	lines       int
	done, total int64
}

// Run replays the transcripts. Only a path that is missing is an error: any
// other trouble is counted in the report.
func Run(opts Options) (*Report, error) {
	r := &run{
		started: time.Now(),
		Options: opts,
		tally:   newTally(opts.Examples, opts.Before != nil),
		jobs:    make(chan job, 1024),
		room:    semaphore.NewWeighted(maxLine),
		reader:  bufio.NewReaderSize(nil, 256<<10),
	}
	files, total, err := find(opts.Paths, r.tally.problem)
	if err != nil {
		return nil, err
	}
	r.total = total

	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := range r.jobs {
				r.judge(j)
				r.room.Release(int64(len(j.text)))
			}
		})
	}
	for _, file := range files {
		if err := r.read(file); err != nil {
			r.tally.problem(err)
		}
	}
	close(r.jobs)
	workers.Wait()
	return r.tally.report(len(files)), nil
}

func (r *run) read(file string) (err error) {
	text, done, err := openTranscript(file)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, done()) }()
	r.reader.Reset(text)

	j := job{session: r.open(file, agent.ClaudeCode, "")}
	for {
		var size int
		r.buffer, size, err = textfile.AppendLine(r.buffer[:0], r.reader, maxLine)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case size == 0:
			return nil
		}
		line := textfile.Trim(r.buffer)
		r.lines, j.number, r.done = r.lines+1, j.number+1, r.done+int64(size)
		if isCompressed(file) {
			r.total += int64(size) // its full size is not known before
		}
		if r.Progress != nil {
			r.Progress(r.done, r.total)
		}
		if size > maxLine {
			r.tally.unreadable()
			continue
		} else if len(line) == 0 {
			continue
		}

		r.follow(&j, line)
		if err := r.room.Acquire(context.Background(), int64(len(line))); err != nil {
			return err
		}
		j.text, j.order = bytes.Clone(line), r.lines
		r.jobs <- j
	}
}

// follow moves j to the session or directory that the line announces. A session
// starts in the first directory named; after that, only a header or a new turn counts.
func (r *run) follow(j *job, line []byte) {
	front := line[:min(len(line), 128)] // where a record's type comes
	announces := bytes.Contains(front, []byte(`"session`)) || bytes.Contains(front, []byte(`"turn_context"`))
	namesFirstDir := j.start == "" && bytes.Contains(line, []byte(`"cwd"`))
	if !announces && !namesFirstDir {
		return
	}
	writer, dir, header := parseDir(line)
	if dir == "" {
		return
	}
	j.dir = dir
	if header || j.start == "" {
		j.session = r.open(j.file, writer, dir)
	}
}

// open returns the session of an agent that started in dir.
func (r *run) open(file string, a *agent.Agent, dir string) *session {
	s := &session{file: file, agent: a, start: dir}
	s.guards = sync.OnceValues(func() (now, before *guard.Guard) {
		now, err := r.Guard(a, cmp.Or(r.Dir, dir))
		if err == nil && r.Before != nil {
			before, err = r.Before(a, cmp.Or(r.Dir, dir))
		}
		if err != nil {
			r.tally.problem(err)
		}
		return now, before
	})
	return s
}

func (r *run) judge(j job) {
	calls, err := parseCalls(j.text, j.dir)
	if err != nil {
		r.tally.unreadable()
	}
	for _, call := range calls {
		now, before := j.guards()
		if now == nil {
			r.tally.unjudged()
			continue
		}
		if r.Dir != "" && j.start != "" && pathname.Within(call.Dir, j.start) {
			call.Dir = filepath.Join(r.Dir, strings.TrimPrefix(call.Dir, j.start))
		}
		call.Made = r.started
		v := now.Check(call)
		was := v
		if before != nil {
			was = before.Check(call)
		}
		r.tally.call(j, call, v, was)
	}
}
