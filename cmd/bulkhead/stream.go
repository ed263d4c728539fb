package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

const (
	streamBuffer = 64 << 10
	maxProjects  = 64
	maxWorkers   = 8
)

// A stream answers the calls of check --jsonl, in batches: all the lines that have come in so far.
type stream struct {
	opts     *options
	received time.Time // when the batch in hand was read

	mu       sync.Mutex
	projects *simplelru.LRU[string, *streamProject] // by the cwd of a line
}

type streamProject struct {
	*project
	checked time.Time // the batch for which its rules are known to be current
}

func checkStream(opts *options, in io.Reader, out io.Writer) error {
	projects, err := simplelru.NewLRU[string, *streamProject](maxProjects, nil)
	if err != nil {
		return err
	}
	// Calls leave nothing behind, so the heap is tiny and the collector would run all the time.
	debug.SetGCPercent(400)

	s := &stream{opts: opts, projects: projects}
	if _, err := s.projectAt(""); err != nil {
		return err
	}
	r, w := bufio.NewReaderSize(in, streamBuffer), bufio.NewWriterSize(out, streamBuffer)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for {
		lines, readErr := readBatch(r)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		for _, verdict := range s.answerAll(lines) {
			if err := encoder.Encode(verdict); err != nil {
				return err
			}
		}
		// The next read may wait for a caller who waits for these verdicts.
		if err := w.Flush(); err != nil || readErr != nil {
			return err
		}
	}
}

// readBatch waits for one line, and returns it with the whole lines that came
// along. They are valid until the next read.
func readBatch(r *bufio.Reader) (lines [][]byte, err error) {
	for {
		line, err := readLine(r)
		if len(line) > 0 {
			lines = append(lines, line)
		}
		if rest, _ := r.Peek(r.Buffered()); err != nil || bytes.IndexByte(rest, '\n') < 0 {
			return lines, err
		}
	}
}

// readLine returns the next line, which is valid until the next read. Of a line
// longer than maxInput it keeps only enough to show that.
func readLine(r *bufio.Reader) ([]byte, error) {
	var long []byte
	for {
		part, err := r.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if long == nil && !more {
			return part, err
		}
		if len(long) <= maxInput {
			long = append(long, part...)
		}
		if !more {
			return long, err
		}
	}
}

// answerAll judges the lines on several cores, since no call depends on another.
func (s *stream) answerAll(lines [][]byte) []guard.Verdict {
	s.received = time.Now()
	verdicts := make([]guard.Verdict, len(lines))
	var taken atomic.Int64
	work := func() {
		for i := taken.Add(1) - 1; i < int64(len(lines)); i = taken.Add(1) - 1 {
			verdicts[i] = s.answer(lines[i])
		}
	}
	var others sync.WaitGroup
	for range min(len(lines), runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return verdicts
}

func (s *stream) answer(line []byte) guard.Verdict {
	if len(line) > maxInput {
		return guard.Failure(fmt.Errorf("%w: a line may have at most %d MiB", guard.ErrTooLarge, maxInput>>20))
	}
	call, err := parseCall(textfile.Trim(line))
	if err != nil {
		return guard.Failure(fmt.Errorf("the line is not a call: %w", err))
	}
	p, err := s.projectAt(call.Dir)
	if err != nil {
		return guard.Failure(err)
	}
	call.Dir, call.Grants, call.Made = "", p.grants, s.received
	return p.Check(call)
}

func parseCall(line []byte) (call guard.Call, err error) {
	if len(line) == 0 {
		return call, errors.New("it is blank")
	}
	// A struct would take "Command", which is some other field, for "command".
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(line, &fields); err != nil && json.Valid(line) {
		return call, errors.New("it is not a JSON object")
	} else if err != nil {
		return call, fmt.Errorf("it is not a JSON object (%w)", err)
	}
	for _, field := range [...]struct {
		key string
		to  *string
	}{{"command", &call.Command}, {"tool", &call.Tool}, {"cwd", &call.Dir}} {
		if value := fields[field.key]; value != nil && json.Unmarshal(value, field.to) != nil {
			return call, fmt.Errorf("its %q is not a string", field.key)
		}
	}
	// An empty command is a call, and a missing or null one is not.
	if call.Tool == "" && !bytes.HasPrefix(fields["command"], []byte(`"`)) {
		return call, errors.New(`it has neither a "command" nor a "tool"`)
	}
	call.Input = fields["input"]
	return call, nil
}

// projectAt returns the project of an agent that started in cwd. Its rules and
// grants are looked at again for each batch.
func (s *stream) projectAt(cwd string) (*project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p, ok := s.projects.Get(cwd); ok && p.checked.Equal(s.received) {
		return p.project, nil
	} else if ok && !p.Stale() {
		p.loadGrants()
		p.checked = s.received
		return p.project, nil
	}
	dir := cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.opts.dir, dir)
	}
	p, err := openProject(s.opts, dir)
	if err == nil {
		s.projects.Add(cwd, &streamProject{p, s.received})
	}
	return p, err
}
