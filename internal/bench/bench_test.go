package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bulkhead/bulkhead/guard"
)

func TestFigure(t *testing.T) {
	tests := []struct {
		figure figure
		want   string
	}{
		{timed("a", 25*time.Microsecond, "b", 2*time.Millisecond, 1.0/50), "| r | a | 25 µs | b: 2.00 ms | 1/80 | ≤ 1/50 | yes |"},
		{timed("a | c", 36*time.Millisecond, "b", 20*time.Millisecond, 1.7), `| r | a \| c | 36 ms | b: 20 ms | 1.8 | ≤ 1.7 | **no** |`},
		{sized("a", 12<<20, "b", 8<<20, 0), "| r | a | 12.0 MiB | b: 8.0 MiB | 1.5 |  |  |"},
	}
	for _, tt := range tests {
		if diff := cmp.Diff(tt.want, tt.figure.line("r")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

// The inputs are what the table says they are.
func TestInputs(t *testing.T) {
	text, err := os.ReadFile("rules.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(string(text), "\n  - "); n != 200 {
		t.Errorf("rules.yaml has %d rules", n)
	}
	b, err := newBench(t.TempDir(), false)
	if err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(b.long.commands[0], "\n"); n != 500 {
		t.Errorf("the long script has %d lines", n)
	}
	f, err := b.project(100)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]guard.Decision{b.long.commands[0]: guard.Allow}
	for _, s := range sweeping {
		want[s.command] = s.want
	}
	for _, files := range [][]string{nil, {"rules.yaml"}} {
		g, err := guard.New(guard.Config{Dir: f.Project, Env: f.Env, RulesFiles: files})
		if err != nil {
			t.Fatal(err)
		}
		for command, decision := range want {
			if v := g.Check(guard.Call{Command: command}); v.Decision != decision {
				t.Errorf("%.60q with %v: got %v, want %v: %s", command, files, v.Decision, decision, v.Advice)
			}
		}
	}
}
