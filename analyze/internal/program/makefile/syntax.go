package makefile

import (
	"strings"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// joinContinued puts one space in place of each line break and the blanks around it.
func joinContinued(text string) string {
	if !strings.Contains(text, "\\\n") {
		return text
	}
	parts := strings.Split(text, "\\\n")
	for i := range len(parts) - 1 {
		parts[i], parts[i+1] = strings.TrimRight(parts[i], " \t"), strings.TrimLeft(parts[i+1], " \t")
	}
	return strings.Join(parts, " ")
}

// withoutComment keeps the blanks before a comment, which make counts as part of a value.
func withoutComment(text string) string {
	for from := 0; ; {
		i := indexOutside(text[from:], "#")
		switch {
		case i < 0:
			return strings.ReplaceAll(text, `\#`, "#")
		case !strings.HasSuffix(text[:from+i], `\`):
			return strings.ReplaceAll(text[:from+i], `\#`, "#")
		}
		from += i + 1
	}
}

func firstWord(text string) (word, rest string) {
	word, rest = scan.Until(text, " \t")
	return word, strings.TrimLeft(rest, " \t")
}

// withoutModifiers drops the words that may come before an assignment.
func withoutModifiers(text string) string {
	for {
		word, rest := firstWord(text)
		if !program.HasField("export override private", word) || rest == "" || strings.IndexByte("=:+?", rest[0]) >= 0 {
			return text
		}
		text = rest
	}
}

func isAssignment(text string) bool {
	i := indexOutside(text, ":=;")
	return i >= 0 && strings.HasPrefix(strings.TrimLeft(text[i:], ":"), "=")
}

// indexOutside returns the index of the first of the characters that is in no reference, or -1.
func indexOutside(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
		if text[i] == '$' {
			i += referenceLength(text[i+1:])
		}
	}
	return -1
}

// referenceLength returns the length of what follows a "$": one character, or all that brackets hold.
func referenceLength(s string) int {
	if s == "" || s[0] != '(' && s[0] != '{' {
		_, size := utf8.DecodeRuneInString(s)
		return size
	}
	opener, closer := s[0], byte(')')
	if opener == '{' {
		closer = '}'
	}
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case opener:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(s)
}

// splitArguments splits at the commas that are in no brackets, into at most n parts.
func splitArguments(text string, n int) (parts []string) {
	depth, start := 0, 0
	for i := 0; i < len(text) && len(parts) < n-1; i++ {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		case ',':
			if depth <= 0 {
				parts, start = append(parts, text[start:i]), i+1
			}
		}
	}
	return append(parts, text[start:])
}

// matchPattern returns what the pattern's % stands for in the word.
func matchPattern(pattern, word string) (stem string, ok bool) {
	prefix, suffix, isPattern := strings.Cut(pattern, "%")
	if !isPattern {
		return "", pattern == word
	}
	stem, ok = strings.CutPrefix(word, prefix)
	if ok {
		stem, ok = strings.CutSuffix(stem, suffix)
	}
	return stem, ok
}

func withStem(patterns []string, stem string) []string {
	names := make([]string, len(patterns))
	for i, pattern := range patterns {
		names[i] = strings.Replace(pattern, "%", stem, 1)
	}
	return names
}
