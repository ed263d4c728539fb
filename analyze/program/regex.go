package program

import (
	"regexp"
	"strings"
	"sync"
)

// A regexSyntax is one way to write a regular expression.
type regexSyntax uint8

const (
	basicRegex    regexSyntax = iota // POSIX basic, with GNU's \+, \? and \|
	extendedRegex                    // POSIX extended
	perlRegex                        // Perl's, and Rust's
	emacsRegex                       // like basic, but + and ? need no backslash
	fixedString
)

// compileRegex returns nil for a pattern that is not known, or that Go's syntax cannot express.
func compileRegex(pattern string, fold bool) *regexp.Regexp {
	const longest = 16 << 10
	if hasHole(pattern) || len(pattern) > longest {
		return nil
	}
	if fold {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil
	}
	return re
}

// ExtendedRegex compiles a pattern as [[ =~ ]] reads it, or returns nil.
func ExtendedRegex(pattern string) *regexp.Regexp {
	re := compileRegex(extendedRegex.translate(pattern), false)
	// Go knows escapes and groups, such as \d and (?i), that the C library does not.
	if re == nil || strings.Contains(pattern, `\d`) || strings.Contains(pattern, "(?") {
		return nil
	}
	re.Longest()
	return re
}

// translate returns the pattern in Go's syntax.
func (s regexSyntax) translate(pattern string) string {
	var swapped string // special with a backslash, and plain without
	switch s {
	case fixedString:
		return regexp.QuoteMeta(pattern)
	case perlRegex:
		return pattern
	case basicRegex:
		swapped = "(){}|+?"
	case emacsRegex:
		swapped = "(){}|"
	}
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch b := pattern[i]; {
		case b == '[':
			end := i + bracketLength(pattern[i:])
			out.WriteString(strings.ReplaceAll(pattern[i:end], `\`, `\\`))
			i = end - 1
		case b == '\\' && i+1 < len(pattern):
			i++
			switch b = pattern[i]; {
			case b == '<' || b == '>':
				out.WriteString(`\b`)
			case strings.IndexByte(swapped, b) >= 0:
				out.WriteByte(b)
			default:
				out.WriteString(pattern[i-1 : i+1])
			}
		case strings.IndexByte(swapped, b) >= 0, b == '*' && i == 0:
			out.WriteString(`\` + pattern[i:i+1])
		default:
			out.WriteByte(b)
		}
	}
	return out.String()
}

// bracketLength returns the length of the bracket expression that s starts with, or of s if it is not closed.
func bracketLength(s string) int {
	const longestClass = len("[:xdigit:]")
	first := 1
	if strings.HasPrefix(s, "[^") {
		first++
	}
	for i := first; i < len(s); i++ {
		if s[i] == ']' && i > first {
			return i + 1
		}
		if strings.HasPrefix(s[i:], "[:") {
			i += strings.Index(s[i:min(i+longestClass, len(s))], ":]") + 1
		}
	}
	return len(s)
}

// regexTest returns a test that compiles its pattern when first used.
func regexTest(pattern string, fold bool) func(string) truth {
	compiled := sync.OnceValue(func() *regexp.Regexp { return compileRegex(pattern, fold) })
	return func(s string) truth {
		if re := compiled(); re != nil {
			return truthOf(re.MatchString(s))
		}
		return maybe
	}
}
