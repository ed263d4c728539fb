package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// query applies the built-in rules about databases.
func (j *judge) query(q *effect.Query) {
	for _, s := range statements(q) {
		var id string
		switch {
		case q.Language == effect.SQL:
			id = sqlRule(s)
		case q.Language == effect.Redis && (s.at(0, "FLUSHALL") || s.at(0, "FLUSHDB")):
			id = redisFlush
		case q.Language == effect.Mongo && wipesMongo(s):
			id = mongoDrop
		}
		if id != "" {
			j.raise(id, Finding{Command: q.Command, Place: q.Place})
		}
	}
}

// sqlRule returns the id of the rule that the statement breaks, if any.
func sqlRule(s statement) string {
	if s.at(0, "GRANT") || s.at(0, "REVOKE") || s.at(0, "EXPLAIN") && !s.has("ANALYZE") {
		return ""
	}
	for i, token := range s {
		switch {
		case token == "DROP" && s.isName(i+1) && !s.at(i-2, "ON", "COMMIT"):
			if !s.at(0, "ALTER") || !anyOf("CONSTRAINT|DEFAULT|NOT|INDEX|KEY|PRIMARY|FOREIGN|CHECK|IDENTITY|EXPRESSION", s[i+1]) {
				return sqlDrop
			}
		case token == "TRUNCATE" && s.isName(i+1) && !s.at(i+1, "ON") && !s.at(i+1, "OR"):
			return sqlTruncate
		case s.at(i, "DELETE", "FROM") || s.at(i, "DELETE", "*", "FROM") || i == 0 && token == "DELETE":
			if !isFiltered(s[i:]) {
				return sqlDeleteAll
			}
		}
	}
	return ""
}

// isFiltered reports whether the DELETE that starts s has a WHERE of its own that can be false.
func isFiltered(s statement) bool {
	depth := 0
	for i, token := range s {
		switch {
		case token == "(":
			depth++
		case token == ")" && depth == 0, token == "DELETE" && i > 0:
			return false
		case token == ")":
			depth--
		case token == "WHERE" && depth == 0:
			test := s[i+1:]
			return !slices.Equal(test, statement{"1", "=", "1"}) && !slices.Equal(test, statement{"1"}) && !slices.Equal(test, statement{"TRUE"})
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
