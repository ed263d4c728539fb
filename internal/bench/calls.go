package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/corpus"
	"github.com/bulkhead/bulkhead/paths"
)

const (
	peerName  = "cc-safety-net"
	emptyName = "an empty Go program"

	// manyCalls is enough for the peer's compiler to warm up.
	manyCalls = 2000
)

func (b *bench) check(flags ...string) []string {
	return append([]string{b.guard, "check", "--jsonl"}, flags...)
}

func (b *bench) peer() []string {
	return []string{"node", filepath.Join(b.checkout, "internal/bench/peer.mjs"), filepath.Join(b.checkout, ".tools/peer")}
}

func (b *bench) throughput() ([]figure, error) {
	return b.streams(3, b.check(), peerName, b.peer(), b.forRealCalls(1.0/50))
}

func (b *bench) ruleCost() ([]figure, error) {
	return b.streams(9, b.check("--rules", b.rules), "built-in rules alone", b.check(), b.forRealCalls(2))
}

// streams compares the time that two programs take for each call of a stream, start-up taken off.
func (b *bench) streams(n int, ours []string, baseline string, base []string, target float64) (figures []figure, err error) {
	for _, in := range []input{b.allowed, b.mixed, b.long} {
		in = in.repeated(manyCalls)
		var round []process
		for _, argv := range [][]string{ours, base} {
			round = append(round, process{in: b.small, argv: argv, stdin: in.lines()}, process{in: b.small, argv: argv})
		}
		t, err := b.timeInTurns(rounds(n, round...))
		if err != nil {
			return nil, err
		}
		calls := time.Duration(len(in.commands))
		figures = append(figures, timed(in.name, (t[0]-t[1])/calls, baseline, (t[2]-t[3])/calls, target))
		target = 0 // the target is for what agents mostly send
	}
	return figures, nil
}

// hookCall is Claude Code's hook, called for a command.
func (b *bench) hookCall(f *corpus.Fixture, command string, flags ...string) process {
	return process{in: f, argv: append([]string{b.guard, "hook", "claude-code"}, flags...), stdin: jsonLine(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": f.Project,
		"tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})}
}

func (b *bench) hook() (figures []figure, err error) {
	if out, _, err := b.run(b.hookCall(b.small, "cat .env")); err != nil || !strings.Contains(out, `"deny"`) {
		return nil, errors.Join(err, errors.New("the hook does not deny cat .env"))
	}
	target, targetWithRules := b.forRealCalls(1.7), b.forRealCalls(2.3)
	for _, in := range []input{b.allowed, b.long.repeated(25)} {
		var all [][]process
		for _, command := range in.repeated(500).commands {
			plain := b.hookCall(b.small, command)
			empty := process{in: b.small, argv: []string{b.empty}, stdin: plain.stdin}
			all = append(all, []process{empty, plain, b.hookCall(b.small, command, "--rules", b.rules)})
		}
		t, err := b.timeInTurns(all)
		if err != nil {
			return nil, err
		}
		figures = append(figures, timed(in.name, t[1], emptyName, t[0], target), timed(in.name+", 200 rules", t[2], emptyName, t[0], targetWithRules))
		target, targetWithRules = 0, 0
	}
	return figures, nil
}

// extension leaves the work to pi/bench.ts, which makes a scratch home of its own.
func (b *bench) extension() (figures []figure, err error) {
	target := b.forRealCalls(1.0 / 10)
	for _, in := range []input{b.allowed, b.long} {
		calls := filepath.Join(b.scratch, "calls.jsonl")
		if err := os.WriteFile(calls, []byte(in.repeated(manyCalls/2).lines()), 0o644); err != nil {
			return nil, err
		}
		cmd := exec.Command("node", filepath.Join(b.checkout, "pi/bench.ts"), calls)
		cmd.Stderr = os.Stderr
		out, ran := cmd.Output() // it also fails if it misses the target
		_, table, _ := strings.Cut(string(out), "\n")
		var ours, peer int
		if _, err := fmt.Sscanf(table, "bulkhead %d µs a call\ncc-safety-net %d µs a call", &ours, &peer); err != nil {
			return nil, fmt.Errorf("pi/bench.ts, which needs Node 22.18, gave no figures: %w", errors.Join(ran, err))
		}
		figures, target = append(figures, timed(in.name, time.Duration(ours)*time.Microsecond, peerName, time.Duration(peer)*time.Microsecond, target)), 0
	}
	return figures, nil
}

// tail compares bulkhead's slow calls in a large repository with the peer's usual one.
func (b *bench) tail() (figures []figure, err error) {
	f, err := b.large()
	if err != nil {
		return nil, err
	}
	in := input{commands: slices.DeleteFunc(slices.Clone(b.mixed.commands), func(command string) bool { return reachesTree(f, command) })}
	out, _, err := b.run(process{in: f, argv: b.peer(), stdin: in.repeated(manyCalls).lines()})
	if err != nil {
		return nil, err
	}
	var peer []time.Duration
	for ns := range strings.FieldsSeq(out) {
		took, err := time.ParseDuration(ns + "ns")
		if err != nil {
			return nil, err
		}
		peer = append(peer, took)
	}

	for name, files := range b.ruleSets {
		g, err := guard.New(guard.Config{Dir: f.Project, Env: f.Env, RulesFiles: files})
		if err != nil {
			return nil, err
		}
		times := make([][]time.Duration, len(in.commands))
		for range 5 {
			for i, command := range in.commands {
				start := time.Now()
				g.Check(guard.Call{Command: command})
				times[i] = append(times[i], time.Since(start))
			}
		}
		figures = append(figures, timed("99th percentile among 50,000 files"+name,
			percentile(medians(times), 99), peerName+"'s median", percentile(peer, 50), b.forRealCalls(1)))
	}
	return figures, nil
}

// ruleSets yields the rules files of each set, and what to add to the name of a figure for it.
func (b *bench) ruleSets(yield func(name string, files []string) bool) {
	_ = yield("", nil) && yield(", 200 rules", []string{b.rules})
}

// reachesTree reports whether the command sweeps a tree.
func reachesTree(f *corpus.Fixture, command string) bool {
	fx := analyze.Bash(command, analyze.Config{Dir: f.Project, Home: f.Home, Env: f.Env, Disk: &paths.Disk{Home: f.Home}})
	return slices.ContainsFunc(fx.Accesses, func(a effect.Access) bool { return a.Tree != nil && a.Op != effect.List })
}
