package main

import (
	"fmt"
	"strings"
	"time"
)

// A figure is one line of the table: bulkhead's cost beside a baseline's.
type figure struct {
	input      string
	ours, base float64
	show       func(float64) string
	baseline   string
	target     float64 // the most that ours/base may be; 0 if there is none
}

// timed compares two times.
func timed(input string, ours time.Duration, baseline string, base time.Duration, target float64) figure {
	return figure{input, float64(ours), float64(base), showTime, baseline, target}
}

// sized compares two amounts of memory.
func sized(input string, ours int, baseline string, base int, target float64) figure {
	return figure{input, float64(ours), float64(base), showSize, baseline, target}
}

func (f figure) holds() bool { return f.target == 0 || f.ours > 0 && f.ours <= f.target*f.base }

const header = `| Row | Input | bulkhead | Baseline | Ratio | Target | Holds |
|---|---|--:|---|--:|--:|---|`

func (f figure) line(row string) string {
	target, holds := "", ""
	if f.target != 0 {
		target, holds = "≤ "+showRatio(f.target), "yes"
		if !f.holds() {
			holds = "**no**"
		}
	}
	return fmt.Sprintf("| %s | %s | %s | %s: %s | %s | %s | %s |",
		row, strings.ReplaceAll(f.input, "|", `\|`), f.show(f.ours), f.baseline, f.show(f.base), showRatio(f.ours/f.base), target, holds)
}

func showRatio(r float64) string {
	if r <= 0.25 {
		return "1/" + showRatio(1/r)
	}
	if r >= 100 {
		return fmt.Sprintf("%.0f", r)
	}
	return fmt.Sprintf("%.3g", float64(int(r*100+0.5))/100)
}

func showTime(ns float64) string {
	switch {
	case ns < 1e6:
		return fmt.Sprintf("%.0f µs", ns/1e3)
	case ns < 1e7:
		return fmt.Sprintf("%.2f ms", ns/1e6)
	}
	return fmt.Sprintf("%.0f ms", ns/1e6)
}

func showSize(bytes float64) string { return fmt.Sprintf("%.1f MiB", bytes/(1<<20)) }
