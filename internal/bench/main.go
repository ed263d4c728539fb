// Bench times each of bulkhead's interfaces beside its baseline, and prints a
// Markdown table. It only judges commands, and runs none of them.
//
// Start it with "make bench", which builds and installs what it needs:
//
//	make bench [ROWS='hook sweep']
//
// It exits with 1 if a target is missed, and with 2 if it could not measure.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// A row measures one interface, on several inputs.
type row struct {
	name    string
	measure func(*bench) ([]figure, error)
}

var rows = []row{
	{"throughput", (*bench).throughput},
	{"rules", (*bench).ruleCost},
	{"hook", (*bench).hook},
	{"pi", (*bench).extension},
	{"tail", (*bench).tail},
	{"sweep", (*bench).sweeps},
	{"copies", (*bench).copies},
	{"secrets", (*bench).secrets},
	{"loss", (*bench).lossVerdicts},
	{"keep", func(b *bench) ([]figure, error) { return b.keptFiles(keep) }},
	{"undo", func(b *bench) ([]figure, error) { return b.keptFiles(undo) }},
	{"runners", (*bench).runners},
	{"view", (*bench).views},
	{"masking", (*bench).masking},
	{"memory", (*bench).memory},
}

func main() {
	cpu := flag.Bool("cpu", false, "time processes by the CPU that they use, which a busy machine disturbs less")
	calls := flag.String("calls", "", "time the commands in this `file`, one {\"command\": …} on each line, and not the corpus")
	flag.Parse()
	held, err := run(flag.Args(), *cpu, *calls)
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if !held {
		os.Exit(1)
	}
}

func run(names []string, cpu bool, calls string) (held bool, err error) {
	chosen, err := choose(names)
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "bulkhead-bench")
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b, err := newBench(scratch, cpu)
	if err == nil && calls != "" {
		err = b.sampleCalls(calls)
	}
	if err != nil {
		return false, err
	}

	clock := "elapsed"
	if cpu {
		clock = "CPU"
	}
	fmt.Printf("%s/%s, %d cores, %s, %s time\n\n%s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), clock, header)
	held = true
	for _, r := range chosen {
		if err := b.install(); err != nil {
			return false, err
		}
		figures, err := r.measure(b)
		if err != nil {
			return false, fmt.Errorf("%s: %w", r.name, err)
		}
		for _, f := range figures {
			fmt.Println(f.line(r.name))
			held = held && f.holds()
		}
	}
	return held, nil
}

// choose returns the rows of these names, or all of them.
func choose(names []string) ([]row, error) {
	var known []string
	for _, r := range rows {
		known = append(known, r.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no row is called %q: the rows are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return len(names) > 0 && !slices.Contains(names, r.name) }), nil
}
