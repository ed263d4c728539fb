package hook

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkhead/bulkhead/internal/jsonvalue"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// Claude Code lets no hook replace the output of a command that fails. But its shell
// writes to a file, which it reads once the shell has ended. So a trap masks that
// file as the shell exits. The command is not rewritten, and the user's permission
// rules meet it as the model wrote it.

// FailedFlag makes the hook's command run [Hook.MaskFailure].
const FailedFlag = "failed"

func (h Hook) startsSession(event jsonvalue.Object) bool {
	name, _ := event.Text("hook_event_name")
	return name != "" && strings.EqualFold(name, h.Agent.Hook.Preamble.Event)
}

// setTrap adds the trap to the script that the agent's shell runs before each command.
// An agent that only borrows Claude Code's hooks names no such script.
func (h Hook) setTrap() error {
	row := h.Agent.Hook
	script := h.Getenv(row.Preamble.Variable)
	if script == "" {
		return nil
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	// These say which rules hold, and the command may have changed them by the time it fails.
	var words []string
	for _, name := range [...]string{"HOME", row.StartVariable} {
		words = append(words, name+"="+shellwords.Quote(h.Getenv(name)))
	}
	for _, word := range append([]string{binary}, os.Args[1:]...) {
		words = append(words, shellwords.Quote(word))
	}
	// Under set -x it prints no trace, and under set -e it leaves the exit status alone.
	action := fmt.Sprintf("{ [ $? = 0 ] || %s --%s || :; } 2>/dev/null", strings.Join(words, " "), FailedFlag)
	f, err := os.OpenFile(script, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = fmt.Fprintf(f, "trap %s EXIT\n", shellwords.Quote(action))
	return err
}

// MaskFailure masks what a shell has written to out, if that is the file in which the agent collects
// it. After exec >log, out is a file of the user's, and is left alone.
func (h Hook) MaskFailure(out *os.File) error {
	name, reopen, err := nameOf(out)
	if err != nil {
		return err
	}
	inDir := filepath.Join(filepath.Base(filepath.Dir(name)), filepath.Base(name))
	if isAgents, _ := filepath.Match(h.Agent.Hook.Preamble.Output, inDir); !isAgents {
		return nil
	}
	e := Event{After: true, Tool: h.Agent.Hook.ShellTool, Start: h.Getenv(h.Agent.Hook.StartVariable)}
	e.Dir, _ = os.Getwd() // if the command has removed it, the project's root will do
	var masked []byte
	if text, err := readOutput(reopen); err != nil {
		masked = secret.Withhold(jsonvalue.Quote(err.Error()), err)
	} else {
		e.Output = jsonvalue.Quote(text)
		masked = h.Handle(e).Output
	}
	if masked == nil {
		return nil
	}
	// The file stays the same one, since a job in the background may still append to it.
	if err := out.Truncate(0); err != nil {
		return err
	}
	if _, err := out.Seek(0, io.SeekStart); err != nil {
		return err
	}
	_, err = out.WriteString(unquote(masked))
	return err
}

func readOutput(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxEvent+1))
	if len(text) > maxEvent {
		return "", fmt.Errorf("it is larger than the limit of %d MiB", maxEvent>>20)
	}
	return string(text), err
}
