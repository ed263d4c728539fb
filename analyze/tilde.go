package analyze

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// looksLikeAssignment reports whether an argument is NAME=…, as dd's if=~/x
// is, for bash expands a tilde there too.
func looksLikeAssignment(parts []syntax.WordPart) bool {
	name, _, ok := strings.Cut(leadingLiteral(parts), "=")
	return ok && syntax.ValidName(name)
}

// leadingLiteral returns the unquoted text that a word starts with.
func leadingLiteral(parts []syntax.WordPart) string {
	if len(parts) > 0 {
		if lit, ok := parts[0].(*syntax.Lit); ok {
			return lit.Value
		}
	}
	return ""
}

// tilde adds the word's first part with its tildes expanded, and returns the other parts.
func (e *expansion) tilde(parts []syntax.WordPart, assignment bool) []syntax.WordPart {
	s := leadingLiteral(parts)
	if !strings.Contains(s, "~") {
		return parts
	}
	for s != "" {
		end := len(s)
		if i := strings.IndexAny(s, "=:"); assignment && i >= 0 {
			end = i + 1
		}
		segment := s[:end]
		s = s[end:]
		nameEnd := strings.IndexAny(segment, "/:")
		if nameEnd < 0 && len(parts) == 1 {
			nameEnd = len(segment)
		}
		if segment[0] == '~' && nameEnd > 0 {
			if dir, ok := e.in.homeOf(segment[1:nameEnd]); ok {
				e.add(dir, true)
				segment = segment[nameEnd:]
			}
		}
		e.lit(segment, unquoted)
	}
	return parts[1:]
}

// homeOf returns what ~name stands for. Other users' homes are taken to lie
// beside this one, since asking the system would link in its C library.
func (in *interp) homeOf(name string) (string, bool) {
	home := in.world.Home
	user, _ := in.environ("USER")
	switch name {
	case "":
		return in.underAssumption(in.lookup("HOME").first()), true
	case "+":
		return in.logicalDir(), true
	case "-":
		return in.underAssumption(in.lookup("OLDPWD").first()), true
	case user, path.Base(home):
		return home, true
	case "root":
		return "/root", true
	}
	if dir, ok := in.stackEntry(name); ok {
		return dir, true
	}
	return path.Join(path.Dir(home), name), syntax.ValidName(strings.NewReplacer("-", "_", ".", "_").Replace(name))
}
