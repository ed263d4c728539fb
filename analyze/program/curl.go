package program

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func runCurl(c *Call) {
	var urls []Word
	for _, w := range c.Operands {
		urls = append(urls, c.curlGlob(w)...)
	}
	for _, o := range c.Options {
		switch {
		case o.Is("--url"):
			urls = append(urls, c.curlGlob(o.Value)...)
		case o.Is("--data"), o.Is("--header"), o.Is("--write-out"):
			c.readAt(o.Value)
		case o.Is("--data-urlencode"):
			c.readAfter(o.Value, "@")
		case o.Is("--form"):
			c.readAfter(o.Value, "=@", "=<")
		case o.Is("--cookie") && !strings.Contains(o.Value.Text, "="):
			c.apply(roleLoad, o.Value)
		case o.Is("--upload-file"):
			for _, file := range c.curlGlob(o.Value) {
				c.apply(roleRead, file)
			}
		case o.Is("--output"):
			c.save(o.Value, "--output-dir")
		}
	}
	for _, url := range urls {
		if file, ok := fileURL(url); ok && c.Has("--upload-file") {
			c.Write(file, effect.Unknown)
		} else if ok {
			c.Read(file)
		}
		if c.Has("--remote-name") {
			c.save(remoteName(url), "--output-dir")
		}
	}
}

// curlGlob returns the names that a URL or an upload with {a,b} stands for.
func (c *Call) curlGlob(w Word) (words []Word) {
	if c.Has("--globoff") {
		return []Word{w}
	}
	names, ok := paths.ExpandBraces(w.Text)
	if !ok {
		c.Gap(effect.TooMany, w, "the braces in one URL stand for more than 256 names")
	}
	for _, name := range names {
		words = append(words, w.With(name))
	}
	return words
}

// readAt records a read if w is "@file".
func (c *Call) readAt(w Word) {
	if name, ok := strings.CutPrefix(w.Text, "@"); ok {
		c.apply(roleRead, w.With(name))
	}
}

// fileURL returns the path in a file: URL.
func fileURL(w Word) (Word, bool) {
	const scheme = "file:"
	if len(w.Text) < len(scheme) || !strings.EqualFold(w.Text[:len(scheme)], scheme) {
		return w, false
	}
	name := strings.TrimPrefix(strings.TrimPrefix(withoutQuery(w.Text)[len(scheme):], "//"), "localhost")
	return w.With(Unescape(strings.ReplaceAll(name, "%", `\x`), FormatEscapes)), true
}
