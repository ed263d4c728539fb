package inline

import (
	"cmp"
	"os"
	"path"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// environ is the symbol for the environment, whatever the language calls it.
const environ = "environ"

func environment(c *call) value {
	return value{kind: symbolKind, name: environ, from: &provenance{place: c.place(c.span), variable: true}}
}

// variable returns the value of an environment variable, or a hole.
func (p *process) variable(name string) string {
	if text, ok := p.Getenv(name); ok {
		return text
	}
	return effect.Unknown
}

// getenv returns the variable whose name is a value.
func (p *process) getenv(name value, span effect.Span) value {
	from := &provenance{place: p.place(span), variable: true}
	if text, ok := name.only(); ok && text != "" {
		from.name = text
		return value{kind: textKind, texts: []string{p.variable(text)}, from: from}
	}
	// A loop over all the names reaches all the values.
	from.variable = name.from != nil && name.from.variable && name.from.nameOnly
	return value{from: from}
}

func getenv(c *call) value {
	v := c.getenv(c.arg(0, "key"), c.span)
	if fallback, ok := c.given(1, "default"); ok && v.first() == effect.Unknown {
		return c.either(v, fallback)
	}
	return v
}

func expandVars(c *call) value {
	return c.each(c.arg(0), func(s string) string { return os.Expand(s, c.variable) })
}

func pathOf(text string) value { return value{kind: pathKind, texts: []string{text}} }

// asText turns a path object into the string that it names.
func asText(v value) value {
	if v.kind == pathKind {
		v.kind = textKind
	}
	return v
}

func toText(c *call) value { return asText(c.arg(0)) }

func homePath(c *call) value    { return pathOf(c.variable("HOME")) }
func currentPath(c *call) value { return pathOf(c.Dir()) }
func homeDir(c *call) value     { return asText(homePath(c)) }
func currentDir(c *call) value  { return asText(currentPath(c)) }

func tempDir(c *call) value {
	dir, _ := c.Getenv("TMPDIR")
	return textValue(cmp.Or(dir, "/tmp"))
}

// inTempDir returns a name in the temp directory, or in the one that is given.
func (c *call) inTempDir(name string) value {
	dir, ok := c.option("dir", "DIR")
	if !ok {
		dir = tempDir(c)
	}
	return c.concat(dir, textValue("/"+name))
}

// tempName returns a new name, which may be that of a directory.
func tempName(c *call) value {
	name := c.inTempDir("tmp" + effect.Unknown)
	c.yield(name)
	return name
}

// tempFileName makes up a name, so that renaming the file is no unknown delete.
func (c *call) tempFileName() value { return c.inTempDir("tmp." + strconv.Itoa(c.span.Start)) }

func tempFile(c *call) value { return value{kind: fileKind, texts: c.tempFileName().texts} }

func tempPair(c *call) value { return listValue(value{}, c.tempFileName()) }

// tempSuffix returns its argument with unknown characters added.
func tempSuffix(c *call) value { return c.concat(c.arg(0), value{}) }

func fileName(c *call) value { return value{kind: textKind, texts: c.arg(0).texts} }

func (p *process) script() string {
	return cmp.Or(p.source.File, joinPath(p.Dir(), "-"))
}

func scriptFile(c *call) value { return textValue(c.script()) }
func scriptDir(c *call) value  { return textValue(path.Dir(c.script())) }

// argumentsAfter returns the program's arguments, after what the language puts before them.
func (c *call) argumentsAfter(before ...string) value {
	if !c.affords(len(c.Args)) {
		return value{}
	}
	return listOf(append(before, c.Args...))
}

func arguments(c *call) value          { return c.argumentsAfter() }
func scriptAndArguments(c *call) value { return c.argumentsAfter(c.script()) }

func interpreter(c *call) value { return textValue(c.program) }

func stdin(*call) value       { return symbolValue("stdin") }
func readStdin(c *call) value { return textValue(c.Stdin) }

func download(c *call) value {
	body := value{texts: []string{c.Download()}}
	c.unlisted(body, c.args)
	return body
}

// downloadTo saves a download in the file that the second argument names.
func downloadTo(c *call) value {
	if file, ok := c.given(1, "filename"); ok {
		c.put(Write, file, download(c))
	}
	return value{}
}

func printOut(c *call) value {
	out := listValue(c.args...)
	if file, _ := c.option("file"); file.kind == fileKind {
		c.put(Append, file.at(c.span), derived(out))
	} else {
		c.print(out)
	}
	return value{}
}
