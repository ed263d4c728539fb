package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
	"github.com/bulkhead/bulkhead/internal/textfile"
	"github.com/bulkhead/bulkhead/internal/warm"
)

const (
	streamBuffer = 64 << 10
	maxProjects  = 64
	maxWorkers   = 8
	batchLines   = 32

	// Calls leave nothing behind, so the heap is tiny and by default the collector would run all the time.
	streamGCPercent = 800
	streamHeap      = 36 << 20 // what a long stream goes through between two collections
)

// A stream answers the calls of check --jsonl. No call depends on another, so
// several workers each read a batch of lines, judge it, and write it in its turn.
type stream struct {
	opts *options

	readMu   sync.Mutex
	in       *bufio.Reader
	received time.Time     // when the lines in its buffer had all come
	isLong   bool          // more than a batch has come at once
	ended    bool          // there is no more to read
	written  chan struct{} // of the batch that was read last

	out  *bufio.Writer // belongs to the batch whose turn it is
	done chan error

	projectsMu sync.Mutex
	projects   *simplelru.LRU[string, *streamProject] // by the cwd of a line
}

// A batch is a few lines that came together.
type batch struct {
	lines    [][]byte
	received time.Time
	pauses   bool  // no whole line has come after them yet
	err      error // what ended the input after them

	turn    <-chan struct{} // closed once all earlier batches are written
	written chan<- struct{}
}

type streamProject struct {
	project
	checked time.Time // its rules and grants are current for lines that had come by then
}

func checkStream(opts *options, in io.Reader, out io.Writer) error {
	projects, err := simplelru.NewLRU[string, *streamProject](maxProjects, nil)
	if err != nil {
		return err
	}
	debug.SetGCPercent(streamGCPercent)

	s := &stream{
		opts: opts, projects: projects,
		in: bufio.NewReaderSize(in, streamBuffer), out: bufio.NewWriterSize(out, streamBuffer),
		written: make(chan struct{}), done: make(chan error, 1),
	}
	if _, err := s.projectAt("", time.Now()); err != nil {
		return err
	}
	close(s.written)
	// With more workers than cores, none is idle while a slow call holds up the output.
	for range min(4*runtime.GOMAXPROCS(0), maxWorkers) {
		go s.work()
	}
	return <-s.done
}

func (s *stream) work() {
	var verdicts bytes.Buffer
	encoder := json.NewEncoder(&verdicts)
	encoder.SetEscapeHTML(false)
	for b := s.readBatch(); b != nil; b = s.readBatch() {
		for _, line := range b.lines {
			if len(line) > streamBuffer { // it may take much memory, so judge only one such at a time
				<-b.turn
			}
			_ = encoder.Encode(s.answer(line, b.received)) // any verdict can be
		}
		<-b.turn
		_, err := verdicts.WriteTo(s.out)
		if b.pauses { // perhaps until the caller has these verdicts
			err = s.out.Flush()
		}
		if err != nil || b.err != nil {
			if !errors.Is(b.err, io.EOF) {
				err = cmp.Or(err, b.err)
			}
			s.done <- err
			return
		}
		close(b.written)
	}
}

// readBatch waits for one line, and returns it with some that came along. It returns nil at the end.
func (s *stream) readBatch() *batch {
	s.readMu.Lock()
	defer s.readMu.Unlock()
	if s.ended {
		return nil
	}
	b, waits := new(batch), !s.hasLine()
	for len(b.lines) < batchLines && !b.pauses {
		var line []byte
		line, _, b.err = textfile.AppendLine(nil, s.in, maxInput)
		if len(line) > 0 {
			b.lines = append(b.lines, line)
		}
		b.pauses = !s.hasLine()
	}
	if waits {
		s.received = time.Now()
	}
	if !b.pauses && !s.isLong {
		s.isLong = true
		warm.HugePages(streamHeap)
	}
	b.received, b.turn = s.received, s.written
	s.ended, s.written = b.err != nil, make(chan struct{})
	b.written = s.written
	return b
}

// hasLine reports whether a whole line can be read with no wait.
func (s *stream) hasLine() bool {
	rest, _ := s.in.Peek(s.in.Buffered())
	return bytes.IndexByte(rest, '\n') >= 0
}

func (s *stream) answer(line []byte, received time.Time) guard.Verdict {
	if len(line) > maxInput {
		return guard.Failure(fmt.Errorf("%w: a line may have at most %d MiB", guard.ErrTooLarge, maxInput>>20))
	}
	call, err := parseCall(textfile.Trim(line))
	if err != nil {
		return guard.Failure(fmt.Errorf("the line is not a call: %w", err))
	}
	p, err := s.projectAt(call.Dir, received)
	if err != nil {
		return guard.Failure(err)
	}
	call.Dir, call.Grants, call.Made = "", p.grants, received
	return p.Check(call)
}

func parseCall(line []byte) (call guard.Call, err error) {
	if len(line) == 0 {
		return call, errors.New("it is blank")
	}
	fields, err := jsonvalue.ReadObject(line)
	if err != nil {
		return call, err
	}
	var errs [3]error
	call.Command, errs[0] = fields.Text("command")
	call.Tool, errs[1] = fields.Text("tool")
	call.Dir, errs[2] = fields.Text("cwd")
	call.Input = fields["input"]
	err = cmp.Or(errs[:]...)
	// An empty command is a call, and a missing or null one is not.
	if err == nil && call.Tool == "" && !bytes.HasPrefix(fields["command"], []byte(`"`)) {
		err = errors.New(`it has neither a "command" nor a "tool"`)
	}
	return call, err
}

// projectAt returns the project of an agent that started in cwd, with rules and
// grants that are no older than the call.
func (s *stream) projectAt(cwd string, received time.Time) (project, error) {
	s.projectsMu.Lock()
	defer s.projectsMu.Unlock()
	if p, ok := s.projects.Get(cwd); ok && !p.checked.Before(received) {
		return p.project, nil
	} else if ok && !p.Stale() {
		p.loadGrants()
		p.checked = received
		return p.project, nil
	}
	dir := cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.opts.dir, dir)
	}
	p, err := openProject(s.opts, dir)
	if err != nil {
		return project{}, err
	}
	s.projects.Add(cwd, &streamProject{*p, received})
	return *p, nil
}
