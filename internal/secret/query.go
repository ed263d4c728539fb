package secret

import "strings"

// PicksNames reports whether a query of JSON, in the language of jq or in
// JMESPath, prints only keys, counts, or a field that says what a value is called.
func PicksNames(query string) bool {
	const fields = " name keyname address type actions id arn version versionid expireson expiration status enabled tenant subscription "
	last := strings.ToLower(strings.TrimSpace(query[strings.LastIndexByte(query, '|')+1:]))
	if function, _, _ := strings.Cut(strings.TrimSuffix(last, "[]"), "("); function == "keys" || function == "length" {
		return true
	}
	field := strings.TrimSuffix(last[strings.LastIndexByte(last, '.')+1:], "[]")
	return !strings.ContainsAny(last, `,({+/"`) && strings.Contains(fields, " "+field+" ")
}
