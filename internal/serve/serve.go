// Package serve is the engine behind the pi extension and the OpenCode plugin. It
// reads requests as JSON lines, and gives each one line in reply.
package serve

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/hub"
	"github.com/bulkhead/bulkhead/internal/session"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
)

const (
	maxRequest  = 64 << 20 // a write carries the whole file
	defaultWait = 60_000   // milliseconds, for a person or the hub
)

// Run serves one session of pi until in ends. It calls configure for the guard of
// each new directory or environment.
func Run(in io.Reader, out io.Writer, configure func(dir string, env []string) guard.Config) error {
	s := server{configure: configure}
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRequest)
	for lines.Scan() {
		r, err := s.handle(lines.Bytes())
		if err != nil {
			r = reply{Error: err.Error()}
		}
		r.Version = version
		if err := enc.Encode(&r); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a request is over the limit of %d MiB", maxRequest>>20)
	}
	return lines.Err()
}

type server struct {
	configure func(dir string, env []string) guard.Config
	state     snapshot

	// The setting of the last request, and what was made for it.
	dir, shell string
	env        []string
	hub        hub.Hub
	host       session.Host
}

func (s *server) handle(line []byte) (reply, error) {
	var req request
	if err := json.Unmarshal(line, &req); err != nil {
		return reply{}, fmt.Errorf("not a request: %w", err)
	}
	isPi := req.Agent == "" || req.Agent == agent.Pi.Name
	switch {
	case req.Version != version:
		return reply{}, fmt.Errorf("the extension speaks version %d, and this binary %d: run `bulkhead install %s` again", req.Version, version, cmp.Or(req.Agent, agent.Pi.Name))
	case !slices.Contains([]string{"call", "result", "command", "complete", "status"}, req.Op):
		return reply{}, fmt.Errorf("unknown op %.40q", req.Op)
	case isPi && req.Mode != "continue" && req.Mode != "hard-stop":
		return reply{}, fmt.Errorf("unknown mode %.40q", req.Mode)
	case !filepath.IsAbs(req.Dir):
		return reply{}, errors.New("cwd is not an absolute path")
	case req.Env == nil && s.env == nil:
		return reply{}, errors.New("the first request has no env")
	}
	if !isPi {
		if req.Env != nil {
			s.env = req.Env
		}
		return s.forward(&req)
	}
	s.follow(&req)

	session := &s.state.Memory
	switch req.Op {
	case "call":
		return s.call(&req), nil
	case "result":
		return reply{Output: session.Mask(s.host, guard.Call{Tool: req.Tool, Input: req.Input}, req.Output, req.Copies)}, nil
	case "command":
		return s.command(&req), nil
	case "complete":
		return reply{Completions: session.Complete(s.host, req.Name, req.Args)}, nil
	}
	status, notice := session.Status(s.host)
	return reply{Status: status, Notice: notice}, nil
}

// follow brings the session and the rules up to date with the request.
func (s *server) follow(req *request) {
	if req.State != nil {
		s.state = *req.State
	}
	if req.Turn != s.state.Turn {
		s.state.Turn = req.Turn
		s.state.Memory.EndTurn()
	}

	moved := req.Dir != s.dir || req.Shell != s.shell || req.Env != nil && !slices.Equal(req.Env, s.env)
	s.dir, s.shell = req.Dir, req.Shell
	if req.Env != nil {
		s.env = req.Env
	}
	if moved || s.host.Guard == nil || s.host.Guard.Stale() {
		s.hub = hub.Find(s.dir, s.getenv)
		cfg := s.configure(s.dir, s.env)
		cfg.Own = append(cfg.Own, s.hub.Own()...)
		cfg.Zsh = filepath.Base(s.shell) == "zsh"
		g, err := guard.New(cfg)
		s.host = session.Host{Guard: g, Err: err, Dir: paths.Real(s.dir), Home: paths.Real(s.getenv("HOME")), Stored: state.Find(s.getenv), Escalates: s.hub.Endpoint != "", Team: s.hub.Team()}
	}
	s.host.HardStop, s.host.Dialogs, s.host.Rewrites = req.Mode == "hard-stop", req.UI, req.Rewrites
}

func (s *server) call(req *request) reply {
	call := guard.Call{Tool: req.Tool, Input: req.Input}
	var out session.Outcome
	switch a := req.Answer; {
	case a == nil:
		out = s.state.Memory.Check(s.host, call)
		if out.Decision == guard.Allow && len(out.Events) == 0 {
			return reply{Decision: out.Decision.String(), Input: out.Input, Note: out.Note}
		}
	case a.Error != "":
		out = s.state.Memory.Resume(s.host, call, session.Answer{Err: errors.New(a.Error)})
	case s.state.Asked != "":
		out = s.state.Memory.Resume(s.host, call, hub.ParseReply(a.Text, s.state.Asked))
	default:
		out = s.state.Memory.Resume(s.host, call, session.Answer{Text: a.Text})
	}

	r := s.report(call, out)
	r.Decision, r.Reason, r.Halt = out.Decision.String(), out.Reason, out.Halt
	r.Input, r.Note = out.Input, out.Note
	s.state.Asked = ""
	if d := out.Dialog; d != nil {
		r.Dialog = &dialog{d.Title, d.Options, s.wait("BULKHEAD_DIALOG_TIMEOUT_MS")}
	}
	if e := out.Escalation; e != nil {
		r.Escalation = &escalation{s.hub.Endpoint, s.hub.Request(*e), s.wait("AGENT_HUB_ASK_TIMEOUT_MS")}
		s.state.Asked = r.Escalation.Request.ID
	}
	return r
}

// command runs a slash command, or carries on with one whose dialog has been answered.
func (s *server) command(req *request) reply {
	if req.Answer != nil {
		return s.report(guard.Call{}, s.state.Memory.AnswerCommand(s.host, req.Answer.Text))
	}
	out := s.state.Memory.Command(s.host, req.Name, req.Args)
	r := s.report(guard.Call{}, out)
	if d := out.Dialog; d != nil {
		r.Dialog = &dialog{d.Title, d.Options, s.wait("BULKHEAD_DIALOG_TIMEOUT_MS")}
	}
	return r
}

// report logs an outcome that may have changed the session, and starts its reply.
func (s *server) report(call guard.Call, out session.Outcome) reply {
	s.log(call, out)
	status, _ := s.state.Memory.Status(s.host)
	return reply{Notice: out.Notice, Status: status, Log: out.Events, State: &s.state}
}

// wait returns the milliseconds in the named variable, if a timer can take them.
func (s *server) wait(name string) int {
	if ms, err := strconv.ParseFloat(strings.TrimSpace(s.getenv(name)), 64); err == nil && ms >= 1 {
		return int(min(ms, math.MaxInt32))
	}
	return defaultWait
}

func (s *server) getenv(name string) string {
	return environ.Get(s.env, name)
}
