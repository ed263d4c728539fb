package secret

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// MarkPrefix starts the text that stands for a secret, in the masked view and in masked output.
	MarkPrefix = "[bulkhead:" + "masked" // in two pieces, so that an agent can still write this file
	// Mark stands for a secret in the masked view.
	Mark = MarkPrefix + "]"
)

// View returns a settings file with its secrets masked, line for line. Template
// is the example that git tracks beside it, if any, whose values are no secret.
func View(text, template []byte) []byte {
	v := viewer{public: values(string(template)), hide: func(_, _ string) string { return Mark }}
	return []byte(v.view(string(text)))
}

// A viewer masks settings files. What it shows and what it gives to hide are all of a file, byte for byte.
type viewer struct {
	public map[string]string
	// hide returns the mark for text, which is within one line. Key is "" unless the text is part of a value.
	hide func(key, text string) string
	// commentedOut takes a comment such as "# DEBUG=true" for the setting that it is.
	commentedOut bool
}

func (v *viewer) view(text string) string {
	var b strings.Builder
	for e := range entries(text) {
		b.WriteString(e.head)
		switch {
		case e.key == "" && strings.HasPrefix(e.raw, "#"):
			b.WriteString(v.comment(e.raw))
		case e.isShown(v.public):
			b.WriteString(e.raw)
		default:
			b.WriteString(v.value(&e))
		}
		b.WriteString(v.comment(e.tail))
		b.WriteString(e.eol)
	}
	return b.String()
}

// isShown reports whether there is a reason to take the value for no secret.
func (e *entry) isShown(template map[string]string) bool {
	switch {
	case e.key == "" || e.broken || strings.ContainsFunc(e.raw, unicode.IsControl):
		return e.raw == ""
	case e.value == "" || isBoolean(e.value) || e.value == template[e.key]:
		return true
	}
	switch kindOf(e.key) {
	case quantity:
		return isQuantity(e.value)
	case choice:
		return isPlainList(e.value)
	case location:
		return isPlain(e.value) && strings.ContainsAny(e.value, "/.")
	}
	return false
}

// isPlainList reports whether each item of a list such as localhost,127.0.0.1 is short and plain, or a URL of only such a host.
func isPlainList(s string) bool {
	for item := range strings.SplitSeq(s, ",") {
		if a, ok := parseAddress(item); ok && a.login == "" && a.rest == "" {
			item = a.host
		}
		if !isPlain(item) || isLoginOrPhrase(item) {
			return false
		}
	}
	return len(s) <= 256
}

// isLoginOrPhrase reports whether plain text could still be user:password, a passphrase or a token.
func isLoginOrPhrase(s string) bool {
	const mostWords = 3
	_, tag, _ := strings.Cut(s, ":") // a port, or a version
	words := slices.DeleteFunc(strings.Split(s, "-"), func(word string) bool { return !isWord(word) })
	return isWord(tag) && tag != "latest" || len(words) > mostWords || strings.HasPrefix(s, "sk-")
}

// value returns what stands for a value: a mark for each of its lines, or the public parts of a URL.
func (v *viewer) value(e *entry) string {
	quote := e.raw[:len(e.raw)-len(strings.TrimLeft(e.raw, quotes))]
	url, isClosed := strings.CutSuffix(e.raw[len(quote):], quote)
	if a, ok := parseAddress(url); ok && isClosed && e.key != "" && !strings.ContainsAny(url, newlines) && a.hasClearHost() {
		login := url[len(a.scheme+"://") : len(url)-len(a.host+a.rest)] // with its @
		if a.login != "" {
			login = v.hide(e.key, a.login) + "@"
		}
		if len(a.rest) > 1 {
			a.rest = a.rest[:1] + v.hide(e.key, a.rest[1:])
		}
		return quote + a.scheme + "://" + login + a.host + a.rest + quote
	}
	var b strings.Builder
	for rest := e.raw; rest != ""; {
		line := firstLine(rest)
		next := strings.TrimLeft(rest[len(line):], newlines)
		b.WriteString(v.hide(e.key, line) + rest[len(line):len(rest)-len(next)])
		rest = next
	}
	return b.String()
}

// comment masks what follows the first # and the blanks after it, if anything does.
func (v *viewer) comment(text string) string {
	_, words, _ := strings.Cut(text, "#")
	words = strings.TrimLeft(words, blanks)
	start := text[:len(text)-len(words)]
	switch key, _ := assignment(words); {
	case words == "":
		return text
	case v.commentedOut && key != "" && key == strings.ToUpper(key) && isWordy(key):
		inner := *v
		inner.commentedOut = false
		return start + inner.view(words)
	}
	return start + v.hide("", words)
}
