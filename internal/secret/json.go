package secret

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bulkhead/bulkhead/internal/jsonvalue"
)

var errNotJSON = errors.New("the output is not valid JSON")

// replaceStrings returns a JSON value with each string, but for the names of fields,
// edited by with, or nil if nothing changed. With gets the JSON before the string,
// and the string's text. It returns what to replace in that text, in order.
//
// All else stays byte for byte, which decoding the whole value would not keep, at several times the cost.
func replaceStrings(value []byte, with func(before, text []byte) []edit) (replaced []byte, err error) {
	var edits []edit
	for at := 0; ; {
		skipped := bytes.IndexByte(value[at:], '"')
		if skipped < 0 {
			return apply(value, edits), nil
		}
		start := at + skipped + 1
		length := stringLength(value[start:])
		if length < 0 {
			return nil, errNotJSON
		}
		at = start + length + 1
		if bytes.HasPrefix(bytes.TrimLeft(value[at:], blanks+newlines), []byte(":")) {
			continue
		}
		written := cursor{json: value[:start+length], at: start}
		for _, e := range with(value[:start-1], unescapeJSON(written.json[start:])) {
			quoted := jsonvalue.Quote(e.text)
			edits = append(edits, edit{written.moveTo(e.start), written.moveTo(e.end), string(quoted[1 : len(quoted)-1])})
		}
	}
}

// stringLength returns the place of the first quote that is not escaped, or -1.
func stringLength(data []byte) int {
	for length := 0; ; length++ {
		skipped := bytes.IndexByte(data[length:], '"')
		if skipped < 0 {
			return -1
		}
		length += skipped
		if backslashes := length - len(bytes.TrimRight(data[:length], `\`)); backslashes%2 == 0 {
			return length
		}
	}
}

// unescapeJSON returns the text of a string, given what stands between its quotes.
func unescapeJSON(written []byte) []byte {
	if bytes.IndexByte(written, '\\') < 0 {
		return written
	}
	text := make([]byte, 0, len(written))
	for {
		plain := bytes.IndexByte(written, '\\')
		if plain < 0 {
			return append(text, written...)
		}
		r, rest := cutEscape(written[plain:])
		text, written = utf8.AppendRune(append(text, written[:plain]...), r), rest
	}
}

// A cursor finds the places in a JSON string at which parts of its text are written.
type cursor struct {
	json   []byte // up to the string's end
	at     int
	inText int // the place in the text that at stands for
}

// moveTo returns the place in the JSON for one in the text. It only moves forward.
func (c *cursor) moveTo(inText int) int {
	for c.inText < inText {
		plain := bytes.IndexByte(c.json[c.at:c.at+inText-c.inText], '\\')
		if plain < 0 {
			c.at, c.inText = c.at+inText-c.inText, inText
			break
		}
		r, rest := cutEscape(c.json[c.at+plain:])
		c.at, c.inText = len(c.json)-len(rest), c.inText+plain+utf8.RuneLen(r)
	}
	return c.at
}

// cutEscape cuts the escape that text starts with. Of one that is not valid, it cuts the backslash alone.
func cutEscape(text []byte) (r rune, rest []byte) {
	if len(text) > 1 {
		switch text[1] {
		case '"', '\\', '/':
			return rune(text[1]), text[2:]
		case 'n':
			return '\n', text[2:]
		case 't':
			return '\t', text[2:]
		case 'r':
			return '\r', text[2:]
		case 'b':
			return '\b', text[2:]
		case 'f':
			return '\f', text[2:]
		}
	}
	r, rest, ok := cutCodeUnit(text)
	if !ok {
		return '\\', text[1:]
	}
	if !utf16.IsSurrogate(r) {
		return r, rest
	}
	if low, after, ok := cutCodeUnit(rest); ok && utf16.IsSurrogate(low) {
		return utf16.DecodeRune(r, low), after
	}
	return utf8.RuneError, rest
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
