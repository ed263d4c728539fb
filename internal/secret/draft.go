package secret

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Draft masks settings files for a command to edit. Its marks are numbered,
// so that the secrets can be put back wherever they end up.
type Draft struct {
	// Command is the editor's command line. A value that it spells out is known to the agent, and counts as no secret.
	Command string

	hidden []hiddenText // by the number of its mark
}

// A hiddenText is what a mark stands for, with the directory that it must stay in.
type hiddenText struct{ dir, text string }

// Mask is like [View], for a file in dir. A setting that is commented out is masked as the setting that it is.
func (d *Draft) Mask(dir string, text, template []byte) []byte {
	return []byte(d.view(text, template, func(_, piece string) string {
		d.hidden = append(d.hidden, hiddenText{dir, piece})
		return MarkPrefix + ":" + strconv.Itoa(len(d.hidden)-1) + "]"
	}))
}

func (d *Draft) view(text, template []byte, hide func(key, piece string) string) string {
	v := viewer{public: values(string(template)), commentedOut: true, hide: func(key, piece string) string {
		if value := strings.Trim(piece, quotes); key != "" && value != "" && strings.Contains(d.Command, value) {
			return piece
		}
		return hide(key, piece)
	}}
	return v.view(string(text))
}

// Restore returns the edited text of a file in dir, with the secrets back in it. It fails if the masked view would then show one.
func (d *Draft) Restore(dir string, edited, template []byte) ([]byte, error) {
	restored, lines := []byte{}, slices.Collect(strings.Lines(string(edited)))
	onLine := make([][]string, len(lines))
	for i, line := range lines {
		for {
			before, rest, found := strings.Cut(line, MarkPrefix)
			restored = append(restored, before...)
			if !found {
				break
			}
			label, after, _ := strings.Cut(rest, "]")
			n, err := strconv.ParseUint(strings.TrimPrefix(label, ":"), 10, 31)
			if err != nil || int(n) >= len(d.hidden) || d.hidden[n].dir != dir {
				return nil, errors.New("the edit would write a mark that stands for no secret of this directory")
			}
			restored, line, onLine[i] = append(restored, d.hidden[n].text...), after, append(onLine[i], d.hidden[n].text)
		}
	}
	for i, shown := range slices.Collect(strings.Lines(strings.ReplaceAll(string(View(restored, template)), Mark, ""))) {
		isUnmasked := func(piece string) bool { return strings.Contains(shown, piece) && !strings.Contains(lines[i], piece) }
		if slices.ContainsFunc(onLine[i], isUnmasked) {
			return nil, fmt.Errorf("after the edit, the masked view would show what it now hides in line %d", i+1)
		}
	}
	return restored, nil
}

// Lost returns the first few keys whose secrets a file would lose or alter, were its text to
// go from before to after. "" stands for a comment. A secret that elsewhere holds is not lost.
func (d *Draft) Lost(before, after, template, elsewhere []byte) (keys []string) {
	const most = 10
	var m Masker
	m.AddSettings("", before, template)
	isKept, isElsewhere := d.finder(after), d.finder(elsewhere)
	withoutCR := func(text []byte) map[string]string { return values(strings.ReplaceAll(string(text), "\r", "")) }
	oldValues, newValues := withoutCR(before), withoutCR(after)
	d.view(before, template, func(key, piece string) string {
		isName := key != "" && isWordy(piece) && !strings.Contains(piece, " ") // as in FEATURES=cart,search
		isSecret := kindOf(key) == credential || !isName && m.Text([]byte(piece)) != nil
		if !isSecret || len(keys) == most || slices.Contains(keys, key) {
			return ""
		}
		old, wasSet := oldValues[key]
		value, isSet := newValues[key]
		isAltered := wasSet && isSet && value != old && !strings.Contains(old, "://") // the host of a URL may change
		if (isAltered || !isKept(piece)) && !isElsewhere(piece) {
			keys = append(keys, key)
		}
		return ""
	})
	return keys
}

// finder returns a test of whether the text holds a piece. An index of its own pieces spares nearly every search.
func (d *Draft) finder(text []byte) func(piece string) bool {
	own := make(map[string]bool)
	d.view(text, nil, func(_, piece string) string {
		own[piece] = true
		return ""
	})
	return func(piece string) bool { return own[piece] || bytes.Contains(text, []byte(piece)) }
}
