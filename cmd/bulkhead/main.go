// Bulkhead reads a coding agent's tool call before it runs, and answers allow,
// ask or block. Run "bulkhead help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"
)

// The exit codes that are common to all commands.
const (
	exitBlock exitCode = 1
	exitUsage exitCode = 2
	exitAsk   exitCode = 3
)

// An exitCode is an error that ends the program with that code and no message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func main() {
	err := newRootCommand().Execute()
	if err == nil {
		return
	}
	code := exitUsage
	if !errors.As(err, &code) {
		fmt.Fprintln(os.Stderr, "bulkhead:", err)
	}
	os.Exit(int(code))
}
