package secret

import (
	"encoding/json"
	"strings"
	"testing"
)

// FuzzJSON checks that masking a JSON string is the same as masking its text.
func FuzzJSON(f *testing.F) {
	f.Add(`a\\\"\ud83d\ude00\ud83d é\u00e9 abc\/123\u003cd\u00e9f\n\tabc/123<défabc/123<déf\\`)
	f.Add(`\u0061bc/123<dé\u0066`)
	f.Fuzz(func(t *testing.T, written string) {
		var m Masker
		m.seek(`A"KEY`, "abc/123<déf")
		value := []byte(`"` + strings.ToValidUTF8(written, "") + `"`)
		masked, err := m.JSON(value)
		var text, got string
		if json.Unmarshal(value, &text) != nil {
			return
		}
		if masked != nil {
			err = json.Unmarshal(masked, &got)
		}
		if want := string(m.Text([]byte(text))); got != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	})
}
