package agent

import (
	"slices"
	"time"
)

// A Hook is how an agent starts a process around each tool call.
type Hook struct {
	// Before and After name the events. After is empty if output cannot be replaced.
	Before, After string
	ShellTool     string
	// Output is the field of the After event that the model is given. Dots lead into objects.
	Output string
	// OutputIsJSON says that it is a string which holds the JSON.
	OutputIsJSON bool
	// OutputLimit, if set, is how many characters of the output the event has.
	OutputLimit int
	Answers     Answers

	// StartVariable names the directory where the agent started, if the event's cwd does not.
	StartVariable string
	// StartsHere says that only the hook's own directory does, as cwd is the call's.
	StartsHere bool
	// CanAsk reports whether a person would see a question, given the event's
	// permission mode. Where it is nil, none ever would.
	CanAsk func(a *Agent, mode string, getenv func(string) string) bool
	// OwnField is set for an agent that also runs Claude Code's hooks. It is a
	// field that tells its events from Claude Code's.
	OwnField string

	Preamble Preamble
	Registry Registry
}

// A Preamble is a script that the agent's shell runs before each command, and that a hook may add to.
type Preamble struct {
	Event    string // comes once for each session; empty if the agent has no such script
	Variable string // names the script, at that event
	Output   string // matches the file in which the agent collects a command's output, and its directory
}

// Answers are the JSON that an agent takes from a hook. In each, $TEXT stands for
// a string, and $VALUE for a tool's input or output. An allowed call gets
// silence, since an explicit "allow" would skip the agent's own prompts.
type Answers struct {
	Deny, Ask string
	// Rewrite changes a call's input, without approving it. $TEXT, if it has one, reaches the model.
	Rewrite string
	// Replace changes a call's output.
	Replace string
}

// A Registry is how hooks are written in an agent's settings.
type Registry struct {
	Layout     Layout
	Comments   bool // a JSON file may hold comments
	RejectsBOM bool // a file with a byte order mark is passed over
	// Hides lists the files, beside the one that install would make, whose hooks that would switch off.
	Hides []string

	TimeoutUnit time.Duration
	// FailClosed, in an entry, blocks a call whose hook fails. Without one, the
	// command itself turns every failure into the exit code that blocks.
	FailClosed Setting

	Off         []Setting // each switches hooks off
	ManagedOnly []Setting // each, in an administrator's file, switches off all hooks but those of such files
	OffList     string    // the key of a list of commands that are switched off
	// Reviewed says that the agent skips a hook until the user has trusted it.
	Reviewed bool
	// FolderTrust is the user's file of folders, in any of which it may refuse to run hooks.
	FolderTrust string
}

// A Layout is the shape of a file of hooks.
type Layout uint8

// The layouts.
const (
	Grouped    Layout = iota // {"hooks": {EVENT: [{"matcher": "*", "hooks": [ENTRY]}]}}
	GroupedTop               // {EVENT: [{"matcher": "*", "hooks": [ENTRY]}]}
	Versioned                // {"version": 1, "hooks": {EVENT: [ENTRY]}}
	Tables                   // in TOML, a [[hooks]] table for each entry, with its event
)

// A Setting is a value under a key, or in a list under it. Dots in the key lead into objects.
type Setting struct {
	Key   string
	Value any
}

// Events returns the names of the events that the hook answers.
func (h *Hook) Events() []string {
	return slices.DeleteFunc([]string{h.Before, h.After, h.Preamble.Event}, func(name string) bool { return name == "" })
}
