package network

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// Send records the data of a request to any of the URLs: each word, or the file after its "@".
// Nothing is recorded for the user's own machine, or for a request that logs in.
func Send(c *program.Call, urls, data []effect.Word) {
	leaves := func(url effect.Word) bool { return takesData(c, url) }
	isGrant := func(w effect.Word) bool { return strings.Contains(w.Text, "grant_type") }
	if len(data) == 0 && !slices.ContainsFunc(urls, hasQuery) || !slices.ContainsFunc(urls, leaves) || slices.ContainsFunc(data, isGrant) {
		return
	}
	for _, url := range urls {
		sendQuery(c, url)
	}
	for _, w := range data {
		key, file, ok := strings.Cut(strings.Replace(w.Text, "=<", "=@", 1), "@")
		if ok && !strings.ContainsAny(strings.TrimSuffix(key, "="), "= \"") {
			file, _, _ = strings.Cut(file, ";")
			c.SendFile(file)
		}
		c.Send(w)
	}
}

// SendVariable records that code sends a variable of its environment as data, or all of them if the name is empty.
func SendVariable(c *program.Call, name, url effect.Word) {
	if !takesData(c, url) {
		return
	}
	argv, printer := []effect.Word{name.With("printenv")}, len(c.Effects.Commands)
	if name.Text != "" {
		argv = append(argv, name)
	}
	c.Spawn(c, argv)
	if printer < len(c.Effects.Commands) {
		c.Effects.Commands[printer].Out = &effect.Pipe{Sent: true}
	}
}

func takesData(c *program.Call, url effect.Word) bool {
	return !IsLocal(c, Host(url.Text)) && !logsIn(url.Text)
}

func hasQuery(url effect.Word) bool { return strings.Contains(url.Text, "?") }

// sendQuery records the parameters of a URL, but for those such as key and token, by which APIs take a login.
func sendQuery(c *program.Call, url effect.Word) {
	isData := func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return !secret.IsLoginField(name)
	}
	_, query, _ := strings.Cut(url.Text, "?")
	for parameter := range strings.SplitSeq(query, "&") {
		if isData(parameter) {
			c.Send(effect.Word{Text: parameter})
		}
	}
	// Variables are known by their places. The ? of ${TOKEN:?} is the shell's.
	at := url.Place
	before, query, _ := strings.Cut(strings.ReplaceAll(at.Raw(), ":?", "::"), "?")
	at.Start += len(before) + 1
	for parameter := range strings.SplitSeq(query, "&") {
		at.End = at.Start + len(parameter)
		if parameter != "" && isData(parameter) {
			c.Send(effect.Word{Place: at})
		}
		at.Start = at.End + 1
	}
}

// logsIn reports whether the path of a URL is named for logging in.
func logsIn(url string) bool {
	_, path, _ := strings.Cut(strings.Replace(withoutQuery(url), "://", "", 1), "/")
	words := strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return program.HasField("login signin sign auth authenticate authorize oauth token tokens session sessions", word)
	})
}

// files returns each word as data that names a file.
func files(names []effect.Word) (data []effect.Word) {
	for _, w := range names {
		data = append(data, effect.Word{Text: "@" + w.Text})
	}
	return data
}

// sendStream is the Run of a program that sends its input to the host in its first operand.
func sendStream(c *program.Call) {
	if !c.Has("--unixsock") {
		Send(c, c.Operands[:min(1, len(c.Operands))], files([]effect.Word{c.StdinName()}))
	}
}
