// Package query reads what a client sends to a database: SQL, or the commands of Redis or MongoDB.
package query

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A statement is the tokens of one statement of a query: words in upper case,
// single marks, and a quote in place of each string or quoted name. A
// line that the client acts on itself, such as ".read x", is one token.
type statement []string

// at reports whether the tokens are there, from index i on.
func (s statement) at(i int, tokens ...string) bool {
	return 0 <= i && i+len(tokens) <= len(s) && slices.Equal(s[i:i+len(tokens)], tokens)
}

// has reports whether the tokens are anywhere in s, in a row.
func (s statement) has(tokens ...string) bool {
	for i := range s {
		if s.at(i, tokens...) {
			return true
		}
	}
	return false
}

// isName reports whether the token at i could be a name.
func (s statement) isName(i int) bool {
	return i < len(s) && s[i] != "FROM" && (ascii.WordLength(s[i]) > 0 || s[i][0] >= 0x80 || strings.ContainsAny(s[i], "\"`["))
}

// Read fills in the query's statements, and what they do.
func Read(q *effect.Query) {
	all := scan(q, nil)
	q.Does |= doneBy(all, q.Language)
	runsText := func(s statement) bool {
		return s.has("EXECUTE") || s.has("EXEC") || s.has(`\`, "GEXEC") || s.at(0, `\GEXEC`)
	}
	if slices.ContainsFunc(all, runsText) {
		for _, text := range Quoted(q) {
			q.Does |= doneBy(scan(&effect.Query{Text: text}, nil), q.Language)
		}
	}
	for _, s := range all {
		if !s.isClientCommand() {
			q.Statements = append(q.Statements, s)
		}
	}
}

// Quoted returns the statements that wipe data among the strings of a query, which builds
// them for something else to run. A name is put after each, in place of the one that is joined on.
func Quoted(q *effect.Query) (texts []string) {
	Strings(q, func(_, text string) {
		// The WHERE of a DELETE may be in a later string.
		if upper := strings.ToUpper(text); StartsWipe(text) && !strings.HasPrefix(upper, "DELETE") || strings.HasPrefix(upper, "TRUNCATE ") {
			texts = append(texts, strings.ReplaceAll(text, "%", "")+" t")
		}
	})
	return texts
}

// StartsWipe reports whether text, which may be anything, starts as SQL that can wipe data does.
func StartsWipe(text string) bool {
	words := strings.Fields(strings.ToUpper(text[:min(len(text), 32)]))
	return len(words) > 1 && isOneOf(words[0]+"_"+words[1], "DROP_TABLE DROP_DATABASE DROP_SCHEMA TRUNCATE_TABLE DELETE_FROM")
}

// Strings calls visit with each string in single quotes, and the word that comes before it or its bracket.
func Strings(q *effect.Query, visit func(before, text string)) {
	scan(q, func(s statement, text string) {
		if s.at(len(s)-1, "(") {
			s = s[:len(s)-1]
		}
		if len(s) > 0 {
			visit(s[len(s)-1], text)
		}
	})
}

// scan splits a query into statements, leaving out comments. It tells onString, if
// that is not nil, of each string in single quotes and the tokens that lead up to it.
func scan(q *effect.Query, onString func(before statement, text string)) (all []statement) {
	sql, mongo := q.Language == effect.SQL, q.Language == effect.Mongo
	mysql := sql && q.Command != nil && isOneOf(q.Command.Program, "mysql mycli clickhouse clickhouse-client mysqldump mysqladmin")
	var current statement
	var body string // the $tag$ that will end the block of code that is being read
	for text := q.Text; text != ""; {
		size := 1
		switch c := text[0]; {
		case c == ';' || c == '\n' && q.Language == effect.Redis:
			if len(current) > 0 {
				all, current = append(all, current), nil
			}
		case c <= ' ':
		case sql && strings.HasPrefix(text, "--"), mysql && c == '#', mongo && strings.HasPrefix(text, "//"):
			size = lengthTo(text, "\n")
		case sql && len(current) == 0 && (c == '\\' || c == '.'):
			size = lengthTo(text, "\n")
			all = append(all, statement{strings.ToUpper(text[:size])})
			if onString != nil && strings.HasPrefix(text, `\copy `) { // it takes the syntax of COPY
				scan(&effect.Query{Text: text[1:size]}, onString)
			}
		case mysql && strings.HasPrefix(text, "/*!"): // MySQL runs what is in such a comment
			size = len(text) - len(strings.TrimLeft(text[3:], "0123456789"))
		case q.Language != effect.Redis && strings.HasPrefix(text, "/*"):
			size = 2 + lengthTo(text[2:], "*/")
		case c == '\'' || c == '"' || c == '`':
			size = quotedLength(text, !sql || mysql || current.at(len(current)-1, "E"))
			if onString != nil && c == '\'' {
				onString(current, strings.TrimSuffix(text[1:size], "'"))
			}
			current = append(current, text[:1])
		case sql && !mysql && dollarTag(text) != "":
			tag := dollarTag(text)
			size = len(tag)
			switch {
			case tag == body:
				body = ""
			case body == "" && (current.at(0, "DO") || current.at(0, "CREATE")):
				body = tag
			default:
				size += lengthTo(text[size:], tag)
				current = append(current, "'")
			}
		default:
			size = max(1, ascii.WordLength(text))
			current = append(current, strings.ToUpper(text[:size]))
		}
		text = text[size:]
	}
	if len(current) > 0 {
		all = append(all, current)
	}
	return all
}

// dollarTag returns the $tag$ that text starts with, if any. PostgreSQL quotes with it.
func dollarTag(text string) string {
	if text[0] == '$' {
		if end := 1 + ascii.WordLength(text[1:]); strings.HasPrefix(text[end:], "$") {
			return text[:end+1]
		}
	}
	return ""
}

// lengthTo returns the length of text up to and with end, or all of it.
func lengthTo(text, end string) int {
	if i := strings.Index(text, end); i >= 0 {
		return i + len(end)
	}
	return len(text)
}

func quotedLength(text string, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if text[i] == '\\' && backslashes {
			i++
		}
	}
	return len(text)
}

func (s statement) isClientCommand() bool {
	return len(s) == 1 && len(s[0]) > 1 && (s[0][0] == '.' || s[0][0] == '\\')
}

func isOneOf(word, list string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}
