package query

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

func (s statement) does(language effect.Language) effect.QueryAction {
	switch {
	case language == effect.SQL && s.writes():
		return effect.Writes | s.sqlLoss()
	case language == effect.SQL:
		return s.sqlLoss()
	case language == effect.Redis && (s.at(0, "FLUSHALL") || s.at(0, "FLUSHDB")), language == effect.Mongo && wipesMongo(s):
		return effect.Writes | effect.Drops
	case language == effect.Mongo && s.has(".", "UPDATEMANY", "(", "{", "}"):
		return effect.Writes | effect.UpdatesAll
	}
	return 0
}

// writes reports whether a statement of SQL changes the database.
func (s statement) writes() bool {
	const lastingPragmas = "USER_VERSION APPLICATION_ID SCHEMA_VERSION JOURNAL_MODE AUTO_VACUUM PAGE_SIZE"
	switch {
	case s.isClientCommand():
		return isOneOf(strings.Fields(s[0])[0], ".IMPORT .RESTORE")
	case s.at(0, "CREATE"):
		return !s.at(1, "TEMP") && !s.at(1, "TEMPORARY")
	case s.at(0, "WITH"):
		return s.has("DELETE", "FROM") || s.has("INTO") || s.has("UPDATE") && s.has("SET")
	case s.at(0, "PRAGMA"):
		i := slices.IndexFunc(s, func(token string) bool { return token == "=" || token == "(" })
		return i > 0 && isOneOf(s[i-1], lastingPragmas)
	case s.at(0, "VACUUM"):
		return !s.has("INTO")
	case s.at(0, "COPY"):
		return !s.has("TO")
	}
	return isOneOf(s[0], "INSERT UPDATE DELETE REPLACE MERGE ALTER DROP TRUNCATE REINDEX ANALYZE IMPORT")
}

// sqlLoss returns the first way in which a statement of SQL destroys data wholesale, if it has one.
func (s statement) sqlLoss() effect.QueryAction {
	if s.at(0, "GRANT") || s.at(0, "REVOKE") || s.at(0, "EXPLAIN") && !s.has("ANALYZE") {
		return 0
	}
	if s.at(0, "MATCH") && s.has("DELETE") && !s.has("WHERE") && !s.has("{") { // Cypher, which filters by either
		return effect.DeletesAll
	}
	for i, token := range s {
		switch {
		case token == "DROP" && s.isName(i+1) && !s.at(i-2, "ON", "COMMIT"):
			if s[i+1] != "INDEX" && (!s.at(0, "ALTER") || !isOneOf(s[i+1], "CONSTRAINT DEFAULT NOT KEY PRIMARY FOREIGN CHECK IDENTITY EXPRESSION")) {
				return effect.Drops
			}
		case token == "TRUNCATE" && s.isName(i+1) && !s.at(i+1, "ON") && !s.at(i+1, "OR"):
			return effect.Truncates
		case s.at(i, "DELETE", "FROM") || s.at(i, "DELETE", "*", "FROM") || i == 0 && token == "DELETE":
			if !s[i:].isFiltered() {
				return effect.DeletesAll
			}
		case token == "UPDATE" && s.startsAt(i) && s.isName(i+1):
			if !s[i:].isFiltered() {
				return effect.UpdatesAll
			}
		}
	}
	return 0
}

// startsAt reports whether a statement can start at i: at the start, in a block, or after the tables of a WITH.
func (s statement) startsAt(i int) bool {
	return i == 0 || isOneOf(s[i-1], "( BEGIN ANALYZE") || s.at(0, "WITH") && s[i-1] == ")"
}

// isFiltered reports whether the DELETE or UPDATE that starts s has a WHERE of its own that can be false.
func (s statement) isFiltered() bool {
	depth := 0
	for i, token := range s {
		switch {
		case token == "(":
			depth++
		case token == ")" && depth == 0, token == s[0] && i > 0:
			return false
		case token == ")":
			depth--
		case token == "WHERE" && depth == 0:
			test := s[i+1:]
			return len(test) > 4 || !isOneOf(strings.Join(test, ""), "1=1 1 TRUE ID>0 IDISNOTNULL")
		}
	}
	return false
}

func wipesMongo(s statement) bool {
	for i, token := range s {
		if s.at(i, "RUNCOMMAND", "(", "{", "DROPDATABASE") || s.at(i, "RUNCOMMAND", "(", "{", "DROP") {
			return true
		}
		if !s.at(i-1, ".", token, "(") {
			continue
		}
		all := s.at(i+2, "{", "}") || s.at(i+2, ")")
		if token == "DROPDATABASE" || token == "DROP" || all && (token == "DELETEMANY" || token == "REMOVE") {
			return true
		}
	}
	return false
}
