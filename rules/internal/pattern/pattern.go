// Package pattern matches paths against the path patterns of rules and grants.
package pattern

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

// A Pattern is a path pattern of a rule or a grant. It reads like a line of
// .gitignore: a bare name matches at any depth, ~/ and / anchor, an inner slash
// anchors at the project's root, a last slash asks for a directory, and a match
// covers all that is below it. Letter case counts only where the disk minds it.
type Pattern struct {
	terms []term // one for each alternative of its braces
}

// Anchors are the two directories that patterns start from, links resolved.
type Anchors struct {
	Home string // what ~ means
	Root string // the project, where a pattern with an inner slash starts
}

// Option is a set of changes to how a pattern is read.
type Option uint8

// The options of [Parse].
const (
	// SlashName lets one name with a leading slash and no last one, such as
	// /.env, match at any depth too.
	SlashName Option = 1 << iota
	// FilesOnly keeps a name from matching a directory, and so what is below one.
	FilesOnly
)

// syntax holds the characters with which a pattern can be malformed.
const syntax = `[{}\`

// Check returns the error that [Parse] would, at next to no cost for most patterns.
func Check(text string, at Anchors) (err error) {
	if text == "" || at.Home == "" || strings.ContainsAny(text, syntax) {
		_, err = Parse(text, at, 0)
	}
	return err
}

// Parse reads a pattern. It does not touch the disk.
func Parse(text string, at Anchors, options Option) (Pattern, error) {
	var p Pattern
	for _, home := range [...]string{"$HOME", "${HOME}"} {
		if pathname.Within(text, home) {
			text = "~" + text[len(home):]
		}
	}
	if !strings.ContainsAny(text, syntax) {
		return p, p.add(text, at, options)
	}
	if !doublestar.ValidatePattern(text) {
		return p, errors.New(`a [, a { or a last \ is left open: put \ before it to mean the character itself`)
	}
	if strings.Contains(text, "[:") && strings.Contains(text, ":]") {
		return p, errors.New("named classes such as [:digit:] are not supported: write a range such as [0-9]")
	}
	spellings, ok := wildcard.ExpandBraces(text)
	if !ok {
		return p, errors.New("its braces stand for more than 256 patterns: split it up")
	}
	if !strings.Contains(text, `\`) {
		// Whoever writes app/[id].ts may well mean the file of that name.
		spellings = append(spellings, strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(text))
	}
	for _, s := range spellings {
		if s == "" {
			continue
		}
		if err := p.add(s, at, options); err != nil {
			return p, err
		}
	}
	return p, nil
}

// Literal returns the pattern for exactly the absolute, clean path and what is below it.
func Literal(path string) Pattern {
	return Pattern{[]term{newTerm(path, "")}}
}

const globChars = `*?[]{}\`

// add appends the terms for a pattern that has no braces.
func (p *Pattern) add(text string, at Anchors, options Option) error {
	var start, project string
	switch name := strings.TrimRight(text, "/"); {
	case text == "":
		return errors.New("the pattern is empty")
	case pathname.Within(text, "~") && at.Home == "":
		return errors.New("~ stands for the home directory, which is not known: set HOME")
	case pathname.Within(text, "~"):
		start, text = at.Home, text[1:]
	case text[0] == '/':
		start = "/"
	case strings.HasPrefix(text, "**/"):
	case strings.Contains(name, "/") || name == "." || name == "..":
		start, project = at.Root, at.Root
	}
	if options&SlashName != 0 && start == "/" && len(text) > 1 && strings.LastIndexByte(text, '/') == 0 {
		start, text = "", text[1:]
	}

	glob := strings.TrimRight(text, "/")
	for strings.HasSuffix(glob, "/**") {
		glob = strings.TrimRight(strings.TrimSuffix(glob, "**"), "/")
	}
	dirOnly := glob != text
	if strings.Contains(glob, "/") {
		glob = path.Clean(strings.TrimLeft(glob, "/"))
	}

	var t term
	if start == "" {
		for strings.HasPrefix(glob, "**/") {
			glob = glob[len("**/"):]
		}
		if strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		t = newTerm("", glob)
		t.project, t.fileOnly = at.Root, options&FilesOnly != 0 && !dirOnly
	} else {
		fixed := len(glob)
		if i := strings.IndexAny(glob, globChars); i >= 0 {
			fixed = strings.LastIndexByte(glob[:i], '/') + 1
		}
		start = pathname.Join(start, strings.TrimSuffix(glob[:fixed], "/"))
		if glob == "." || pathname.Within(glob, "..") { // any other is clean by now
			start = path.Clean(start)
		}
		t = newTerm(start, glob[fixed:])
	}
	t.dirOnly, t.anchor = dirOnly, project
	p.terms = append(p.terms, t)
	return nil
}

// Floats reports whether the pattern matches at any depth, being anchored nowhere.
func (p Pattern) Floats() bool { return p.Prefix() == "" }

// Prefix returns the absolute path that an anchored pattern spells out before
// its first wildcard, and "" for one that floats.
func (p Pattern) Prefix() string {
	if len(p.terms) == 0 {
		return ""
	}
	prefix := p.terms[0].fixed
	for _, t := range p.terms[1:] {
		for prefix != "" && !pathname.Within(t.fixed, prefix) {
			if prefix == "/" {
				return ""
			}
			prefix = pathname.Parent(prefix)
		}
	}
	return prefix
}

// Match reports whether the pattern matches the clean path, or a directory
// above it, and returns the highest such path. To test many paths, use a [Set].
func (p Pattern) Match(path string, kind paths.Kind) (matched string, ok bool) {
	if hits := NewSet([]Pattern{p}).On(nil).Match(nil, path, kind); len(hits) > 0 {
		return hits[0].Path, true
	}
	return "", false
}
