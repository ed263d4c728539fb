package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An entry is one command that a settings file has the agent run at an event.
type entry struct {
	event, command, matcher string
	async, failsClosed      bool
	index, inGroup          int // where its list has it
}

// A Registration is an entry that starts bulkhead before each call.
type Registration struct {
	Command string
	// Flags is what follows the agent's name in it, with a space in front.
	Flags string
	// Flaw says why the entry would let a call through unjudged, or its output unmasked, if it would.
	Flaw string
	// Foreign is set if the command could run anything other than this binary, or the bulkhead on the PATH.
	Foreign bool
}

// Registrations returns the file's entries that start bulkhead. A missing file has none.
func (f HookFile) Registrations() ([]Registration, error) {
	list, _, err := f.read()
	if err != nil {
		return nil, err
	}
	return f.registrations(f.ours(list)), nil
}

// ours returns the entries that start bulkhead, at any event.
func (f HookFile) ours(list hookList) []entry {
	return slices.DeleteFunc(list.entries(), func(e entry) bool {
		ours, _ := f.startsBulkhead(e.command)
		return !ours
	})
}

func (f HookFile) registrations(ours []entry) (found []Registration) {
	row := f.Agent.Hook
	lacking := slices.DeleteFunc(row.Events()[1:], func(event string) bool {
		return slices.ContainsFunc(ours, func(e entry) bool { return e.event == event && e.coversAll() && !e.async })
	})
	for _, e := range ours {
		if e.event != row.Before {
			continue
		}
		r := Registration{Command: e.command}
		_, r.Flags, _ = strings.Cut(strings.TrimSuffix(e.command, failClosed), " hook "+f.Agent.Name)
		_, r.Foreign = f.startsBulkhead(e.command)
		switch closed := row.Registry.FailClosed; {
		case !e.coversAll():
			r.Flaw = fmt.Sprintf("it sees only the tools that match %q", e.matcher)
		case e.async:
			r.Flaw = "it is async, so the agent does not wait for its answer"
		case closed.Key != "" && !e.failsClosed:
			r.Flaw = fmt.Sprintf("it lacks %q: %#v, so a call runs if the hook fails", closed.Key, closed.Value)
		case len(lacking) > 0:
			r.Flaw = fmt.Sprintf("not for %s, as an older bulkhead left it, so secrets in output are not masked", lacking[0])
		case closed.Key == "" && !strings.HasSuffix(e.command, failClosed):
			r.Flaw = fmt.Sprintf("it does not end in %q, so a call runs if the hook fails", strings.TrimSpace(failClosed))
		}
		found = append(found, r)
	}
	return found
}

func (e entry) coversAll() bool { return e.matcher == "" || e.matcher == "*" || e.matcher == ".*" }

// startsBulkhead reports whether command does nothing but run this agent's
// hook. A longer script that also runs it is the user's own. See [Registration]
// for foreign.
func (f HookFile) startsBulkhead(command string) (ours, foreign bool) {
	command = strings.TrimSuffix(command, failClosed)
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return false, false
	}
	call, ok := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false, false
	}
	has := func(text string) bool {
		return slices.ContainsFunc(call.Args, func(w *syntax.Word) bool { return w.Lit() == text })
	}
	program := command[call.Args[0].Pos().Offset():call.Args[0].End().Offset()]
	name := filepath.Base(strings.Trim(program, `'"`))
	ours = (strings.HasPrefix(name, "bulkhead") || name == filepath.Base(f.binary)) && has("hook") && has(f.Agent.Name)

	self, _ := syntax.Quote(f.binary, syntax.LangPOSIX)
	args, startsCommand := strings.CutPrefix(command, program)
	isSelf := program == self || program == "bulkhead"
	return ours, !startsCommand || !isSelf || strings.ContainsAny(args, "$`<>")
}
