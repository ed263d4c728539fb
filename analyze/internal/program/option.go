package program

import (
	"strings"

	"github.com/bulkhead/bulkhead/internal/ascii"
)

// An optionSpec is one option of [Entry.Options], taken apart.
type optionSpec struct {
	spellings string
	values    string // the roles of its values, with commas between; "" for a flag
	optional  bool   // the value must be attached
	modifier  string // what follows the colon
}

func parseOptionSpec(s string) (o optionSpec) {
	s, o.modifier, _ = strings.Cut(s, ":")
	s, o.values, _ = strings.Cut(s, "=")
	if o.values != "" {
		s, o.optional = strings.CutSuffix(s, "?")
	}
	o.spellings = s
	return o
}

// findOption looks for a spelling in a list of options, or with abbreviated
// for the only option that has a spelling which starts so. It reads the list
// in place, which costs less than an index would to build.
func findOption(list, name string, abbreviated bool) (optionSpec, bool) {
	var prefixed string
	for from := 0; ; {
		at := strings.Index(list[from:], name)
		if at < 0 {
			return parseOptionSpec(prefixed), abbreviated && prefixed != ""
		}
		at += from
		from = at + len(name)
		if at > 0 && !ascii.IsSpace(list[at-1]) && list[at-1] != '|' {
			continue
		}
		start, end := at, from
		for start > 0 && !ascii.IsSpace(list[start-1]) {
			start--
		}
		for end < len(list) && !ascii.IsSpace(list[end]) {
			end++
		}
		if from == end || strings.IndexByte("|=?:", list[from]) >= 0 {
			return parseOptionSpec(list[start:end]), true
		}
		abbreviated = abbreviated && (prefixed == "" || prefixed == list[start:end])
		prefixed = list[start:end]
	}
}
