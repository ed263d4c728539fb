package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/feedback"
	"github.com/bulkhead/bulkhead/guard/internal/keep"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// timeLimit is the last resort on a machine that has all but stopped: what bounds
// a call is the disk's budget of work. It comes before any agent gives up on the guard.
const timeLimit = 8 * time.Second

// A vetter judges an alternative that the advice would offer. The advice may name one
// that loses work, of which a copy is kept, but that is not safe to run unread.
type vetter func(command string) (d Decision, losesWork bool)

// An explainer describes a judged call.
type explainer func(r *feedback.Report, advice string) string

// diskFor returns a fresh view of the disk, with all of a call's budget.
func (g *Guard) diskFor(call Call) *paths.Disk {
	return &paths.Disk{
		Refuse: g.rules.Secret, Deadline: time.Now().Add(timeLimit), Made: call.Made,
		Real: g.existing, Home: g.home, Project: g.Root(), Env: g.env,
	}
}

// decide takes a call all the way to its verdict, and to its explanation if explain is set.
// A nil disk stands for a fresh one.
func (g *Guard) decide(call Call, disk *paths.Disk, explain explainer) (verdict Verdict, explanation string) {
	defer func() {
		if cause := recover(); cause != nil {
			verdict, explanation = conclude(failure(fmt.Errorf("the guard crashed: %v", cause)), nil, explain)
		}
	}()
	if disk == nil {
		disk = g.diskFor(call)
	}
	report := g.judge(call, disk)
	report.Untrusted = g.fileToTrust(call, &report, disk)
	copies := g.copiesFor(&report, disk)
	dir, grants := report.Tool.Dir, call.Grants
	vet := func(command string) (Decision, bool) {
		alternative := g.judge(Call{Command: command, Dir: dir, Grants: grants}, disk.Again())
		return alternative.Decision(), alternative.Decision() == Allow && keep.LosesWork(alternative.Effects)
	}
	verdict, explanation = conclude(report, vet, explain)
	if copies != nil {
		verdict.toKeep = &pendingCopies{copies, report, vet}
	}
	if verdict.report != nil {
		verdict.disk = disk
	}
	verdict.Redacted = g.redact(&report, disk)
	for i, f := range verdict.Lifted {
		verdict.Lifted[i].Grant, _ = g.grantFor(f.original, call.Grants)
	}
	return verdict, explanation
}

// judgeKnowing is judge, with this knowledge of programs.
func (g *Guard) judgeKnowing(programs analyze.Programs, call Call, disk *paths.Disk) feedback.Report {
	fx, err := analyzeCall(call, analyze.Config{Dir: g.dirOf(call), Home: g.home, Env: g.env, Bulkhead: g.binary, Zsh: g.zsh, Programs: programs, Disk: disk})
	if err != nil {
		r := failure(err)
		r.Findings[0].Advice = "Correct the input, and call the tool again."
		return r
	}
	r := feedback.Report{Effects: fx, Home: g.home, Bulkhead: g.commandWord, Unattended: call.Unattended}

	var granted func(*rules.Finding) bool
	var lifted []rules.Finding
	if grants := call.Grants; len(grants) > 0 {
		granted = func(f *rules.Finding) bool {
			_, ok := g.grantFor(f, grants)
			if ok {
				lifted = append(lifted, *f)
			}
			return ok
		}
	}
	r.Findings, r.Note = g.rules.Judge(fx, disk, granted)
	r.Lifted = lifted
	slices.SortStableFunc(r.Findings, func(a, b rules.Finding) int { return int(b.Decision) - int(a.Decision) })
	return r
}

// analyzeCall takes a command for bash, unless a tool is named and has an input.
func analyzeCall(call Call, cfg analyze.Config) (*effect.Effects, error) {
	if call.Tool == "" || call.Command != "" && len(call.Input) == 0 {
		fx := analyze.Bash(call.Command, cfg)
		fx.Tool = effect.Tool{Name: call.Tool, Dir: cfg.Dir, Command: call.Command}
		return fx, nil
	}
	fx, err := analyze.Tool(call.Tool, call.Input, cfg)
	if err == nil && call.Command != "" && call.Command != fx.Tool.Command {
		err = errors.New("a call has either a command or a tool with its input, and this has both")
	}
	return fx, err
}

// dirOf returns where the call runs, with links resolved.
func (g *Guard) dirOf(call Call) string {
	switch {
	case call.Dir == "" || call.Dir == g.dir:
		return g.dir
	case filepath.IsAbs(call.Dir):
		return paths.Real(call.Dir)
	}
	return paths.Real(filepath.Join(g.dir, call.Dir))
}

// grantFor returns the first of the grants that lifts f.
func (g *Guard) grantFor(f *rules.Finding, grants []string) (string, bool) {
	for _, pattern := range grants {
		if g.rules.Lifts(pattern, f) {
			return pattern, true
		}
	}
	return "", false
}
