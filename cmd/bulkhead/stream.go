package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/bulkhead/bulkhead/guard"
)

const (
	streamBuffer = 64 << 10
	maxProjects  = 64
)

// A stream answers the calls of check --jsonl.
type stream struct {
	opts     *options
	in       io.Reader
	out      *bufio.Writer
	projects *simplelru.LRU[string, *streamProject] // by the cwd of a line
	reads    int                                    // how often the input was read
}

type streamProject struct {
	*project
	checked int // the count of reads when its rules were last known to be current
}

func checkStream(opts *options, in io.Reader, out io.Writer) error {
	projects, err := simplelru.NewLRU[string, *streamProject](maxProjects, nil)
	if err != nil {
		return err
	}
	s := &stream{opts: opts, in: in, out: bufio.NewWriterSize(out, streamBuffer), projects: projects}
	if _, err := s.projectAt(""); err != nil {
		return err
	}
	lines, encoder := bufio.NewReaderSize(s, streamBuffer), json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	for {
		line, err := readLine(lines)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if verdict, ok := s.answer(line); ok {
			if err := encoder.Encode(&verdict); err != nil {
				return err
			}
		}
		if err != nil {
			return s.out.Flush()
		}
	}
}

// Read delivers the verdicts so far, since it may wait for a caller who waits for them.
func (s *stream) Read(p []byte) (int, error) {
	if err := s.out.Flush(); err != nil {
		return 0, err
	}
	s.reads++
	return s.in.Read(p)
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

// answer returns the verdict for a line. A blank line has none.
func (s *stream) answer(line []byte) (guard.Verdict, bool) {
	if len(line) > maxInput {
		return guard.Failure(fmt.Errorf("%w: a line may have at most %d MiB", guard.ErrTooLarge, maxInput>>20)), true
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(byteOrderMark))); len(line) == 0 {
		return guard.Verdict{}, false
	}
	call, err := parseCall(line)
	if err != nil {
		return guard.Failure(fmt.Errorf("the line is not a call: %w", err)), true
	}
	p, err := s.projectAt(call.Dir)
	if err != nil {
		return guard.Failure(err), true
	}
	call.Dir, call.Grants = "", p.grants
	return p.Check(call), true
}

func parseCall(line []byte) (guard.Call, error) {
	var fields struct {
		guard.Call
		Command *string `json:"command"` // an empty command is a call, and a missing one is not
	}
	err := json.Unmarshal(line, &fields)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return guard.Call{}, errors.New("it is not a JSON object")
		}
		return guard.Call{}, fmt.Errorf("its %q is not a string", strings.TrimPrefix(wrong.Field, "Call."))
	}
	switch {
	case err != nil:
		return guard.Call{}, fmt.Errorf("it is not JSON (%w)", err)
	case fields.Command != nil:
		fields.Call.Command = *fields.Command
	case fields.Tool == "":
		return guard.Call{}, errors.New(`it has neither a "command" nor a "tool"`)
	}
	return fields.Call, nil
}

// projectAt returns the project of an agent that started in cwd. Its rules and
// grants are looked at again whenever new input has come in.
func (s *stream) projectAt(cwd string) (*project, error) {
	if p, ok := s.projects.Get(cwd); ok && p.checked == s.reads {
		return p.project, nil
	} else if ok && !p.Stale() {
		p.loadGrants()
		p.checked = s.reads
		return p.project, nil
	}
	dir := cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.opts.dir, dir)
	}
	p, err := openProject(s.opts, dir)
	if err == nil {
		s.projects.Add(cwd, &streamProject{p, s.reads})
	}
	return p, err
}
