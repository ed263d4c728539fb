package jsonvalue

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// FuzzAgreesWithEncodingJSON matters since an agent reads the same text: a guard that read it otherwise would judge another call.
func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `"a"`, `[1, -2.5e3, true, false, null, {}, []]`, `{"a": 1} x`, `{"a": 1}{}`, `{"a":`, `{"a" 1}`, `[1,]`, `[1`, `1e999`,
		` {"command": "ls", "command": "rm", "Command": {"b": ["\u0061\n\/"]}} `, `{"\ud83d\ude00": "\ud83d x"}`, "{\"a\": \"\xff\x01\"}", "{\"\xff\": \"\xe2\x82\"}",
		strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var want any
		wantErr := json.Unmarshal(data, &want)
		got, err := Decode(data)
		if (err == nil) != (wantErr == nil) || err == nil && !cmp.Equal(got, want) {
			t.Errorf("Decode(%.80q) = %v, %v; want %v, %v", data, got, err, want, wantErr)
		}

		var wantObject Object
		wantErr = json.Unmarshal(data, &wantObject)
		object, err := ReadObject(data)
		if (err == nil) != (wantErr == nil && wantObject != nil) || err == nil && !cmp.Equal(object, wantObject) {
			t.Errorf("ReadObject(%.80q) = %s, %v; want %s, %v", data, object, err, wantObject, wantErr)
		}
		for name, value := range object {
			var wantText string
			wantErr = json.Unmarshal(value, &wantText)
			if text, err := object.Text(name); text != wantText || (err == nil) != (wantErr == nil) {
				t.Errorf("the text of %s is %q, %v; want %q, %v", value, text, err, wantText, wantErr)
			}
		}
	})
}
