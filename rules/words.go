package rules

const digits = "0123456789"

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func isWordByte(b byte) bool { return isLetter(b) || '0' <= b && b <= '9' || b == '_' }

func wordLength(s string) (n int) {
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}
