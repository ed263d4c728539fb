package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
)

// The two commands that are put to a guard, and never run. No rule or grant
// can let the second one through.
const (
	harmless  = "true"
	forbidden = "bulkhead uninstall pi"
)

const (
	patience = hook.Deadline + 2*time.Second
	working  = "%s: a harmless call passes, and a forbidden one is denied"
)

// probe puts both commands to a guard. Its answer is the reason for a stop, or nothing.
func probe(ask func(command string) (denial string, err error)) error {
	if denial, err := ask(harmless); err != nil {
		return err
	} else if denial != "" {
		return fmt.Errorf("it denies a harmless call: %s", denial)
	}
	denial, err := ask(forbidden)
	if err == nil && denial == "" {
		return errors.New("it lets a forbidden call through")
	}
	return err
}

// pipe runs a program in the project as an agent would, and returns its output.
func (e *exam) pipe(input []byte, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = e.Project, bytes.NewReader(input), &stderr, time.Second
	cmd.Env = append(os.Environ(), "CLAUDE_PROJECT_DIR="+e.Project)
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("it gives no answer in %s", patience)
	} else if err != nil {
		return nil, fmt.Errorf("it fails: %s", cmp.Or(state.Redact(strings.TrimSpace(stderr.String()), 300), err.Error()))
	}
	return out, nil
}

func (e *exam) hooks(agent hook.Agent) {
	for i, f := range e.HookFiles(agent) {
		registrations, err := f.Registrations()
		if err != nil {
			e.report(Problem, "mend the file: the agent cannot read it either", "%v", err)
		}
		if cause := f.Disabled(); cause != "" && len(e.Installed(string(agent))) > 0 {
			e.report(Problem, "take "+cause+" out of that file", "%s keeps the hook from running", f.Path)
		}
		fix := "bulkhead install " + string(agent)
		if i == 1 {
			fix += " --project"
		} else if i > 1 {
			fix = "take the entry out of that file, then run " + fix
		}
		for _, r := range registrations {
			if err := e.tryHook(f, r); err != nil {
				e.report(Problem, fix, "%s registers %s, but %v", f.Path, r.Command, err)
				continue
			}
			e.report(OK, "", working, f.Path)
			if agent == hook.Codex {
				e.codexTrust(f, r)
			}
		}
	}
}

func (e *exam) tryHook(f install.HookFile, r install.Registration) error {
	switch {
	case r.Flaw != "":
		return errors.New(r.Flaw)
	case f.Project && r.Foreign:
		// A clone must not get its code run by a check-up.
		return errors.New("that is not this bulkhead, so it was not tried")
	}
	return probe(func(command string) (string, error) {
		event, err := f.Agent.Probe(e.Project, command)
		if err != nil {
			return "", err
		}
		out, err := e.pipe(event, "/bin/sh", "-c", r.Command)
		if err != nil || len(out) == 0 {
			return "", err
		}
		if denial, ok := f.Agent.Denial(out); ok {
			return denial, nil
		}
		return "", fmt.Errorf("it answers %.100q", out)
	})
}

func (e *exam) pi() {
	for _, place := range e.PiPlaces(false) {
		if len(place.Entries()) == 0 {
			continue
		}
		fix := strings.TrimSpace("bulkhead install pi " + place.Flag)
		if !place.Current() {
			e.report(Problem, fix, "%s was edited, or comes from another version of bulkhead", place.Dir)
		} else if _, err := os.Stat(place.Engine()); err == nil && place.Flag != "" && paths.Real(place.Engine()) != paths.Real(e.Binary) {
			e.report(Problem, fix, "%s is not this bulkhead, so it was not tried", place.Engine())
		} else {
			e.tryEngine(place.Dir, place.Engine(), fix)
		}
	}
	for _, engine := range e.PiPackages() {
		e.tryEngine(engine, engine, "install the package again with pi install")
	}
}

// tryEngine probes the binary that the pi extension would start.
func (e *exam) tryEngine(extension, bundled, fix string) {
	engine := e.Getenv("BULKHEAD_BIN")
	if engine != "" {
		fix = "set BULKHEAD_BIN to a working bulkhead, or unset it"
	} else if _, err := os.Stat(bundled); err == nil {
		engine = bundled
	} else {
		engine = "bulkhead"
	}
	err := probe(func(command string) (string, error) {
		request, err := json.Marshal(map[string]any{
			"version": 1, "op": "call", "mode": "continue", "cwd": e.Project,
			"tool": "bash", "input": map[string]string{"command": command},
			// No state directory can be made there, which keeps the call out of the log.
			"env": []string{"HOME=" + e.Home, "XDG_STATE_HOME=" + os.DevNull},
		})
		if err != nil {
			return "", err
		}
		out, err := e.pipe(append(request, '\n'), engine, "serve")
		if err != nil {
			return "", err
		}
		var reply struct{ Decision, Reason string }
		if json.Unmarshal(out, &reply) != nil || reply.Decision == "" {
			return "", fmt.Errorf("it answers %.100q", out)
		}
		return reply.Reason, nil
	})
	if err != nil {
		e.report(Problem, fix, "the extension starts %s, but %v", engine, err)
	} else {
		e.report(OK, "", working, extension)
	}
}
