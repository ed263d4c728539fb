package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/corpus"
)

// A process is a program to start in a scratch project, with that project's home.
type process struct {
	in    *corpus.Fixture
	argv  []string
	stdin string
	quiet bool // its output goes to /dev/null, so that no time is spent on a pipe
}

func (p process) command() *exec.Cmd {
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Dir, cmd.Env = p.in.Project, append(slices.Clip(p.in.Env), "PATH="+os.Getenv("PATH"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(p.stdin), os.Stderr
	return cmd
}

// run returns what the process printed, and how long it took.
func (b *bench) run(p process) (out string, took time.Duration, err error) {
	var printed strings.Builder
	cmd := p.command()
	if !p.quiet {
		cmd.Stdout = &printed
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return "", 0, fmt.Errorf("%s: %w", p.argv[0], err)
	}
	took = time.Since(start)
	if b.cpu {
		took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	return printed.String(), took, nil
}

// timeInTurns runs the processes of each round in turn, so that noise falls on all of
// them alike, and returns the median time of each.
func (b *bench) timeInTurns(rounds [][]process) ([]time.Duration, error) {
	times := make([][]time.Duration, len(rounds[0]))
	for _, round := range rounds {
		for i, p := range round {
			_, took, err := b.run(p)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	return medians(times), nil
}

// rounds returns n rounds of the same processes.
func rounds(n int, round ...process) [][]process { return slices.Repeat([][]process{round}, n) }

func medians(lists [][]time.Duration) (middles []time.Duration) {
	for _, times := range lists {
		middles = append(middles, percentile(times, 50))
	}
	return middles
}

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*p/100]
}
