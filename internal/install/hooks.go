package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

// A HookFile is a settings file in which an agent looks for hooks.
type HookFile struct {
	Agent   *agent.Agent
	Path    string
	Project bool // it is a project's, not the user's
	Managed bool // it is an administrator's

	binary string // this bulkhead, which is recognised whatever its name
	state  state.Dir
}

// A hookList is a settings file in memory, in one of the agents' layouts. What
// add puts in, remove and tidy take out to the byte.
type hookList interface {
	entries() []entry
	// add registers the command for every tool, and notes what tidy must know of the file as it was.
	add(event string, h handler, note *state.Install) error
	// remove takes out an entry, and leaves those before it valid.
	remove(entry)
	// tidy removes what only the entries needed, and reports whether that leaves nothing.
	tidy(note state.Install) (empty bool)
	bytes() []byte
}

// A handler is what install writes for each event.
type handler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int64  `json:"timeout"`
	OnFailure any    `json:"onFailure,omitempty"`
}

// Install registers the hook, started with flags, in place of any earlier
// registration. It reports whether the file changed, and what it replaced.
func (f HookFile) Install(flags ...string) (changed bool, replaced []Registration, err error) {
	command, err := f.command(flags)
	if err != nil {
		return false, nil, err
	}
	list, data, err := f.read()
	if err != nil {
		return false, nil, err
	}
	if hidden := f.hides(); data == nil && hidden != "" {
		return false, nil, fmt.Errorf("%s would switch off the hooks in %s: move those into it first", f.Path, hidden)
	}
	events, ours := f.Agent.Hook.Events(), f.ours(list)
	replaced = f.registrations(ours)
	if len(ours) == len(events) && len(replaced) == 1 && replaced[0].Command == command && replaced[0].Flaw == "" {
		return false, nil, nil
	}

	// Starting from what uninstall would leave makes a second install the same as a first.
	note, bare := f.newNote(data), data
	if len(ours) > 0 {
		note, bare = f.note(), f.without(list, ours, f.note())
		if list, err = f.parse(bare); err != nil {
			return false, nil, err
		}
	}
	note = state.Install{Path: note.Path, Dir: note.Dir}
	for _, event := range events {
		if err := list.add(event, f.handler(command), &note); err != nil {
			return false, nil, fmt.Errorf("%s is left as it is: %w", f.Path, err)
		}
	}
	if len(textfile.Trim(bare)) == 0 {
		note.Empty, note.Space = "", ""
		if bare != nil {
			note.Empty, note.Space = "file", string(bare)
		}
	}
	if err := f.keep(note); err != nil {
		return false, nil, err
	}
	replaced = slices.DeleteFunc(replaced, func(r Registration) bool { return r.Command == command })
	return true, replaced, f.write(list.bytes())
}

// Uninstall removes the hook and all that Install made for it, and reports
// whether it was registered.
func (f HookFile) Uninstall() (found bool, err error) {
	list, _, err := f.read()
	if err != nil {
		return false, err
	}
	ours, note := f.ours(list), f.note()
	if len(ours) == 0 {
		return false, nil
	}
	switch left := f.without(list, ours, note); {
	case left != nil:
		err = f.write(left)
	case isLink(f.Path): // which stays, and so must its file
		err = f.write(list.bytes())
	default:
		err = os.Remove(f.Path)
		// Rmdir fails, as it should, on a directory that is in use or is a link.
		for dir := filepath.Dir(f.Path); len(dir) > len(note.Dir) && syscall.Rmdir(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	if err != nil {
		return false, err
	}
	return true, f.state.ForgetInstall(f.Path)
}

// without takes our entries out of the list, and returns the file as it was
// before them, or nil if there was none.
func (f HookFile) without(list hookList, ours []entry, note state.Install) []byte {
	for _, e := range slices.Backward(ours) {
		list.remove(e)
	}
	switch empty := list.tidy(note); {
	case !empty:
		return list.bytes()
	case note.Empty == "file":
		return append([]byte{}, note.Space...)
	}
	return nil
}

// plainNote is what Uninstall goes by where no note is stored: it removes the
// file's directory if that is left empty, and none above it.
func (f HookFile) plainNote() state.Install {
	return state.Install{Path: f.Path, Dir: filepath.Dir(filepath.Dir(f.Path))}
}

func (f HookFile) note() state.Install {
	if note, ok := f.state.Install(f.Path); ok {
		return note
	}
	return f.plainNote()
}

// newNote notes which of the file's directories exist, if Uninstall could not tell.
func (f HookFile) newNote(data []byte) state.Install {
	note, dir := f.plainNote(), filepath.Dir(f.Path)
	if neighbours, _ := os.ReadDir(dir); data == nil && len(neighbours) == 0 {
		for note.Dir = dir; !textfile.Exists(note.Dir) && note.Dir != filepath.Dir(note.Dir); {
			note.Dir = filepath.Dir(note.Dir)
		}
	}
	return note
}

// keep stores a note only where Uninstall would go wrong without one.
func (f HookFile) keep(note state.Install) error {
	if note == f.plainNote() {
		return f.state.ForgetInstall(f.Path)
	}
	return f.state.NoteInstall(note)
}

// failClosed ends a command, to turn any failure into the exit code that blocks a call.
const failClosed = " || exit 2"

// command returns what starts the hook. A project's names no path of this machine, so that it can be committed.
func (f HookFile) command(flags []string) (string, error) {
	binary := f.binary
	if f.Project {
		binary = "bulkhead"
	}
	command, err := shellwords.Join(syntax.LangPOSIX, append([]string{binary, "hook", f.Agent.Name}, flags...)...)
	if f.Agent.Hook.Registry.FailClosed.Key == "" {
		command += failClosed
	}
	return command, err
}

func (f HookFile) handler(command string) handler {
	registry := &f.Agent.Hook.Registry
	return handler{"command", command, int64(hook.Timeout / registry.TimeoutUnit), registry.FailClosed.Value}
}

// hides returns a file whose hooks the agent would no longer load once this one exists.
func (f HookFile) hides() string {
	for _, name := range f.Agent.Hook.Registry.Hides {
		path := filepath.Join(filepath.Dir(f.Path), name)
		if data, _ := textfile.Read(path); bytes.Contains(data, []byte(`"hooks"`)) && bytes.Contains(data, []byte(`"command"`)) {
			return path
		}
	}
	return ""
}

// read parses the file. Its data is nil if it is missing.
func (f HookFile) read() (list hookList, data []byte, err error) {
	data, err = textfile.Read(f.Path)
	if err == nil {
		list, err = f.parse(data)
	}
	return list, data, err
}

func (f HookFile) parse(data []byte) (list hookList, err error) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		err = errors.New("it is in UTF-16: save it as UTF-8")
	case f.Agent.Hook.Registry.Layout == agent.Tables:
		list, err = parseTOMLHooks(data)
	default:
		list, err = parseJSONHooks(data, f.Agent.Hook)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not parse, and is left as it is: %w", f.Path, err)
	}
	return list, nil
}

func (f HookFile) write(data []byte) error {
	if err := textfile.MakeDirs(filepath.Dir(f.Path), 0o755); err != nil {
		return err
	}
	return textfile.Replace(f.Path, data, 0o644)
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
