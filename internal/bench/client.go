package main

import (
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/corpus"
)

// An op is something that bulkhead can be asked to do.
type op string

const (
	judge op = "judge" // a command
	keep  op = "keep"  // judge a command, and copy the files that it destroys
	undo  op = "undo"  // the last call
	mask  op = "mask"  // a command's output
	view  op = "view"  // the project's .env
)

type request struct {
	Op      op     `json:"op"`
	Command string `json:"command"`
	Output  string `json:"output"`
}

// A reply has no text for a call that passes, or for an output that stays as it is.
type reply struct {
	Text string        `json:"text"`
	Took time.Duration `json:"took"`
}

// A client sends requests through one of bulkhead's interfaces, in one project.
type client func(request) (reply, error)

// interfaces are the ways to reach bulkhead, each with what it offers.
var interfaces = []struct {
	name string
	ops  []op
	open func(*bench, *corpus.Fixture) (client, error)
}{
	{"library", []op{judge, keep, mask}, (*bench).libraryClient},
	{"CLI", []op{judge, undo, view}, (*bench).commandClient},
	{"hook", []op{judge, keep, mask}, (*bench).hookClient},
	{"pi", []op{judge, keep, undo, mask}, nodeClient("pi")},
	{"OpenCode", []op{judge, keep, mask}, nodeClient("opencode")},
}

func (b *bench) libraryClient(f *corpus.Fixture) (client, error) {
	g, err := guard.New(guard.Config{Dir: f.Project, Env: f.Env})
	return func(r request) (reply, error) {
		call, output, start := guard.Call{Command: r.Command}, json.RawMessage(jsonLine(r.Output)), time.Now()
		if r.Op == mask {
			masked := g.Mask(call, output)
			return reply{string(masked), time.Since(start)}, nil
		}
		v := g.Keep(g.Check(call), "bench")
		return reply{v.Advice, time.Since(start)}, nil
	}, err
}

func (b *bench) commandClient(f *corpus.Fixture) (client, error) {
	return func(r request) (reply, error) {
		switch r.Op {
		case undo:
			return b.replyOf(process{in: f, argv: []string{b.guard, "undo", "--yes"}})
		case view:
			return b.replyOf(process{in: f, argv: []string{b.guard, "env"}})
		default:
			printed, err := b.replyOf(process{in: f, argv: b.check(), stdin: jsonLine(guard.Call{Command: r.Command})})
			var v guard.Verdict
			err = errors.Join(err, json.Unmarshal([]byte(printed.Text), &v))
			return reply{v.Advice, printed.Took}, err
		}
	}, nil
}

func (b *bench) hookClient(f *corpus.Fixture) (client, error) {
	return func(r request) (reply, error) {
		if r.Op == mask {
			return b.replyOf(b.resultCall(f, r.Command, r.Output))
		}
		return b.replyOf(b.hookCall(f, r.Command))
	}, nil
}

func (b *bench) replyOf(p process) (reply, error) {
	text, took, err := b.run(p)
	return reply{text, took}, err
}

// nodeClient opens the extension or the plugin of an agent, in a Node that lasts until [bench.stopServers].
func nodeClient(agent string) func(*bench, *corpus.Fixture) (client, error) {
	return func(b *bench, f *corpus.Fixture) (client, error) {
		cmd := process{in: f, argv: []string{"node", "--no-warnings", filepath.Join(b.checkout, "internal/bench/agent.mjs"), agent}}.command()
		cmd.Stdin = nil
		requests, errIn := cmd.StdinPipe()
		replies, errOut := cmd.StdoutPipe()
		if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
			return nil, err
		}
		b.servers = append(b.servers, server{cmd, requests})
		decoder := json.NewDecoder(replies)
		return func(r request) (answer reply, err error) {
			_, err = io.WriteString(requests, jsonLine(r))
			if err == nil {
				err = decoder.Decode(&answer)
			}
			return answer, err
		}, nil
	}
}

// A server is a process that ends with its input.
type server struct {
	*exec.Cmd
	input io.Closer
}

func (b *bench) stopServers() (err error) {
	for _, s := range b.servers {
		err = errors.Join(err, s.input.Close(), s.Wait())
	}
	b.servers = nil
	return err
}
