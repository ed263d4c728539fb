// Package doctor checks that the guard is really in place: each agent's
// registration, the rule files and their trust, and the state directory.
package doctor

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/rules"
)

// A Status is the outcome of a check.
type Status string

// The outcomes. A note is worth knowing, but needs no action.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
)

// A Check is one thing that was looked at. Every problem has a fix.
type Check struct {
	Status  Status `json:"status"`
	Subject string `json:"subject"` // an agent's name, "agents", "rules", "state" or "undo"
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
}

// An exam collects the checks of one site.
type exam struct {
	install.Site
	subject string
	checks  []Check

	rulesBroken bool
}

func (e *exam) report(status Status, fix, format string, args ...any) {
	e.checks = append(e.checks, Check{status, e.subject, fmt.Sprintf(format, args...), fix})
}

// Run examines the site, whose rules are given by load.
func Run(site install.Site, load func() (*rules.Set, error)) []Check {
	set, err := load()
	e := &exam{Site: site, rulesBroken: err != nil}
	for _, a := range agent.All {
		e.subject = a.Name
		e.agent(a)
	}
	if !slices.ContainsFunc(e.checks, func(c Check) bool { return c.Status != Note }) {
		e.subject = "agents"
		e.report(Problem, "bulkhead install AGENT", "no agent is guarded")
	}
	e.subject = "rules"
	e.rules(set, err)
	e.subject = "state"
	e.state(site.State())
	e.subject = "undo"
	e.copies(site.State())
	return e.checks
}

func (e *exam) agent(a *agent.Agent) {
	before := len(e.checks)
	if a.Hook == nil {
		e.extensions(a)
	} else {
		e.hooks(a)
	}
	if len(e.checks) > before {
		for _, o := range e.Obstacles(a) {
			e.report(Problem, o.Fix, "%s keeps the guard from running", o.Where)
		}
		return
	}
	if used, onPath := e.Found(a); used {
		e.report(Problem, "bulkhead install "+a.Name, "it has settings in %s, but is not guarded", e.UserDir(a))
	} else if onPath {
		e.report(Note, "bulkhead install "+a.Name, "it is on the PATH, has never been used, and is not guarded")
	}
}

func (e *exam) rules(set *rules.Set, err error) {
	if err != nil {
		fix := "mend the file"
		if fault, ok := errors.AsType[rules.Problem](err); ok {
			fix = "mend " + fileOf(fault.Source)
		}
		e.report(Problem, fix+"; until then every call is blocked", "%v", err)
		return
	}
	files := set.Files()
	if len(files) == 0 {
		e.report(OK, "", "no rules file; the built-in rules hold")
	}
	for _, f := range files {
		switch i := slices.IndexFunc(f.Loosens, func(l rules.Loosening) bool { return !l.Trusted }); {
		case i >= 0:
			e.report(Problem, "bulkhead trust", "%s is not trusted with %q, so that is ignored", f.Path, f.Loosens[i].Text)
		case f.Project != "" && len(f.Loosens) > 0:
			e.report(OK, "", "%s loads, and is trusted", f.Path)
		default:
			e.report(OK, "", "%s loads", f.Path)
		}
	}
	if len(files) > 0 {
		for _, w := range set.Flaws() {
			e.report(Note, "", "%s: %s", w.Source, w.Message)
		}
	}
}

// fileOf drops the line from FILE:LINE.
func fileOf(source string) string {
	if file, hasLine := strings.CutSuffix(strings.TrimRight(source, "0123456789"), ":"); hasLine {
		return file
	}
	return source
}

func (e *exam) state(dir state.Dir) {
	before := len(e.checks)
	if _, err := dir.Approved(e.Project); err != nil {
		e.report(Problem, "mend or delete the file, then run bulkhead trust again", "nothing is trusted: %v", err)
	}
	if _, err := dir.Grants(e.Project); err != nil {
		e.report(Problem, "mend or delete the file, then run bulkhead allow again", "nothing is granted: %v", err)
	}
	if _, err := dir.Asks(); err != nil {
		e.report(Problem, "mend or delete the file", "no call can be approved with allow --once: %v", err)
	}
	if _, err := dir.Installs(); err != nil {
		e.report(Problem, "mend or delete the file", "install cannot note what uninstall must keep: %v", err)
	}
	if err := dir.CheckLog(); err != nil {
		e.report(Problem, "make "+string(dir)+" writable, or set XDG_STATE_HOME", "stops are not logged: %v", err)
	} else if info, err := os.Stat(string(dir)); err == nil && info.Mode().Perm()&0o077 != 0 {
		e.report(Problem, makePrivate(string(dir)), "%s is open to other users", dir)
	}
	if len(e.checks) == before {
		e.report(OK, "", "%s is private and writable", dir)
	}
}

// makePrivate returns the command that closes a directory to other users.
func makePrivate(dir string) string { return "chmod 700 " + shellwords.Quote(dir) }

// exists reports whether path leads to a file, through any links.
func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
