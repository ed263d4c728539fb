package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/internal/hook"
)

// A Registration is one entry of a settings file that starts bulkhead.
type Registration struct {
	Command string
	// Flaw says why the entry would let a call through unjudged, if it would.
	Flaw string
	// Foreign is set if the command could run anything other than this binary, or the bulkhead on the PATH.
	Foreign bool

	group, handler *hujson.Value
}

// Registrations returns the file's entries that start bulkhead. A missing file has none.
func (f HookFile) Registrations() ([]Registration, error) {
	doc, _, err := f.read()
	if err != nil {
		return nil, err
	}
	return f.find(doc), nil
}

// Disabled names what in the file keeps the agent from running the hook, if anything does.
func (f HookFile) Disabled() string {
	doc, _, err := f.read()
	if err != nil {
		return ""
	}
	config := member(&doc.root, "hooksConfig")
	isOurs := func(it item) bool {
		ours, _ := f.startsBulkhead(literal(it.value))
		return ours
	}
	switch {
	case f.Agent == hook.Codex && doc.bom && len(f.find(doc)) > 0:
		return "the byte order mark (BOM)"
	case f.Agent == hook.ClaudeCode && literal(member(&doc.root, "disableAllHooks")) == "true":
		return "disableAllHooks"
	case f.Agent == hook.Gemini && literal(member(config, "enabled")) == "false":
		return "hooksConfig.enabled"
	case f.Agent == hook.Gemini && slices.ContainsFunc(items(member(config, "disabled")), isOurs):
		return "hooksConfig.disabled"
	}
	return ""
}

func (f HookFile) find(doc *document) (found []Registration) {
	for _, g := range items(member(member(&doc.root, "hooks"), f.Agent.Event())) {
		for _, h := range items(member(g.value, "hooks")) {
			r := Registration{Command: literal(member(h.value, "command")), group: g.value, handler: h.value}
			var ours bool
			if ours, r.Foreign = f.startsBulkhead(r.Command); !ours {
				continue
			}
			switch matcher := literal(member(g.value, "matcher")); {
			case matcher != "" && matcher != "*" && matcher != ".*":
				r.Flaw = fmt.Sprintf("it sees only the tools that match %q", matcher)
			case literal(member(h.value, "async")) == "true":
				r.Flaw = "it is async, so the agent does not wait for its answer"
			case f.Agent != hook.Gemini && literal(member(h.value, "onFailure")) != "block":
				r.Flaw = `it lacks "onFailure": "block", so a call runs if the hook fails`
			}
			found = append(found, r)
		}
	}
	return found
}

// startsBulkhead reports whether command does nothing but run this agent's
// hook. A longer script that also runs it is the user's own. See [Registration]
// for foreign.
func (f HookFile) startsBulkhead(command string) (ours, foreign bool) {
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
	ours = (strings.HasPrefix(name, "bulkhead") || name == filepath.Base(f.binary)) && has("hook") && has(string(f.Agent))

	self, _ := syntax.Quote(f.binary, syntax.LangPOSIX)
	args, startsCommand := strings.CutPrefix(command, program)
	isSelf := program == self || program == "bulkhead"
	return ours, !startsCommand || !isSelf || strings.ContainsAny(args, "$`<>")
}
