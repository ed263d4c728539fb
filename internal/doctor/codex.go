package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/paths"
)

// codexTrust checks that Codex would run the hook. It skips one that the user
// has not reviewed, and gives no warning.
func (e *exam) codexTrust(f install.HookFile, r install.Registration) {
	const fix = "start codex, enter /hooks, and trust bulkhead's hooks"
	hooks, err := codexHooks(e.Project)
	if err != nil {
		e.report(Note, fix+", unless you have", "Codex could not be asked whether it trusts the hook: %v", err)
		return
	}
	// It has one for each event, and trusts each by itself. The worst counts.
	hooks = slices.DeleteFunc(hooks, func(h codexHook) bool {
		return h.Command != r.Command || paths.Real(h.SourcePath) != paths.Real(f.Path)
	})
	i := max(0, slices.IndexFunc(hooks, func(h codexHook) bool { return !h.Enabled || !h.trusted() }))
	switch {
	case len(hooks) == 0 && f.Project:
		e.report(Problem, "trust this project when Codex asks; then "+fix, "Codex does not load %s", f.Path)
	case len(hooks) == 0:
		e.report(Problem, "switch hooks on in Codex's config.toml, or upgrade Codex", "Codex does not load %s", f.Path)
	case !hooks[i].Enabled:
		e.report(Problem, "start codex, enter /hooks, and enable the bulkhead hook", "Codex has the hook switched off")
	case !hooks[i].trusted():
		e.report(Problem, fix, "Codex skips the hook, which it lists as %s", hooks[i].TrustStatus)
	default:
		e.report(OK, "", "Codex trusts the hook")
	}
}

type codexHook struct {
	Command, SourcePath, TrustStatus string
	Enabled                          bool
}

func (h codexHook) trusted() bool { return h.TrustStatus == "trusted" || h.TrustStatus == "managed" }

// codexHooks asks Codex for its hooks in dir. Its record of trust is a hash
// that only it can work out.
func codexHooks(dir string) ([]codexHook, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, "codex", "app-server")
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = out.Close() })
	defer func() { _, _ = in.Close(), cmd.Wait() }() // the server ends with its input

	type object = map[string]any
	const listID = 2
	for _, request := range []object{
		{"id": 1, "method": "initialize", "params": object{"clientInfo": object{"name": "bulkhead", "version": "1"}}},
		{"method": "initialized"},
		{"id": listID, "method": "hooks/list", "params": object{"cwds": []string{dir}}},
	} {
		if err := json.NewEncoder(in).Encode(request); err != nil {
			return nil, err
		}
	}
	for replies := json.NewDecoder(out); ; {
		var reply struct {
			ID     int
			Result struct{ Data []struct{ Hooks []codexHook } }
			Error  struct{ Message string }
		}
		switch err := replies.Decode(&reply); {
		case err != nil:
			return nil, fmt.Errorf("codex app-server gave no list: %w", err)
		case reply.ID == listID && len(reply.Result.Data) == 0:
			return nil, fmt.Errorf("codex app-server gave no list: %s", reply.Error.Message)
		case reply.ID == listID:
			return reply.Result.Data[0].Hooks, nil
		}
	}
}
