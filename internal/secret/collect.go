package secret

import (
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// This file decides what is worth masking. A value that is masked needlessly is
// masked in source code too, where the agent can then neither read nor write it.

// AddEnvironment adds the secrets among the variables, each given as KEY=value.
// Most variables hold none, so it takes a reason to think that one does.
func (m *Masker) AddEnvironment(env []string) {
	for _, variable := range env {
		switch key, value, _ := strings.Cut(variable, "="); {
		case len(value) < minLength:
		case IsName(key) || issuer(value) != "":
			m.addValue(key, value)
		case strings.Contains(value, "@"):
			if a, ok := parseAddress(value); ok && !strings.ContainsAny(a.login, "/ ") {
				m.addLogin(key, a)
			}
		}
	}
}

// AddSettings adds the secrets of a settings file: all that its masked view hides and that is worth it.
// Those with no key, as in a comment, go by the file's name.
func (m *Masker) AddSettings(name string, text, template []byte) {
	public := values(string(template))
	for e := range entries(string(text)) {
		if e.key == "" {
			m.addText(name, e.raw, true)
		} else if !e.isShown(public) {
			m.addValue(e.key, e.value)
			if written := strings.Trim(e.raw, quotes); written != e.value { // escapes and all
				m.addValue(e.key, written)
			}
		}
		m.addText(name, e.tail, true)
	}
}

// AddFile adds what looks like a secret in a file of any other format.
func (m *Masker) AddFile(name string, text []byte) {
	// Terraform's state is full of generated ids, which every plan prints.
	m.addText(name, string(text), !strings.Contains(name, ".tfstate"))
}

// addValue adds a setting's value, and the pieces of it that a program may print alone.
func (m *Masker) addValue(key, value string) {
	if isGenerated(value) && consistsOf(value, isKeyChar) { // as most are, and it has no pieces
		m.add(key, value)
		return
	}
	kind := kindOf(key)
	if a, ok := parseAddress(value); ok && !strings.ContainsFunc(value, unicode.IsSpace) {
		m.addLogin(key, a)
		_, password, _ := strings.Cut(a.login, ":")
		weakLogin := password != "" && !isWorthMasking(password) && !a.isLocal()
		if weakLogin || !isWordy(a.rest) && !hasOnlyOptions(a.rest) || !a.hasClearHost() && a.login == "" {
			m.add(key, value)
			m.addText(key, strings.ReplaceAll(a.rest, "/", " "), true)
		}
		return
	}
	isPath := strings.HasPrefix(strings.TrimLeft(value, ".~"), "/")
	login, _, hasHost := strings.Cut(strings.TrimPrefix(value, "mailto:"), "@")
	hasPassword := hasHost && !isPath && strings.ContainsAny(login, ":/") // as in root:secret@db, or Oracle's scott/tiger@db
	switch {
	case isWordy(value) && !hasPassword && (kind >= label || isPath || kind == unknown && strings.Contains(value, "@") && strings.Contains(value, ".")):
	case kind != credential && isQuantity(value):
	default:
		m.add(key, value)
		m.addText(key, value, false)
		if cut, _, ok := strings.Cut(value, "#"); ok { // where some libraries end it
			m.add(key, cut)
		}
		for line := range strings.FieldsFuncSeq(strings.ReplaceAll(value, `\n`, "\n"), func(r rune) bool { return r == '\n' || r == '\r' }) {
			if !isFrame(line) {
				m.add(key, strings.Trim(line, blanks+`\`))
			}
		}
	}
}

// addLogin adds a URL's password, or the token that stands in the user's place.
func (m *Masker) addLogin(key string, a address) {
	user, password, _ := strings.Cut(a.login, ":")
	m.add(key, password)
	if decoded, err := url.PathUnescape(password); err == nil {
		m.add(key, decoded)
	}
	if isGenerated(user) {
		m.add(key, user)
	}
}

// hasOnlyOptions reports whether what follows a URL's host is a plain path and options such as ?sslmode=require.
func hasOnlyOptions(rest string) bool {
	path, query, _ := strings.Cut(rest, "?")
	for option := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(option, "=")
		if !isWordy(value) || kindOf(name) == credential || len(name) < 2 {
			return false
		}
	}
	return isWordy(path)
}

// isFrame reports whether a line of a long value is the same for everyone: PEM's first and last, or a field of JSON.
func isFrame(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "-----") && strings.HasSuffix(line, "-----") && isWordy(line) ||
		strings.HasPrefix(line, `"`) && isWordy(strings.ReplaceAll(line, `"`, ""))
}

// addText adds the secrets in text of no known format: what follows a name such
// as password, an issued token, a URL's password, and a generated word alone on its
// line. If eager, as for a comment in a settings file, any generated word counts.
func (m *Masker) addText(key, text string, eager bool) {
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(quotes+",;&?(){}[]<>", r) }
	for line := range strings.Lines(strings.ReplaceAll(text, `\n`, "\n")) {
		words, name := strings.FieldsFunc(line, separates), ""
		for _, word := range words {
			if i := strings.IndexAny(strings.TrimRight(word, "="), "=:"); i >= 0 && !strings.HasPrefix(word[i:], "://") {
				if i > 0 {
					name = word[:i]
				}
				word = word[i+1:]
			}
			switch a, isURL := parseAddress(word); {
			case word == "" || word == "=":
				continue
			case isURL && eager:
				m.addValue(key, word)
			case isURL:
				m.addLogin(key, a)
			case kindOf(name) == credential && IsKey(name) && (!isWordy(word) || strings.ContainsAny(line, "=:")):
				m.add(key, word)
			case issuer(word) != "" || isGenerated(word) && (eager || len(words) == 1):
				m.add(key, word)
			}
			name = strings.TrimSuffix(word, "=")
		}
	}
}

// isWorthMasking leaves out short values, plain words, and references such as ${DB_PASSWORD}.
func isWorthMasking(value string) bool {
	isReference := strings.HasPrefix(value, "$") && isWordy(strings.Trim(value, "${}")) && value == strings.ToUpper(value)
	return len(value) >= minLength && !isWord(value) && !isReference && !strings.Contains(value, MarkPrefix)
}

// add adds one secret, as it is and as programs encode or escape it.
func (m *Masker) add(key, value string) {
	if !isWorthMasking(value) {
		return
	}
	m.seek(key, value)
	m.addBase64(key, value)
	if strings.Contains(key, "PASS") { // basic authentication puts it after a name of any length
		m.addBase64(key, value[1:])
		m.addBase64(key, value[2:])
	}
	if consistsOf(value, isKeyChar) {
		return
	}
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	inJSON, query := inner(strconv.Quote(value)), url.QueryEscape(value)
	for _, escaped := range [...]string{
		inJSON, inner(strconv.QuoteToASCII(value)), strings.ReplaceAll(inJSON, "/", `\/`), // Python's JSON, and PHP's
		query, strings.ReplaceAll(query, "+", "%20"), strings.ReplaceAll(value, "&", "&amp;"),
		strings.ReplaceAll(value, "'", "''"), strings.ReplaceAll(value, "$", "$$"), // YAML, and Compose's
	} {
		m.seek(key, escaped)
	}
}

// addBase64 adds as much of a value's encoding as does not depend on what follows the value.
func (m *Masker) addBase64(key, value string) {
	m.seek(key, base64.StdEncoding.EncodeToString([]byte(value[:len(value)/3*3])))
}
