package secret

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var errNotJSON = errors.New("the output is not valid JSON")

// replaceStrings returns a JSON value with each string, but for the names of
// fields, replaced unless with returns nil. With also gets the JSON before the string.
// The result is nil if nothing was replaced.
//
// All else stays byte for byte, which decoding the whole value would not keep, at several times the cost.
func replaceStrings(value []byte, with func(before, text []byte) []byte) (replaced []byte, err error) {
	done := 0
	for at := 0; ; {
		skipped := bytes.IndexByte(value[at:], '"')
		if skipped < 0 {
			break
		}
		start := at + skipped
		text, length := decodeString(value[start:])
		if length == 0 {
			return nil, errNotJSON
		}
		at = start + length
		if bytes.HasPrefix(bytes.TrimLeft(value[at:], blanks+newlines), []byte(":")) {
			continue
		}
		text = with(value[:start], text)
		if text != nil {
			if replaced == nil {
				replaced = make([]byte, 0, len(value)+len(value)/16)
			}
			replaced = appendString(append(replaced, value[done:start]...), text)
			done = at
		}
	}
	if replaced == nil {
		return nil, nil
	}
	return append(replaced, value[done:]...), nil
}

// decodeString returns the text of the string that data starts with, and its length in data, or 0 if it is broken.
func decodeString(data []byte) (text []byte, length int) {
	for length = 1; ; {
		skipped := bytes.IndexByte(data[length:], '"')
		if skipped < 0 {
			return nil, 0
		}
		text = data[1 : length+skipped]
		length += skipped + 1
		if backslashes := len(text) - len(bytes.TrimRight(text, `\`)); backslashes%2 == 0 {
			break
		}
	}
	if bytes.IndexByte(text, '\\') >= 0 {
		text = unescapeJSON(text)
	}
	return text, length
}

// unescapeJSON resolves the escapes of a JSON string. One that is not valid stays, and the rest is still searched.
func unescapeJSON(text []byte) []byte {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	decoded := make([]byte, 0, len(text))
	for {
		plain := bytes.IndexByte(text, '\\')
		if plain < 0 || plain == len(text)-1 {
			return append(decoded, text...)
		}
		decoded, text = append(decoded, text[:plain]...), text[plain:]
		if i := strings.IndexByte(letters, text[1]); i >= 0 {
			decoded, text = append(decoded, meanings[i]), text[2:]
		} else if r, rest, ok := cutCodeUnit(text); !ok {
			decoded, text = append(decoded, text[0]), text[1:]
		} else if low, after, ok := cutCodeUnit(rest); ok && utf16.IsSurrogate(r) && utf16.IsSurrogate(low) {
			decoded, text = utf8.AppendRune(decoded, utf16.DecodeRune(r, low)), after
		} else {
			decoded, text = utf8.AppendRune(decoded, r), rest
		}
	}
}

// cutCodeUnit cuts a \uXXXX from the start of text.
func cutCodeUnit(text []byte) (unit rune, rest []byte, ok bool) {
	const length = len(`\uXXXX`)
	if len(text) < length || !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0, text, false
	}
	n, err := strconv.ParseUint(string(text[2:length]), 16, 16)
	return rune(n), text[length:], err == nil
}

func appendString(value, text []byte) []byte {
	value, _ = jsontext.AppendQuote(value, text) // it replaces bad UTF-8, and reports that
	return value
}

func jsonString(text []byte) []byte { return appendString(nil, text) }
