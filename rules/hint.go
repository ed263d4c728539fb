package rules

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// quote returns s as YAML writes it in single quotes; or escaped, if it could not be shown.
func quote(s string) string {
	if strings.ContainsFunc(s, unicode.IsControl) {
		return strconv.Quote(s)
	}
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

func suggestKey(key string, known []string) string {
	if len(known) <= 3 && !slices.Contains(known, strings.ToLower(key)) {
		return "the keys here are " + strings.Join(known, ", ")
	}
	return "did you mean " + nearest(key, known) + "?"
}

// nearest returns the known word that is most like the given one.
func nearest(word string, known []string) string {
	const longest = 200
	lower := func(s string) string { return strings.ToLower(s[:min(len(s), longest)]) }
	joined := strings.NewReplacer("_", "", "-", "")
	plain := func(s string) string { return joined.Replace(lower(s)) }
	best, least := "", 0
	for _, k := range known {
		// The second distance parts those that differ in style alone.
		distance := longest*levenshtein.ComputeDistance(plain(word), plain(k)) +
			levenshtein.ComputeDistance(lower(word), lower(k))
		if best == "" || distance < least {
			best, least = k, distance
		}
	}
	return best
}
