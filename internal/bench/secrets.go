package main

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/corpus"
	"github.com/bulkhead/bulkhead/internal/secret"
)

const searchCommand = "grep -n TODO src/app.js"

// manySecrets returns a settings file with n generated secrets, and the last of them.
func manySecrets(n int) (text, last string) {
	var lines strings.Builder
	for i := range n {
		last = fmt.Sprintf("sk-%x", sha256.Sum256(fmt.Append(nil, i)))[:40]
		fmt.Fprintf(&lines, "SERVICE%d_KEY=%s\n", i, last)
	}
	return lines.String(), last
}

// withSecrets returns a project with n secrets in its .env, and the last of them.
func (b *bench) withSecrets(n int) (f *corpus.Fixture, last string, err error) {
	settings, last := manySecrets(n)
	f, err = b.project(0)
	if err == nil {
		err = os.WriteFile(filepath.Join(f.Project, ".env"), []byte(settings), 0o600)
	}
	return f, last, err
}

//go:embed calls.go
var sourceCode string

// sampleOutput returns so many bytes of what a command might print.
func sampleOutput(size int) string { return strings.Repeat(sourceCode, size/len(sourceCode)+1)[:size] }

// resultCall is Claude Code's hook, called after a command with what it printed.
func (b *bench) resultCall(f *corpus.Fixture, command, output string) process {
	return process{in: f, argv: []string{b.guard, "hook", "claude-code"}, stdin: jsonLine(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": "bench", "cwd": f.Project, "tool_name": "Bash",
		"tool_input": map[string]string{"command": command}, "tool_response": map[string]string{"stdout": output, "stderr": ""},
	})}
}

// secrets compares the hook after a call with the one before it, and times masking alone.
func (b *bench) secrets() (figures []figure, err error) {
	large, err := b.large()
	if err != nil {
		return nil, err
	}
	for _, row := range []struct {
		name   string
		in     *corpus.Fixture
		target float64
	}{
		{"a hook with nothing to mask", b.small, 1.1},
		{"the same among 50,000 files", large, 0},
	} {
		t, err := b.timeInTurns(rounds(300, b.resultCall(row.in, searchCommand, sampleOutput(1000)), b.hookCall(row.in, searchCommand)))
		if err != nil {
			return nil, err
		}
		figures = append(figures, timed(row.name, t[0], "the hook before the call", t[1], row.target))
	}

	const size, rate = 50_000_000, 500_000_000
	settings, key := manySecrets(200)
	var m secret.Masker
	m.AddSettings(".env", []byte(settings), nil)
	output, times := []byte(jsonLine(sampleOutput(size)+key)), make([]time.Duration, 5)
	for i := range times {
		start := time.Now()
		if masked, err := m.JSON(output); masked == nil {
			return nil, errors.Join(err, errors.New("the secret is not masked"))
		}
		times[i] = time.Since(start)
	}
	return append(figures, timed("masking 50 MB of JSON, with 200 secrets", percentile(times, 50), "500 MB/s", size*time.Second/rate, 1)), nil
}
