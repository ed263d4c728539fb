package secret

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/bulkhead/bulkhead/internal/textfile"
)

// Set returns a settings file with key set to value, and every other byte as it
// was. It changes each line that sets the key, since programs differ on which
// one counts, and adds a line if there is none.
func Set(text []byte, key, value string) ([]byte, error) {
	switch {
	case !IsKey(key):
		return nil, errKey
	case strings.Contains(value, MarkPrefix):
		return nil, errors.New("the value holds the mark that stands for a secret, and not the secret itself")
	}
	var b strings.Builder
	var last entry
	eol, found := "\n", false
	for e := range entries(string(text)) {
		if e.key == key {
			if e.broken {
				return nil, openQuote(key)
			}
			e.raw, found = quote(value, e.raw), true
		}
		b.WriteString(e.head + e.raw + e.tail + e.eol)
		last, eol = e, cmp.Or(e.eol, eol)
	}
	if !found {
		if last.eol == "" && b.Len() > 0 && b.String() != textfile.BOM {
			b.WriteString(eol)
		}
		line := key + "=" + quote(value, "")
		b.WriteString(line + eol)
	}

	want := values(string(text))
	want[key] = value
	if !maps.Equal(values(b.String()), want) {
		return nil, fmt.Errorf("%s would not be read back as given: a quote or backslash in the file may be left open", key)
	}
	return []byte(b.String()), nil
}

// Unset returns a settings file without the lines that set key, and with every other byte as it was.
func Unset(text []byte, key string) ([]byte, error) {
	if !IsKey(key) {
		return nil, errKey
	}
	var b strings.Builder
	for e := range entries(string(text)) {
		switch {
		case e.key != key:
			b.WriteString(e.head + e.raw + e.tail + e.eol)
		case e.broken:
			return nil, openQuote(key)
		case strings.HasPrefix(e.head, textfile.BOM):
			b.WriteString(textfile.BOM)
		}
	}
	return []byte(b.String()), nil
}

var errKey = errors.New("a key starts with a letter, and has only letters, digits and _ . -")

func openQuote(key string) error {
	return fmt.Errorf("the value of %s has a quote that is not closed, so where it ends is not clear", key)
}

// quote spells a value so that the shell and the dotenv libraries read it alike,
// in the old value's quotes if they will do.
func quote(value, old string) string {
	isBare := func(r rune) bool { return isKeyChar(r) || strings.ContainsRune("/:@,+=%", r) }
	switch literal := !strings.ContainsAny(value, "\"\\$`"); {
	case literal && strings.HasPrefix(old, `"`):
		return `"` + value + `"`
	case strings.TrimLeftFunc(value, isBare) == "" && !strings.HasPrefix(old, "'"):
		return value
	case !strings.Contains(value, "'"):
		return "'" + value + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(value) + `"`
}
