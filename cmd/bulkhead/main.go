package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/bulkhead/bulkhead/internal/prose"
)

// An exitCode ends a command that has already said all there is to say.
type exitCode int

const (
	exitBlock  exitCode = 1
	exitFailed exitCode = 1 // a check or a confirmation came out as no
	exitUsage  exitCode = 2
	exitAsk    exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// softMemory is where the collector stops letting the heap double, which only a hostile call reaches.
const softMemory = 256 << 20

func main() {
	debug.SetMemoryLimit(softMemory)
	stdout := &checkedWriter{to: os.Stdout}
	err := run(os.Args[1:], stdout)
	err = cmp.Or(err, stdout.err)
	if err == nil {
		return
	}
	code := exitUsage
	if !errors.As(err, &code) {
		// An error can quote a rules file that came with someone else's repository.
		lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
		for i, line := range lines {
			lines[i] = prose.Escape(strings.ReplaceAll(line, "\t", "  "))
		}
		fmt.Fprintln(os.Stderr, "bulkhead:", strings.Join(lines, "\n"))
	}
	os.Exit(int(code))
}

func run(args []string, stdout io.Writer) error {
	// An agent starts this for every call, and it has no flag for cobra to read.
	if len(args) == 2 && args[0] == "hook" && !strings.HasPrefix(args[1], "-") {
		return runHook(new(options), args[1:], os.Stdin, stdout)
	}
	root := newRootCommand(args)
	root.SetOut(stdout)
	return root.Execute()
}
