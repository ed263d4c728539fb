// Package ident reads what the name of a tool, an endpoint or a mutation says that it does.
package ident

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits an identifier in any naming style into lower-case words.
func Words(id string) []string {
	var spaced strings.Builder
	var last rune
	for _, r := range id {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Names reports whether the words have one of the nouns, or its plural.
func Names(words []string, nouns string) bool {
	for noun := range strings.FieldsSeq(nouns) {
		if slices.ContainsFunc(words, func(word string) bool { return word == noun || word == noun+"s" || word == noun+"es" }) {
			return true
		}
	}
	return false
}

// NamesLasting reports whether the words name something that holds data which only a service has.
func NamesLasting(words []string) bool {
	return Names(words, "repo repository branch project database db table collection index schema bucket volume cluster instance namespace "+
		"stack deployment release service site domain zone secret backup snapshot environment container trash helm migrate")
}

// RemovesLasting reports whether the words put such a thing with a verb that is harmless elsewhere.
func RemovesLasting(words []string) bool {
	return Names(words, "remove drop truncate terminate reset flush empty prune purge wipe uninstall") && NamesLasting(words)
}
