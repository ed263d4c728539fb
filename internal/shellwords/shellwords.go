// Package shellwords writes commands in which every word stays text.
package shellwords

import (
	"fmt"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Quote returns s as one word of bash. Text with a NUL, which no argument can hold, ends there.
func Quote(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	quoted, _ := syntax.Quote(s, syntax.LangBash) // bash can quote all else
	// An interactive shell looks up ! in its history. A private-use character
	// stands for unknown text in an analysis, and must not become an escape.
	isPrivate := func(r rune) bool { return unicode.Is(unicode.Co, r) }
	if quoted == s && strings.Contains(s, "!") || strings.ContainsFunc(s, isPrivate) && !strings.ContainsFunc(s, unicode.IsControl) {
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	return quoted
}

// QuoteAll returns the words as bash text, each through [Quote].
func QuoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Join returns the command that a shell reads as exactly these words. It fails
// on a word that the shell's language has no way to quote.
func Join(lang syntax.LangVariant, words ...string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		var err error
		if quoted[i], err = syntax.Quote(word, lang); err != nil {
			return "", fmt.Errorf("%q cannot be written in a command: %w", word, err)
		}
	}
	return strings.Join(quoted, " "), nil
}
