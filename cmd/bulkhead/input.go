package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/textfile"
)

// maxInput is the most that is read of one command or call. It is far past the
// limit on a command's size, to leave room for JSON and for a file that a tool writes.
const maxInput = 8 << 20

// commandText returns the command that the arguments give or point to.
func commandText(cmd *cobra.Command, args []string) (string, error) {
	switch {
	case len(args) != 1:
		return "", errNotQuoted(cmd)
	case args[0] != "-":
		return args[0], nil
	}
	return readScript(cmd.InOrStdin())
}

func errNotQuoted(cmd *cobra.Command) error {
	return fmt.Errorf("give the command as one quoted argument, as in: %s 'rm -r build'", cmd.CommandPath())
}

// readScript drops the byte order mark and last line break that an editor adds.
func readScript(r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxInput))
	// Only one goes, so that text which was cut here is still too long to pass.
	script := strings.TrimSuffix(strings.TrimPrefix(string(text), textfile.BOM), "\n")
	return strings.TrimSuffix(script, "\r"), err
}
