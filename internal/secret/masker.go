package secret

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/bulkhead/bulkhead/internal/jsonvalue"
)

// The search looks at one sample of the text every stride bytes. Each secret is
// indexed under its last stride samples, so one of them is always met.
const (
	minLength  = 8 // a shorter value turns up in other text by chance
	sampleSize = 4
	stride     = minLength - sampleSize + 1
	filterBits = 16
)

// A Masker replaces the secrets that it has been given. The zero value knows none.
type Masker struct {
	// filter has a bit set for the hash of each sample in index, and spares nearly every look-up there.
	filter *[1 << filterBits / 64]uint64
	index  map[uint32][]sample
	known  map[string]bool
}

// A sample is sampleSize bytes at an offset in a secret.
type sample struct {
	secret, mark string
	offset       int
}

// An edit puts text in place of a part of another.
type edit struct {
	start, end int
	text       string
}

// apply returns text with edits that are in order, or nil if there are none.
func apply(text []byte, edits []edit) []byte {
	if len(edits) == 0 {
		return nil
	}
	pieces, done := make([][]byte, 0, 2*len(edits)+1), 0
	for _, e := range edits {
		pieces, done = append(pieces, text[done:e.start], []byte(e.text)), e.end
	}
	return bytes.Join(append(pieces, text[done:]), nil)
}

// filterBit hashes a sample by Knuth's multiplicative method.
func filterBit(sample uint32) (word uint32, bit uint64) {
	hash := sample * 2654435761 >> (32 - filterBits)
	return hash / 64, 1 << (hash % 64)
}

// seek indexes a secret by its end, since many start alike.
func (m *Masker) seek(key, secret string) {
	if m.known == nil {
		m.filter, m.index, m.known = new([1 << filterBits / 64]uint64), make(map[uint32][]sample), make(map[string]bool)
	}
	if m.known[secret] {
		return
	}
	m.known[secret] = true
	mark := MarkPrefix + ":" + key + "]"
	for offset := len(secret) - minLength; offset <= len(secret)-sampleSize; offset++ {
		s := binary.LittleEndian.Uint32([]byte(secret[offset : offset+sampleSize]))
		word, bit := filterBit(s)
		m.filter[word] |= bit
		m.index[s] = append(m.index[s], sample{secret, mark, offset})
	}
}

// find returns an edit that puts a mark in place of each secret, in no order.
func (m *Masker) find(text []byte) (found []edit) {
	if m.filter == nil {
		return nil
	}
	for i := 0; i+sampleSize <= len(text); i += stride {
		s := binary.LittleEndian.Uint32(text[i:])
		if word, bit := filterBit(s); m.filter[word]&bit == 0 {
			continue
		}
		for _, candidate := range m.index[s] {
			start := i - candidate.offset
			end := start + len(candidate.secret)
			if start >= 0 && end <= len(text) && string(text[start:end]) == candidate.secret {
				found = append(found, edit{start, end, candidate.mark})
			}
		}
	}
	return found
}

// marks is find in order, with one edit for secrets that overlap.
func (m *Masker) marks(text []byte) (edits []edit) {
	found := m.find(text)
	slices.SortStableFunc(found, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, e := range found {
		if last := len(edits) - 1; last >= 0 && e.start < edits[last].end {
			edits[last].end = max(edits[last].end, e.end)
		} else {
			edits = append(edits, e)
		}
	}
	return edits
}

// Text returns text with a mark that names the key in place of each secret, or
// nil if it holds none. Secrets that overlap become one mark.
func (m *Masker) Text(text []byte) []byte { return apply(text, m.marks(text)) }

// JSON is [Masker.Text] for each string in a JSON value, whose shape it keeps.
func (m *Masker) JSON(value json.RawMessage) (json.RawMessage, error) {
	if m.filter == nil {
		return nil, nil
	}
	return replaceStrings(value, func(_, text []byte) []edit { return m.marks(text) })
}

// File masks a file in place, such as the one in which an agent keeps a long output.
func (m *Masker) File(path string) error {
	if m.filter == nil {
		return nil
	}
	in, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer out.Cleanup() //nolint:errcheck // it only removes what was not used

	// Each line of a secret is one too, so a piece may end at any line.
	pieces, changed := bufio.NewScanner(in), false
	pieces.Buffer(make([]byte, 1<<20), maxLine)
	pieces.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF {
			data = data[:bytes.LastIndexAny(data, newlines)+1]
		}
		if len(data) == 0 {
			return 0, nil, nil
		}
		return len(data), data, nil
	})
	for pieces.Scan() {
		piece := pieces.Bytes()
		if masked := m.Text(piece); masked != nil {
			piece, changed = masked, true
		}
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
	if pieces.Err() != nil || !changed {
		return pieces.Err()
	}
	return out.CloseAtomicallyReplace()
}

// maxLine is the longest line of a file that is masked.
const maxLine = 128 << 20

// Withhold returns a JSON value of the same shape as output, with a notice that
// gives the cause in place of each string that is long enough to hold a secret.
func Withhold(output json.RawMessage, cause error) json.RawMessage {
	notice := "bulkhead withheld this output, because it could not mask the secrets in it: " + cause.Error() + ". The call itself ran. Tell the user."
	withheld, err := replaceStrings(output, func(before, text []byte) []edit {
		isTag := bytes.HasSuffix(bytes.TrimRight(before, ": "), []byte(`"type"`)) // an agent ignores an answer with one that it does not know
		if len(text) < minLength || isTag {
			return nil
		}
		return []edit{{0, len(text), notice}}
	})
	switch {
	case err != nil:
		return jsonvalue.Quote(notice)
	case withheld == nil:
		return output
	}
	return withheld
}
