package program

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/paths"
)

// A World is what all the programs of one tool call share. The interpreter
// supplies the functions; they may be used only while a call runs, not from
// [Entry.Output].
type World struct {
	Effects  *draft.Effects
	Programs *Registry
	Home     string
	Start    string // the directory that the tool call starts in
	Bulkhead string // the path of the guard's own binary, if it is known

	// Getenv returns a variable of the running command's environment.
	Getenv func(name string) (string, bool)
	// Exports reports whether the tool call has exported the variable itself.
	Exports func(name string) bool
	// Spawn runs another command with c's directory, input, output and environment.
	Spawn func(c *Call, argv []Word)
	// Interpret runs shell code in a new shell, likewise. args starts with $0.
	Interpret func(c *Call, code *effect.Source, args []Word)
	// Capture is Interpret for code whose output the program takes. It returns that without the last line break.
	Capture func(c *Call, code *effect.Source) string
	// OpenFile returns the file that a descriptor reads from, or "".
	OpenFile func(number string) string
	// Spend counts work, in steps of about one word each, and reports whether the analysis goes on.
	Spend func(steps int) bool
	// TakesSettings reports whether text is lines of a settings file, which the running command takes for variables.
	TakesSettings func(text string) bool
	// AfterUnseen reports whether an earlier command may have changed the disk in a way that the view lacks.
	AfterUnseen func() bool
	// Parses reports whether text is valid bash.
	Parses func(text string) bool

	// Descriptors holds the text behind /dev/fd/N, by that name.
	Descriptors map[string]string

	// Starred holds each path that a glob ending in a bare * has matched.
	Starred map[string]bool

	// OnRemote hears of each access made inside the container that is being followed.
	OnRemote func(a effect.Access, follow bool)

	listedDirs int // how many directories have been read to spell out the lists of scripts
	shared     map[any]any
}

// NoteStarred records the matches of a pattern that takes whatever a directory holds.
func (w *World) NoteStarred(matches []string) {
	if w.Starred == nil {
		w.Starred = make(map[string]bool, len(matches))
	}
	for _, match := range matches {
		w.Starred[match] = true
	}
}

// Exported returns a variable that the tool call itself has exported, or "".
// The rest of the guard's environment may not be the shell's.
func (w *World) Exported(name string) (value string) {
	if w.Exports(name) {
		value, _ = w.Getenv(name)
	}
	return value
}

// Shared returns the value that the tool call keeps under key. The first caller makes it.
func Shared[T any](w *World, key any, create func() T) T {
	value, ok := w.shared[key].(T)
	if !ok {
		value = create()
		if w.shared == nil {
			w.shared = make(map[any]any)
		}
		w.shared[key] = value
	}
	return value
}

// Scratch returns a call on an empty disk that records nothing, with which to
// read a finished command's words again.
func Scratch(c *effect.Command) *Call {
	command := *c
	command.Words, command.Operands = slices.Clone(c.Words), slices.Clone(c.Operands)
	return &Call{Command: &command, View: (*paths.Disk)(nil).View(), World: &World{
		Effects:     new(draft.Effects),
		OpenFile:    func(string) string { return "" },
		Spend:       func(int) bool { return false },
		AfterUnseen: func() bool { return false },
	}}
}
