// Package ascii tells the classes of ASCII characters that lexers ask about.
package ascii

// Blank is control-Z. It stands in for a byte of text that must not be matched. It is no word
// character and no space, so a pattern neither finds words in it nor joins those on either side.
const Blank = '\x1a'

// IsLetter reports whether c is in a-z or A-Z.
func IsLetter[C byte | rune](c C) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsDigit reports whether c is in 0-9.
func IsDigit[C byte | rune](c C) bool { return '0' <= c && c <= '9' }

// IsSpace reports whether c is a space, a tab or a line break.
func IsSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

// IsWord reports whether c is a letter, a digit or an underscore.
func IsWord[C byte | rune](c C) bool { return IsLetter(c) || IsDigit(c) || c == '_' }

// WordLength returns how many bytes at the start of s pass [IsWord].
func WordLength(s string) (n int) {
	for n < len(s) && IsWord(s[n]) {
		n++
	}
	return n
}
