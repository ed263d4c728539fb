package wildcard

// maxAlternatives bounds what the braces of one pattern may stand for.
const maxAlternatives = 256

// ExpandBraces returns the patterns that the braces of pattern stand for, or
// false if they are more than 256. Matching them in place can take exponential time.
func ExpandBraces(pattern string) ([]string, bool) {
	all := []string{pattern}
	expansions := 0 // braces with no comma add no pattern, and must be bounded too
	for i := 0; i < len(all); {
		p := all[i]
		open := indexUnescaped(p, '{')
		choices, rest, ok := alternatives(p[open+1:], '{', ',', '}')
		if open < 0 || !ok {
			i++
			continue
		}
		expansions++
		if len(all)+len(choices)-1 > maxAlternatives || expansions > 4*maxAlternatives {
			return nil, false
		}
		all[i] = p[:open] + choices[0] + rest
		for _, choice := range choices[1:] {
			all = append(all, p[:open]+choice+rest)
		}
	}
	return all, true
}

// alternatives splits s, which follows an opening bracket, at each sep up to the
// matching closing one, and returns what follows that too.
func alternatives(s string, opening, sep, closing byte) (choices []string, rest string, ok bool) {
	depth, start := 0, 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '[':
			i += max(classLen(s[i:])-1, 0)
		case c == opening:
			depth++
		case c == closing && depth > 0:
			depth--
		case c == closing:
			return append(choices, s[start:i]), s[i+1:], true
		case c == sep && depth == 0:
			choices, start = append(choices, s[start:i]), i+1
		}
	}
	return nil, "", false
}

// indexUnescaped returns the index of the first c that is neither escaped nor in a class, or -1.
func indexUnescaped(pattern string, c byte) int {
	for i := 0; i < len(pattern); i++ {
		switch pattern[i] {
		case c:
			return i
		case '\\':
			i++
		case '[':
			i += max(classLen(pattern[i:])-1, 0)
		}
	}
	return -1
}
