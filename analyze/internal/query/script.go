package query

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// losses are the actions that destroy data.
const losses = effect.Drops | effect.Truncates | effect.DeletesAll | effect.UpdatesAll

// doneBy returns what the statements of one query do together. A loss does not count if it
// is rolled back, is of a temporary table, or is of a definition that the query gives anew.
func doneBy(all []statement, language effect.Language) (does effect.QueryAction) {
	var (
		inTransaction bool
		uncommitted   effect.QueryAction
		temporary     = map[string]bool{}
		undefined     = map[string]bool{}
	)
	for _, s := range all {
		action := s.does(language)
		kind, name := s.object()
		switch {
		case language != effect.SQL:
		case s.is("BEGIN", "TRANSACTION WORK") || s.is("START", "TRANSACTION"):
			does, uncommitted, inTransaction = does|uncommitted, 0, true
		case s.is("ROLLBACK", "TRANSACTION WORK"):
			uncommitted, inTransaction = 0, false
		case s.at(0, "CREATE", "TEMP") || s.at(0, "CREATE", "TEMPORARY"):
			temporary[name] = name != ""
		case s.at(0, "DROP") && kind == "TABLE" && temporary[name] && !s.has(","):
			action &^= losses
			delete(temporary, name)
		case s.at(0, "DROP") && isOneOf(kind, "POLICY TRIGGER FUNCTION PROCEDURE VIEW") && name != "" && !s.has("CASCADE"):
			action &^= losses
			undefined[kind+" "+name] = true
		case inTransaction && isOneOf(s[0], "UPDATE DELETE INSERT SELECT WITH EXPLAIN"):
			uncommitted, action = uncommitted|action&losses, action&^losses
		default: // it may commit, as any change of the schema does in MySQL
			does, uncommitted, inTransaction = does|uncommitted, 0, false
		}
		if s.at(0, "CREATE") {
			delete(undefined, kind+" "+name)
		}
		does |= action
	}
	if len(undefined) > 0 {
		does |= effect.Drops
	}
	return does | uncommitted
}

// is reports whether s is the verb, alone or with one of the optional words.
func (s statement) is(verb, optional string) bool {
	return s[0] == verb && (len(s) == 1 || len(s) == 2 && isOneOf(s[1], optional))
}

// object returns the kind and the name of what a CREATE or a DROP is about. A quoted
// name is not kept, so it does for a definition, where one stands for any other, but not for a table.
func (s statement) object() (kind, name string) {
	if !isOneOf(s[0], "CREATE DROP") {
		return "", ""
	}
	rest := slices.DeleteFunc(slices.Clone(s[1:min(len(s), 12)]), func(word string) bool {
		return isOneOf(word, "OR REPLACE TEMP TEMPORARY IF NOT EXISTS")
	})
	end := 2
	for rest.at(end, ".") {
		end += 2
	}
	if end > len(rest) || rest[0] == "TABLE" && strings.ContainsAny(strings.Join(rest[:end], ""), "\"`[") {
		return "", ""
	}
	return rest[0], strings.Join(rest[1:end], "")
}
