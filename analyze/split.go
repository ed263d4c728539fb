package analyze

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

const defaultIFS = " \t\n"

func (in *interp) ifs() string {
	if v := in.chosen("IFS"); v.shape >= scalar {
		return v.first()
	}
	return defaultIFS
}

// result adds what an expansion gave, split into fields unless it is quoted.
func (e *expansion) result(s string, ctx surroundings) {
	if ctx == inQuotes || e.mode != asFields {
		e.add(s, ctx == inQuotes)
		return
	}
	ifs := e.in.ifs()
	e.in.maskFields(s, ifs)
	for s != "" && len(e.fields) <= program.MaxValues && e.in.spend(len(ifs)/bytesPerStep) {
		field, rest, hard := cutField(s, ifs)
		if field != "" || hard {
			e.add(field, false)
		}
		if len(field) < len(s) {
			e.finish()
		}
		s = rest
	}
}

// cutField returns s up to its first separator, and what follows that. A hard
// separator is one with more than white space in it, and ends even an empty field.
func cutField(s, ifs string) (field, rest string, hard bool) {
	i := strings.IndexAny(s, ifs)
	if i < 0 {
		return s, "", false
	}
	for field, rest = s[:i], s[i:]; rest != "" && strings.IndexByte(ifs, rest[0]) >= 0; rest = rest[1:] {
		if !ascii.IsSpace(rest[0]) {
			if hard {
				break
			}
			hard = true
		}
	}
	return field, rest, hard
}

// maskFields keeps the pieces that IFS cuts a value from the environment into
// out of verdicts. Those between blanks are hidden with the value.
func (in *interp) maskFields(s, ifs string) {
	if separators := strings.Trim(ifs, defaultIFS); separators != "" && in.spend(len(s)/bytesPerStep) {
		isSeparator := func(r rune) bool { return strings.ContainsRune(separators, r) }
		in.fx.HideDerived(s, strings.Join(strings.FieldsFunc(s, isSeparator), " "))
	}
}
