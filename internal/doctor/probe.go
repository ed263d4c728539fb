package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/redact"
)

// The two commands that are put to a guard, and never run. No rule or grant
// can let the second one through.
const (
	harmless  = "true"
	forbidden = "bulkhead uninstall pi"
)

const (
	timeLimit = hook.Deadline + 2*time.Second
	working   = "%s: a harmless call passes, and a forbidden one is denied"
)

var errDeniesAll = errors.New("it denies a harmless call")

// failed reports a guard that did not pass the probe. Installing again would not mend a broken rules file.
func (e *exam) failed(err error, fix, guard string) {
	if e.rulesBroken && errors.Is(err, errDeniesAll) {
		e.report(Problem, "mend the rules, as below, and run bulkhead doctor again", "%s, but %v", guard, errDeniesAll)
		return
	}
	e.report(Problem, fix, "%s, but %v", guard, err)
}

// probe puts both commands to a guard. Its answer is the reason for a stop, or nothing.
func probe(ask func(command string) (denial string, err error)) error {
	if denial, err := ask(harmless); err != nil {
		return err
	} else if denial != "" {
		return fmt.Errorf("%w: %s", errDeniesAll, denial)
	}
	denial, err := ask(forbidden)
	if err == nil && denial == "" {
		return errors.New("it lets a forbidden call through")
	}
	return err
}

// pipe runs a program in the project as an agent would, and returns its output.
func (e *exam) pipe(a *agent.Agent, input []byte, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = e.Project, bytes.NewReader(input), &stderr, time.Second
	if a.Hook != nil && a.Hook.StartVariable != "" {
		cmd.Env = append(os.Environ(), a.Hook.StartVariable+"="+e.Project)
	}
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("it gives no answer in %s", timeLimit)
	} else if err != nil {
		return nil, fmt.Errorf("it fails: %s", cmp.Or(redact.Text(strings.TrimSpace(stderr.String()), 300), err.Error()))
	}
	return out, nil
}
