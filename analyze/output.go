package analyze

import (
	"cmp"
	"slices"
	"strings"
)

// An output is what may have been printed: a piece of text after an earlier
// output, or one of two outputs. The nil output is empty.
type output struct {
	before, other *output
	text          string
	length        int // the most pieces on a path to here
	forks         int // how many more texts than one it stands for, up to maxTexts
	isChoice      bool
}

// maxTexts is how many alternatives of an output are told apart.
const maxTexts = 32

// measures returns the length and forks of an output that may be nil.
func (o *output) measures() (length, forks int) {
	if o == nil {
		return 0, 0
	}
	return o.length, o.forks
}

func (o *output) then(text string) *output {
	if text == "" {
		return o
	}
	length, forks := o.measures()
	return &output{before: o, text: text, length: length + 1, forks: forks}
}

func (o *output) or(p *output) *output {
	if o == p {
		return o
	}
	length, forks := o.measures()
	otherLength, otherForks := p.measures()
	return &output{
		before: o, other: p, isChoice: true,
		length: max(length, otherLength) + 1, forks: min(forks+otherForks+1, maxTexts),
	}
}

// texts returns each text that may have been printed. If there are too many it
// returns one, with every piece in it.
func (o *output) texts() []string {
	if _, forks := o.measures(); forks >= maxTexts {
		return []string{o.all()}
	}
	var pieces []string
	for ; o != nil && !o.isChoice; o = o.before {
		pieces = append(pieces, o.text)
	}
	slices.Reverse(pieces)
	tail := strings.Join(pieces, "")
	if o == nil {
		return []string{tail}
	}
	var texts []string
	for _, head := range slices.Concat(o.before.texts(), o.other.texts()) {
		if !slices.Contains(texts, head+tail) {
			texts = append(texts, head+tail)
		}
	}
	return texts
}

// all returns every piece that may have been printed, in order.
func (o *output) all() string {
	seen := map[*output]bool{nil: true, o: true}
	pieces := []*output{o}
	for i := 0; i < len(pieces); i++ {
		for _, p := range [...]*output{pieces[i].before, pieces[i].other} {
			if !seen[p] {
				seen[p] = true
				pieces = append(pieces, p)
			}
		}
	}
	slices.SortStableFunc(pieces, func(a, b *output) int { return cmp.Compare(a.length, b.length) })
	var b strings.Builder
	for _, p := range pieces {
		b.WriteString(p.text)
	}
	return b.String()
}

// merged returns the alternatives one after another. To a reader of lines, that
// is the same as each in turn.
func (o *output) merged() string {
	if o != nil && o.before == nil && !o.isChoice {
		return o.text
	}
	return strings.Join(o.texts(), "\n")
}
