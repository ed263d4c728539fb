package prose

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"plain 'é' 日本 \\":                "plain 'é' 日本 \\",
		"a\nb\tc\r":                      `a\nb\tc\r`,
		"\x1b[0m\x7f":                    `\x1b[0m\x7f`,
		"\u009b\u202e\u2066\u200b\u2028": `\u009b\u202e\u2066\u200b\u2028`,
		"\xff":                           `\xff`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}
