package secret

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Draft is the masked view of a settings file, made for a program to edit.
// Its marks are numbered, so that the secrets can be put back wherever they end up.
type Draft struct {
	Text []byte

	original, template []byte
	pieces             []piece
}

// A piece is the text that one mark stands for.
type piece struct {
	mark, text string
	key        string // of the setting, if the text is part of its value
}

// NewDraft masks a settings file. Drafts with different ids have no mark in common.
func NewDraft(id int, text, template []byte) *Draft {
	d := &Draft{original: text, template: template}
	v := viewer{public: values(string(template)), commentedOut: true, hide: func(key, text string) string {
		mark := fmt.Sprintf("%s:%d.%d]", MarkPrefix, id, len(d.pieces))
		d.pieces = append(d.pieces, piece{mark, text, key})
		return mark
	}}
	d.Text = []byte(v.view(string(text)))
	return d
}

// Restore returns the edited text with the secrets back in it. It fails if the edit
// would unmask a secret, or drop or change one that is not also in the text of elsewhere.
func (d *Draft) Restore(edited, elsewhere []byte) ([]byte, error) {
	var restored strings.Builder
	var onLine [][]piece
	lines := slices.Collect(strings.Lines(string(edited)))
	for _, line := range lines {
		text, pieces, err := d.restoreLine(line)
		if err != nil {
			return nil, err
		}
		restored.WriteString(text)
		onLine = append(onLine, pieces)
	}
	text, i := []byte(restored.String()), 0
	if keys := d.lost(slices.Concat(onLine...), text, elsewhere); keys != nil {
		return nil, &LossError{keys}
	}
	for shown := range strings.Lines(string(View(text, d.template))) {
		shown = strings.ReplaceAll(shown, Mark, "")
		isUnmasked := func(p piece) bool { return strings.Contains(shown, p.text) && !strings.Contains(lines[i], p.text) }
		if slices.ContainsFunc(onLine[i], isUnmasked) {
			return nil, fmt.Errorf("after the edit, the masked view would show what it now hides in line %d", i+1)
		}
		i++
	}
	return text, nil
}

// restoreLine replaces the marks in a line, and returns their pieces.
func (d *Draft) restoreLine(line string) (restored string, pieces []piece, err error) {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(line, MarkPrefix)
		b.WriteString(before)
		if !found {
			return b.String(), pieces, nil
		}
		label, after, _ := strings.Cut(rest, "]")
		_, number, _ := strings.Cut(label, ".")
		i, err := strconv.ParseUint(number, 10, 31)
		if err != nil || int(i) >= len(d.pieces) || d.pieces[i].mark != MarkPrefix+label+"]" {
			return "", nil, errors.New("the edit would write a mark that stands for none of the file's secrets")
		}
		b.WriteString(d.pieces[i].text)
		line, pieces = after, append(pieces, d.pieces[i])
	}
}

// A LossError says that an edit would drop or change secrets.
type LossError struct {
	Keys []string // "" stands for a comment, or a line that sets nothing
}

func (e *LossError) Error() string {
	names := slices.Clone(e.Keys)
	if i := slices.Index(names, ""); i >= 0 {
		names[i] = "a comment"
	}
	return "it would lose the secret in " + strings.Join(names, ", ")
}

// lost returns the keys whose secrets are not among those kept in the restored text.
func (d *Draft) lost(kept []piece, restored, elsewhere []byte) (keys []string) {
	var m Masker
	m.AddSettings("", d.original, d.template)
	isKept := make(map[string]bool)
	for _, p := range kept {
		isKept[p.mark] = true
	}
	withoutCR := func(text []byte) map[string]string { return values(strings.ReplaceAll(string(text), "\r", "")) }
	before, after := withoutCR(d.original), withoutCR(restored)
	for _, p := range d.pieces {
		old, wasSet := before[p.key]
		value, isSet := after[p.key]
		// Of a URL, the host may change.
		isChanged := wasSet && isSet && value != old && !strings.Contains(old, "://")
		isSecret := kindOf(p.key) == credential || m.Text([]byte(p.text)) != nil
		if isSecret && (!isKept[p.mark] || isChanged) && !slices.Contains(keys, p.key) && !bytes.Contains(elsewhere, []byte(p.text)) {
			keys = append(keys, p.key)
		}
		const most = 10
		if len(keys) == most {
			break
		}
	}
	return keys
}
