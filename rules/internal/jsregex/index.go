package jsregex

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A key is a word, or a part of one, that a regex cannot match without.
type key struct {
	text    string
	starts  bool // it must start a word
	regex   int
	another int32 // one more than the index of the next key in its bucket
}

// bestKey picks the longest word of a regex's plain text. The letters of a
// cluster of flags will not do, as a command may spell those apart.
func bestKey(text string, afterBoundary bool) (best key) {
	for i := 0; i < len(text); i++ {
		size := ascii.WordLength(text[i:])
		before := text[:i]
		isCluster := before == "-" || strings.HasSuffix(before, " -")
		if size >= 2 && size > len(best.text) && !isCluster {
			best = key{text: text[i : i+size], starts: i > 0 || afterBoundary}
		}
		i += size
	}
	return best
}

// An Index finds, in one pass over a text and whatever its case, the regexes whose key is in it.
type Index struct {
	keys    []key
	buckets *[1024]int32 // by a key's first two bytes: one more than the index of the first
	keyless []int        // the regexes that any text might match
}

func bucketOf(a, b byte) int { return int(a&31)<<5 | int(b&31) }

// NewIndex indexes count regexes, each of which at returns.
func NewIndex(count int, at func(i int) *Regex) (x Index) {
	if count == 0 {
		return x
	}
	x.keys, x.buckets = make([]key, 0, count+8), new([1024]int32)
	for i := range count {
		re := at(i)
		if len(re.keys) == 0 {
			x.keyless = append(x.keyless, i)
		}
		for _, k := range re.keys {
			bucket := &x.buckets[bucketOf(k.text[0], k.text[1])]
			k.regex, k.another = i, *bucket
			x.keys = append(x.keys, k)
			*bucket = int32(len(x.keys))
		}
	}
	return x
}

// Keyless appends the regexes that any text might match.
func (x *Index) Keyless(found []int) []int { return append(found, x.keyless...) }

// Find appends the regexes that have a key in text, and are not in found yet.
func (x *Index) Find(found []int, text string) []int {
	for at := 0; at+1 < len(text); at++ {
		for i := x.buckets[bucketOf(text[at], text[at+1])]; i != 0; i = x.keys[i-1].another {
			k := &x.keys[i-1]
			if k.starts && at > 0 && ascii.IsWord(text[at-1]) || len(text)-at < len(k.text) {
				continue
			}
			if strings.EqualFold(text[at:at+len(k.text)], k.text) && !slices.Contains(found, k.regex) {
				found = append(found, k.regex)
			}
		}
	}
	return found
}
