package feedback

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
)

// excerptSize is how many bytes of a command or path one sentence may quote.
const excerptSize = 100

// code returns s as a sentence quotes it.
func code(s string) string { return ticks(shorten(s, excerptSize)) }

// ticks marks all of s as code, in the way of Markdown.
func ticks(s string) string {
	if strings.Contains(s, "`") {
		return "`` " + prose.Escape(s) + " ``"
	}
	return "`" + prose.Escape(s) + "`"
}

// shorten takes the middle out of s if it has more than n bytes.
func shorten(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return head(s, n*2/3) + "…" + tail(s, n/3)
}

// head returns the whole characters in the first n bytes of s.
func head(s string, n int) string {
	n = min(n, len(s))
	for n > 0 && n < len(s) && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// tail returns the whole characters in the last n bytes of s.
func tail(s string, n int) string {
	i := max(0, len(s)-n)
	for i < len(s) && !utf8.RuneStart(s[i]) {
		i++
	}
	return s[i:]
}

// sentence makes a sentence of a clause, which may already end like one.
func sentence(clause string) string {
	clause = strings.TrimSpace(clause)
	if clause == "" || strings.ContainsAny(clause[len(clause)-1:], ".!?") {
		return clause
	}
	return clause + "."
}

// capital starts a sentence with a capital letter.
func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLower(first) {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// oneLine returns the prose of a rule, which YAML may have spread over lines, fit to show.
func oneLine(text string) string { return prose.Escape(strings.Join(strings.Fields(text), " ")) }

// wrap breaks prose into lines of about width columns, but never inside `code`.
func wrap(text string, width int) []string {
	var lines []string
	var line, unit string
	for word := range strings.SplitAfterSeq(text+" ", " ") {
		unit += word
		if strings.Count(unit, "`")%2 == 1 {
			continue
		}
		if line != "" && uniseg.StringWidth(line+unit) > width+1 {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		line, unit = line+unit, ""
	}
	return append(lines, strings.TrimSpace(line+unit))
}

// isUnknown reports whether s is nothing but holes.
func isUnknown(s string) bool { return s != "" && strings.TrimFunc(s, effect.IsHole) == "" }

// raw returns the text at p as it may be shown. The call's own text holds
// nothing from the environment, but nested code can.
func (r *Report) raw(p effect.Place) string {
	if p.Source == nil || p.Source.Parent.Source == nil {
		return p.Raw()
	}
	return r.Show(p.Raw())
}

// path returns a short name for the file, as it may be shown.
func (r *Report) path(file string) string {
	// Showing comes first, since a shortened value would no longer be recognised.
	return pathname.Short(r.Show(file), r.Tool.Dir, r.Home)
}
