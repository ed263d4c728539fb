package secret

import (
	"strings"
	"testing"
)

func TestDraft(t *testing.T) {
	const file = "\uFEFFPORT=4100\r\nURL=postgres://shop:7fQ2xLm9@localhost:5432/shop\r\n# CART=true\r\n# was Zp41xLm9q\r\n" +
		"PIN=4711\r\nSPEED=fast\r\nKEY=\"-----BEGIN KEY-----\r\nc3Vuc2hpbmU9\r\n-----END KEY-----\"\r\n"
	for _, c := range []struct{ old, new, fault string }{
		{"4100", "4200", ""},
		{"localhost:5432", "db:5433", ""},
		{"# CART", "CART", ""},
		{"PIN=", "# PIN=", ""},
		{"PIN=", "CARD_PIN=", ""},
		{"\r", "", ""},
		{"PIN=", "PIN=0", "lose the secret in PIN"},
		{"PIN=", "PORT=", "would show what it now hides in line 5"},
		{":0.", ":1.", "none of the file's secrets"},
	} {
		d := NewDraft(0, []byte(file), nil)
		got, err := d.Restore([]byte(strings.ReplaceAll(string(d.Text), c.old, c.new)), nil)
		if c.fault == "" && string(got) != strings.ReplaceAll(file, c.old, c.new) || c.fault != "" && (err == nil || !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%q to %q: got %q, %v", c.old, c.new, got, err)
		}
	}
	d := NewDraft(0, []byte(file), nil)
	if _, err := d.Restore(nil, nil); err == nil || !strings.HasSuffix(err.Error(), "in URL, a comment, PIN, KEY") {
		t.Errorf("emptied: got %v", err)
	}
	if _, err := d.Restore(nil, []byte(file)); err != nil {
		t.Errorf("emptied, with the same secrets elsewhere: got %v", err)
	}
}

func TestUnset(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\nexport K=\"a\nb\" # c\r\nKK=2\nK=3": "A=1\nKK=2\n",
		"\uFEFFK=1\nA=2\n":                        "\uFEFFA=2\n",
		"# K=1\n":                                 "# K=1\n",
		"K=\"open\nA=2\n":                         "",
	} {
		if got, err := Unset([]byte(text), "K"); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
