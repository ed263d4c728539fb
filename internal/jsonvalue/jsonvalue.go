// Package jsonvalue reads the JSON that comes with every call. It gives what
// encoding/json would, several times as fast and with no reflection to set up.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// An Object holds the members of a JSON object, each as it was written.
// Names are exact, and of two members with one name the last counts.
type Object map[string]json.RawMessage

// ReadObject returns the members of the object in data. They share its bytes.
func ReadObject(data []byte) (Object, error) {
	object := Object{}
	err := read(data, func(d *jsontext.Decoder) error {
		if d.PeekKind() != '{' {
			object = nil
			return d.SkipValue()
		}
		return eachMember(d, func(name string) error {
			value, err := d.ReadValue()
			object[name] = json.RawMessage(value[:len(value):len(value)])
			return err
		})
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is not a JSON object (%w)", err)
	case object == nil:
		return nil, errors.New("it is not a JSON object")
	}
	return object, nil
}

// Text returns a member that is a string, and "" for one that is missing or null.
// For any other it returns an error.
func (o Object) Text(name string) (string, error) {
	text, isText := Text(o[name])
	if !isText && o[name] != nil && string(o[name]) != "null" {
		return "", fmt.Errorf("its %s is not a string", name)
	}
	return text, nil
}

// At returns the value under a key whose dots lead into objects, or nil.
func (o Object) At(key string) json.RawMessage {
	name, rest, nested := strings.Cut(key, ".")
	if !nested {
		return o[name]
	}
	inner, _ := ReadObject(o[name]) // anything else has no such value
	return inner.At(rest)
}

// Text returns the string that a valid value is, if it is one.
func Text(value json.RawMessage) (text string, ok bool) {
	if !bytes.HasPrefix(value, []byte(`"`)) {
		return "", false
	}
	unquoted, _ := jsontext.AppendUnquote(make([]byte, 0, 1024), value) // it replaces bad UTF-8, and reports that
	return string(unquoted), true
}

// Quote returns text as a JSON string.
func Quote(text string) json.RawMessage {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces bad UTF-8, and reports that
	return quoted
}

// Decode returns the value in data as a string, a float64, a bool, a []any, a map[string]any or nil.
func Decode(data []byte) (value any, err error) {
	err = read(data, func(d *jsontext.Decoder) (err error) {
		value, err = decode(d)
		return err
	})
	return value, err
}

func decode(d *jsontext.Decoder) (any, error) {
	if d.PeekKind() == '{' {
		object := map[string]any{}
		return object, eachMember(d, func(name string) (err error) {
			object[name], err = decode(d)
			return err
		})
	}
	token, err := d.ReadToken()
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return token.Float()
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		items := []any{}
		for d.PeekKind() != ']' {
			item, err := decode(d)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		_, err = d.ReadToken()
		return items, err
	}
	return nil, err
}

// eachMember goes through the object that comes next. Visit must read the member's value.
func eachMember(d *jsontext.Decoder, visit func(name string) error) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		if err := visit(token.String()); err != nil {
			return err
		}
	}
}

// lenient accepts all that encoding/json does.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// read has one value read from data, and checks that nothing follows it.
func read(data []byte, value func(*jsontext.Decoder) error) error {
	d := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(d)
	d.Reset(bytes.NewBuffer(data), lenient...)
	err := value(d)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("unexpected end of JSON input")
	case err != nil:
		return errors.New(strings.TrimPrefix(err.Error(), "jsontext: "))
	case len(bytes.TrimLeft(data[d.InputOffset():], " \t\r\n")) > 0:
		return fmt.Errorf("more follows the value that ends at offset %d", d.InputOffset())
	}
	return nil
}
