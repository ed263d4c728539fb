// Package scan takes text apart from the left, for the small parsers of other languages.
package scan

import "strings"

// While splits s after the run of the characters that it starts with.
func While(s, chars string) (run, rest string) {
	rest = strings.TrimLeft(s, chars)
	return s[:len(s)-len(rest)], rest
}

// Until splits s before the first of the characters, or at its end.
func Until(s, chars string) (before, rest string) {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// A Scanner consumes the front of Rest.
type Scanner struct{ Rest string }

// Sees reports whether the prefix comes next.
func (s *Scanner) Sees(prefix string) bool { return strings.HasPrefix(s.Rest, prefix) }

// Take consumes the prefix, and reports whether it came next.
func (s *Scanner) Take(prefix string) (ok bool) {
	s.Rest, ok = strings.CutPrefix(s.Rest, prefix)
	return ok
}

// Next consumes and returns n bytes, or all that are left.
func (s *Scanner) Next(n int) (taken string) {
	n = min(n, len(s.Rest))
	taken, s.Rest = s.Rest[:n], s.Rest[n:]
	return taken
}

// While consumes and returns a run of the characters.
func (s *Scanner) While(chars string) (run string) {
	run, s.Rest = While(s.Rest, chars)
	return run
}

// Until consumes and returns all before the first of the characters.
func (s *Scanner) Until(chars string) (before string) {
	before, s.Rest = Until(s.Rest, chars)
	return before
}

// Since returns what has been consumed since Rest was earlier.
func (s *Scanner) Since(earlier string) string { return earlier[:len(earlier)-len(s.Rest)] }
