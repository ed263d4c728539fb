package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// Mask takes the output of a call that has run, as any JSON value, and replaces
// each secret of the project's settings files and of the environment with a mark
// that names its key. It returns a value of the same shape, or nil if nothing changed.
// Copies are files that hold the output too, and are masked in place.
//
// If masking fails, the output's text is withheld, and the cause stands in its place.
func (g *Guard) Mask(call Call, output json.RawMessage, copies ...string) (masked json.RawMessage) {
	defer func() {
		if recover() != nil { // whose value might quote a secret
			masked = secret.Withhold(output, errors.New("the guard crashed"))
		}
	}()
	if !g.rules.Masks() {
		return nil
	}
	files := g.filesNear(call)
	const worthTwoPasses = 128 << 10 // a longer output takes more time than the rules do
	if len(copies) == 0 && len(g.rules.Files()) == 0 && len(output) <= worthTwoPasses && !g.mayHoldSecret(output, files) {
		return nil
	}
	m, err := g.masker(call, files)
	for _, file := range copies {
		if err == nil {
			err = ignoreAbsent(m.File(file))
		}
	}
	if err == nil {
		masked, err = m.JSON(output)
	}
	if err != nil {
		return secret.Withhold(output, err)
	}
	return masked
}

// filesNear returns the project's files whose secrets a call could have printed.
// Without a rules file, their names alone tell.
func (g *Guard) filesNear(call Call) (files []string) {
	roots, places := []string{g.Root()}, g.placesOf(call)
	hasOwnRules := len(g.rules.Files()) > 0
	if hasOwnRules {
		places = append(places, g.rules.SecretPlaces()...)
	}
	if dir := places[0]; !pathname.Within(dir, g.Root()) { // as in a worktree beside the project
		if other, isProject := rules.Root(dir, g.home); isProject {
			roots = append(roots, other)
		}
	}
	for dir, name := range secret.Nearby(roots, places) {
		if hasOwnRules || secret.MayHoldSecrets(name) {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// mayHoldSecret takes all the files for secret. Most output holds no
// value of any, and then nothing need be asked of the rules or of git.
func (g *Guard) mayHoldSecret(output json.RawMessage, files []string) bool {
	var m secret.Masker
	m.AddEnvironment(g.env)
	for _, file := range files {
		if addFile(&m, file, nil) != nil {
			return true
		}
	}
	masked, err := m.JSON(output)
	return masked != nil || err != nil
}

// masker gathers the secrets of the environment and of those of the files that
// are zero-access, but for one that the user has let the call read.
func (g *Guard) masker(call Call, files []string) (*secret.Masker, error) {
	m := new(secret.Masker)
	disk := g.diskFor(call)
	granted, env := g.grantedReads(call, disk), g.env
	for _, file := range files {
		switch name := filepath.Base(file); {
		case !g.rules.Secret(disk, file):
		case slices.Contains(granted, file):
			env = withoutValuesOf(file, env)
		case secret.MayHoldSecrets(name) || g.rules.UsersSecret(disk, file):
			if err := addFile(m, file, secret.Template(disk.View(), file)); err != nil {
				return nil, err
			}
		}
	}
	m.AddEnvironment(env)
	return m, nil
}

// addFile gives a file's secrets to the masker. Template is the example of a settings file.
func addFile(m *secret.Masker, file string, template []byte) error {
	name := filepath.Base(file)
	if !secret.IsSettings(name) {
		const largest = 64 << 10 // anything may lie under a user's rule, and what is large is data
		text, _ := secret.Read(file, largest)
		m.AddFile(name, text)
		return nil
	}
	text, err := secret.Read(file, secret.MaxFile)
	if err == nil {
		m.AddSettings(name, text, template)
	}
	return ignoreAbsent(err)
}

// withoutValuesOf returns env less the variables that the file could have set.
// Some agents load a project's .env into their own environment.
func withoutValuesOf(file string, env []string) []string {
	text, _ := secret.Read(file, secret.MaxFile) // if it fails, more is masked
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		key, value, _ := strings.Cut(variable, "=")
		return bytes.Contains(text, []byte(key)) && bytes.Contains(text, []byte(value))
	})
}

// ignoreAbsent drops an error which says that the call could not have read text from the file either.
func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, secret.ErrNotText) {
		return nil
	}
	return err
}

// grantedReads returns the files that the call reads only by leave of its grants.
func (g *Guard) grantedReads(call Call, disk *paths.Disk) (files []string) {
	if len(call.Grants) == 0 {
		return nil
	}
	for _, f := range g.judge(call, disk.Again()).Lifted {
		if f.Access != nil && f.Access.Op == effect.Read {
			files = append(files, f.Path)
		}
	}
	return files
}

// placesOf returns the call's directory, and the first paths that its text seems
// to name. A guess will do, at a fraction of the cost of an analysis.
func (g *Guard) placesOf(call Call) []string {
	const longest = 4096
	dir, text := g.dirOf(call), call.Command+string(call.Input[:min(len(call.Input), longest)])
	places := []string{dir}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'\\;&|()=,:", r) }) {
		switch {
		case !strings.Contains(word, "/"):
		case filepath.IsAbs(word):
			places = append(places, filepath.Clean(word))
		default:
			places = append(places, filepath.Join(dir, word))
		}
	}
	return places
}
