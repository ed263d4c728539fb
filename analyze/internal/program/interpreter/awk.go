package interpreter

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/inline"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/search"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
)

func runAwk(c *program.Call) {
	host := &inline.Host{Vars: make(map[string]string)}
	assign := func(w effect.Word) bool {
		name, value, ok := strings.Cut(w.Text, "=")
		ok = ok && !strings.ContainsAny(name, "/.-")
		if ok {
			host.Vars[name] = value
		}
		return ok
	}
	for w := range c.Values("-v") {
		assign(w)
	}
	var code []*effect.Source
	for w := range c.Values("-e") {
		code = append(code, c.Code(w))
	}
	for _, file := range c.AllValues("-f", "-E") {
		code = append(code, c.Scripts(file, false)...)
	}
	files := c.Operands
	if !c.Has("-e", "-f", "-E") && len(files) > 0 {
		code, files = append(code, c.Code(files[0])), files[1:]
	}
	files = slices.DeleteFunc(slices.Clone(files), assign)
	inPlace := slices.ContainsFunc(c.Texts("-i"), func(library string) bool { return strings.HasPrefix(library, "inplace") })
	readInputs(c, files, inPlace)
	for _, source := range code {
		runSource(c, inline.Awk, source, files, host)
	}
	if len(code) == 1 && !inPlace {
		c.Output = func(c *program.Call) string { return awkOutput(c, code[0].Text, files) }
		if c.ValueText("-F") == "=" && printsOnlyFirstField(code[0].Text) {
			c.HideInput()
		}
	}
}

// printsOnlyFirstField reports whether an awk program prints $1, and uses no other field.
func printsOnlyFirstField(code string) bool {
	code = strings.ReplaceAll(code, " ", "")
	return strings.Contains(code, "print$1") && strings.Count(code, "$") == strings.Count(code, "$1") &&
		strings.Count(code, "print") == strings.Count(code, "print$1")
}

// awkOutput knows the programs that are used as grep and cut: /regex/, {print $N}, and both together.
func awkOutput(c *program.Call, code string, files []effect.Word) string {
	pattern, action := "", strings.TrimSpace(code)
	if rest, ok := strings.CutPrefix(action, "/"); ok {
		pattern, action, _ = strings.Cut(rest, "/")
	}
	action = cmp.Or(strings.Join(strings.Fields(action), ""), "{print$0}")
	field, prints := strings.CutPrefix(action, "{print$")
	n, err := strconv.Atoi(strings.TrimRight(field, ";}"))
	separator := c.ValueText("-F")
	re := regex.Bash(pattern)
	if !prints || err != nil || n < 0 || re == nil || len(separator) > 1 || c.Has("-v") {
		return effect.Unknown
	}
	selection := search.Search{Call: c, Regex: func() *regexp.Regexp { return re }}
	return c.MapLines(selection.Lines(c.Contents(files)), func(line string) string {
		fields := strings.Fields(line)
		if strings.TrimSpace(separator) != "" {
			fields = strings.Split(line, separator)
		}
		fields = append([]string{line}, fields...)
		if n < len(fields) {
			return fields[n]
		}
		return ""
	})
}
