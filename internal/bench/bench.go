package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/corpus"
)

// A bench is a scratch directory with all that the rows need.
type bench struct {
	checkout, scratch string
	cpu               bool

	guard, empty, peak string // programs
	rules              string // the 200-rule file

	small *corpus.Fixture
	// The same project, with 50,000 and 200,000 more tracked files.
	large, huge func() (*corpus.Fixture, error)

	servers []server

	allowed, mixed, long input
	given                bool // the commands are a real agent's, and not the corpus
}

// An input is a named list of commands.
type input struct {
	name     string
	commands []string
}

// newBench expects to be in the root of the checkout.
func newBench(scratch string, cpu bool) (*bench, error) {
	checkout, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	b := &bench{
		checkout: checkout, scratch: scratch, cpu: cpu,
		guard: filepath.Join(checkout, "bin/bulkhead"),
		empty: filepath.Join(checkout, "bin/empty"),
		peak:  filepath.Join(checkout, "bin/peak"),
		rules: filepath.Join(checkout, "internal/bench/rules.yaml"),

		allowed: input{name: "corpus, allowed commands"},
		mixed:   input{name: "whole corpus, with advice"},
		long:    input{"a script of 500 lines", []string{longScript(50)}},
	}
	b.large = sync.OnceValues(func() (*corpus.Fixture, error) { return b.project(largeProject) })
	b.huge = sync.OnceValues(func() (*corpus.Fixture, error) { return b.project(200_000) })
	if b.small, err = b.project(0); err != nil {
		return nil, err
	}
	cases, err := corpus.Load()
	for _, c := range cases {
		b.mixed.commands = append(b.mixed.commands, c.Command)
		if b.small.Check(corpus.BuiltIn, c.Command).Decision == guard.Allow && c.Want == guard.Allow {
			b.allowed.commands = append(b.allowed.commands, c.Command)
		}
	}
	return b, err
}

// install copies the programs whose start is timed, as a package manager would.
// The linker leaves its output in the page cache in pieces of any size, and with
// those the start of one and the same program varies by a quarter.
func (b *bench) install() error {
	for _, program := range []*string{&b.guard, &b.empty} {
		content, err := os.ReadFile(*program)
		*program = filepath.Join(b.scratch, filepath.Base(*program)) // over the last copy, which may have been paged out
		if err := errors.Join(err, os.WriteFile(*program, content, 0o755)); err != nil {
			return err
		}
	}
	return nil
}

// sampleCalls replaces the corpus with an even sample of the calls in a file.
func (b *bench) sampleCalls(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	b.allowed, b.mixed = input{name: "given commands, allowed"}, input{name: "given commands, with advice"}
	b.given = true
	lines := slices.Collect(bytes.Lines(data))
	for i := 0; i < len(lines); i += max(1, len(lines)/manyCalls) {
		var call guard.Call
		if err := json.Unmarshal(lines[i], &call); err != nil {
			return fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		b.mixed.commands = append(b.mixed.commands, call.Command)
		if b.small.Check(corpus.BuiltIn, call.Command).Decision == guard.Allow {
			b.allowed.commands = append(b.allowed.commands, call.Command)
		}
	}
	if len(b.allowed.commands) == 0 {
		return fmt.Errorf("%s has no command that is allowed", file)
	}
	return nil
}

// forRealCalls returns the target if the commands are real ones, or 0 for the corpus, which was written to be hard.
func (b *bench) forRealCalls(target float64) float64 {
	if !b.given {
		return 0
	}
	return target
}

// longScript returns harmless bash, ten lines for each step.
func longScript(steps int) string {
	var script strings.Builder
	for step := range steps {
		fmt.Fprintf(&script, `# Step %[1]d
out=reports/step%[1]d
mkdir -p "$out"
cat > "$out/notes.md" <<'END'
What step %[1]d found.
END
if git log --oneline -%[1]d | grep -q fix; then
  sed -n '1,%[1]dp' README.md >> "$out/notes.md"
fi
npm test -- --shard=%[1]d 2>&1 | tail -20
`, step+1)
	}
	return script.String()
}

// jsonLine encodes a value that is made of maps, strings and numbers, which cannot fail.
func jsonLine(value any) string {
	text, _ := json.Marshal(value)
	return string(text) + "\n"
}

// lines returns the commands as calls in JSON, one on each line.
func (in input) lines() string {
	var lines strings.Builder
	for _, command := range in.commands {
		lines.WriteString(jsonLine(guard.Call{Command: command}))
	}
	return lines.String()
}

// repeated goes through the commands as often as it takes to have n calls, or some 200 KiB.
func (in input) repeated(n int) input {
	const enough = 200 << 10
	times := max(1, min(n/len(in.commands), enough/len(strings.Join(in.commands, ""))))
	return input{in.name, slices.Repeat(in.commands, times)}
}
