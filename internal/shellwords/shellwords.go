// Package shellwords writes commands in which every word stays text.
package shellwords

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
