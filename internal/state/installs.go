package state

import "slices"

const installsFile = "installs.json"

// An Install notes what was there before bulkhead was added to a settings file,
// where uninstall could not tell otherwise: it removes what it leaves empty,
// unless that was empty from the start.
type Install struct {
	Path string `json:"path"` // the settings file
	Dir  string `json:"dir"`  // the innermost of its directories that existed

	// Empty names what existed but was empty: "file", "settings", "hooks" or
	// "event". Space is the white space that it held.
	Empty string `json:"empty,omitempty"`
	Space string `json:"space,omitempty"`
	// After and Start are the white space in the lists of the events after a call
	// and at the start of a session, if those existed but were empty.
	After *string `json:"after,omitempty"`
	Start *string `json:"start,omitempty"`
	// Version says that the file had no "version".
	Version bool `json:"version,omitempty"`
}

// Installs returns every note.
func (d Dir) Installs() ([]Install, error) { return load[Install](d, installsFile) }

// Install returns the note on the settings file at path, if there is one.
func (d Dir) Install(path string) (Install, bool) {
	notes, _ := d.Installs() // without it, uninstall only tidies more
	if i := slices.IndexFunc(notes, installOf(path)); i >= 0 {
		return notes[i], true
	}
	return Install{}, false
}

// NoteInstall stores a note, in place of any earlier one on its file.
func (d Dir) NoteInstall(note Install) error {
	return update(d, installsFile, func(notes []Install) []Install {
		return append(slices.DeleteFunc(notes, installOf(note.Path)), note)
	})
}

// ForgetInstall removes the note on the settings file at path.
func (d Dir) ForgetInstall(path string) error {
	if _, ok := d.Install(path); !ok {
		return nil
	}
	return update(d, installsFile, func(notes []Install) []Install { return slices.DeleteFunc(notes, installOf(path)) })
}

func installOf(path string) func(Install) bool {
	return func(note Install) bool { return note.Path == path }
}
