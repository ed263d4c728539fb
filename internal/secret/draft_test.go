package secret

import (
	"fmt"
	"strings"
	"testing"
)

func TestDraft(t *testing.T) {
	const file = "\uFEFFPORT=4100\r\nURL=postgres://shop:7fQ2xLm9@localhost:5432/shop\r\n# CART=true\r\n# was Zp41xLm9q\r\n" +
		"PIN=4711\r\nSPEED=fast\r\nKEY=\"-----BEGIN KEY-----\r\nc3Vuc2hpbmU9\r\n-----END KEY-----\"\r\n"
	for _, c := range []struct{ old, new, fault string }{
		{"4100", "4200", ""},
		{"localhost:5432", "db:5433", ""},
		{"5432/shop", "5432/test", ""},
		{"4711", "4712", ""},
		{"# CART", "CART", ""},
		{"PIN=", "# PIN=", ""},
		{"PIN=", "CARD_PIN=", ""},
		{"\r", "", ""},
		{"PIN=", "PIN=9", "[PIN]"},
		{"PIN=", "PORT=", "would show what it now hides in line 5"},
		{"masked:", "masked:99", "stands for no secret"},
	} {
		d := Draft{Command: "s/" + c.old + "/" + c.new}
		got, err := d.Restore(".", []byte(strings.ReplaceAll(string(d.Mask(".", []byte(file), nil)), c.old, c.new)), nil)
		lost := d.Lost([]byte(file), got, nil, nil)
		isRight := string(got) == strings.ReplaceAll(file, c.old, c.new) && lost == nil
		if c.fault == "" && !isRight || !strings.Contains(fmt.Sprint(err, lost), c.fault) {
			t.Errorf("%q to %q: got %q, %v, and lost %q", c.old, c.new, got, err, lost)
		}
	}
	if lost := new(Draft).Lost([]byte(file), nil, nil, nil); strings.Join(lost, ",") != "URL,,PIN,KEY" {
		t.Errorf("emptied: lost %q", lost)
	}
	if lost := new(Draft).Lost([]byte(file), nil, nil, []byte(file)); lost != nil {
		t.Errorf("emptied, with the same secrets elsewhere: lost %q", lost)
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
