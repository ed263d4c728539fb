package program

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
)

// BashFile runs a script file in a new shell, with args as $1 and on.
func (c *Call) BashFile(file Word, args ...Word) {
	c.Traits |= effect.Wraps
	before := c.View
	for i, code := range c.Scripts(file, true) {
		after := c.View
		c.View = before
		c.Interpret(c, code, slices.Concat([]Word{file}, args))
		if i > 0 {
			c.View = c.View.Join(after)
		}
	}
}

// Code returns the source for code that a word holds.
func (c *Call) Code(w Word) *effect.Source { return draft.Code(w.Place, c.Effects.Force(w.Text)) }

// Scripts records that a file is read as code, and returns each text that it
// may hold. There is none if it is missing, or is an installed program.
// Only a shell script is a gap when it cannot be read.
func (c *Call) Scripts(file Word, shell bool) []*effect.Source {
	if text, ok := c.Stream(file.Text); ok {
		return []*effect.Source{c.Code(file.With(text))}
	}
	var sources []*effect.Source
	for _, words := range c.ExpandLists([]Word{file}) {
		if shell && HasHole(path.Base(words[0].Text)) && !c.View.Changed(c.Realpath(words[0].Text)) {
			c.Gap(effect.UnknownCode, words[0], "the script that it runs is not known")
		}
		for _, t := range c.Record(effect.Access{Op: effect.Read, Word: words[0]}, true) {
			if t.Kind&paths.File != 0 && !c.IsInstalled(t.Path) {
				sources = append(sources, c.openScript(words[0], t.Path, shell)...)
			}
		}
	}
	return sources
}

func (c *Call) openScript(file Word, path string, shell bool) []*effect.Source {
	texts, err := c.View.ReadFile(path, MaxText)
	if shell && errors.Is(err, paths.ErrTooLarge) {
		c.Gap(effect.TooLarge, file, "the script is larger than 1 MiB")
	}
	sources := make([]*effect.Source, len(texts))
	for i, text := range texts {
		sources[i] = draft.NewFile(path, c.Effects.Force(text), c.View, file.Place)
	}
	return sources
}

// IsInstalled reports whether a file belongs to the system, a tool or a build,
// and so is run unread. The directories that lead to the project say nothing.
func (c *Call) IsInstalled(file string) bool {
	if c.View.Changed(file) {
		return false
	}
	base := c.Start
	for base != "/" && base != "." && !pathname.Within(file, base) {
		base = path.Dir(base)
	}
	below := strings.TrimPrefix(strings.TrimPrefix(file, base), "/")
	home := c.homeAbove(file)
	if rest, inHome := strings.CutPrefix(file, home+"/"); inHome {
		if len(base) <= len(home) && strings.HasPrefix(rest, ".") && strings.Contains(rest, "/") {
			return true
		}
	} else if places.IsSystem(file) && (base != c.Start || base == "/") {
		return true
	}
	for dir := range strings.SplitSeq(path.Dir(below), "/") {
		if places.IsDependency(dir) || places.IsBuildOutput(dir) {
			return true
		}
	}
	return strings.HasSuffix(path.Dir(file), "/vendor/bin") // Composer's, though the rest of vendor may be the project's
}

// homeAbove returns the home directory that holds file, or else the user's.
// Under sudo or a scratch HOME, PATH still leads to the tools of another.
func (c *Call) homeAbove(file string) string {
	for dir := file; dir != "/" && dir != "." && !pathname.Within(file, c.Home); dir = path.Dir(dir) {
		if above := path.Dir(dir); dir == "/root" || above == "/home" || above == "/Users" {
			return dir
		}
	}
	return c.Home
}

// IsFetched reports whether unknown content came from the network, and not
// from a compiler or another local tool.
func (c *Call) IsFetched(content string) bool {
	return flow.Download(c.Effects.Producers(content)) != nil
}
