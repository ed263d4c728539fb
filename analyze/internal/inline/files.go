package inline

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// access does the entry's op to the file that the first argument names.
func access(c *call) value {
	file := c.path()
	if file.kind == fileKind {
		return value{}
	}
	if v, given := c.option("recursive"); given && c.op == Delete && v.name != "false" && v.name != "False" {
		c.op = DeleteTree
	}
	c.report(Action{Op: c.op, Text: effect.Unknown}, file)
	return c.unlisted(value{}, c.rest())
}

// accessText is access for a method that many objects have, where only a string
// says that a file is meant.
func accessText(c *call) value {
	receiver := c.arg(0)
	c.args = c.rest()
	for _, file := range flatten(c.path()) {
		if file.isText() && !isNumber(file) {
			c.report(Action{Op: c.op, Text: effect.Unknown}, file)
		}
	}
	return c.unlisted(receiver, c.args)
}

// accessAll does the entry's op to each file among the arguments.
func accessAll(c *call) value {
	for _, file := range flatten(c.args...) {
		c.act(c.op, file)
	}
	return value{}
}

// changeMode is accessAll for a function that takes a mode first.
func changeMode(c *call) value {
	c.args = c.rest()
	return accessAll(c)
}

// readFile returns the content of the file that the first argument names.
func readFile(c *call) value {
	file := c.path()
	if name, _ := file.only(); name == "0" || name == "/dev/stdin" || file.name == "stdin" {
		return textValue(c.Stdin)
	}
	c.act(Read, file)
	content := c.content(file)
	c.unlisted(content, c.rest())
	return content
}

func (p *process) content(file value) value {
	if name, ok := (value{kind: textKind, texts: file.texts}).only(); ok {
		return textValue(p.Content(name))
	}
	return value{kind: textKind}
}

func readOpenFile(c *call) value { return c.content(c.arg(0)) }

// writeFile puts the second argument in the file that the first names.
func writeFile(c *call) value {
	if flag, _ := c.option("flag", "mode"); strings.HasPrefix(flag.first(), "a") {
		c.op = Append
	}
	c.put(c.op, c.path(), c.arg(1, "data"))
	return value{}
}

// writeOpenFile adds the other arguments to the open file that the first is.
func writeOpenFile(c *call) value {
	c.put(Append, c.arg(0), c.join(listValue(flatten(c.rest()...)...), textValue("")))
	return c.arg(0)
}

func (p *process) put(op Op, file, content value) {
	p.mark(content, data)
	text := effect.Unknown
	if len(content.texts) == 1 {
		text = content.texts[0]
	}
	p.report(Action{Op: op, Text: text}, file)
}

// open opens the file that the first argument names, in the mode of the second.
func open(c *call) value {
	file, mode := c.path(), c.arg(1, "mode", "flags")
	letters, _, _ := strings.Cut(strings.Join(mode.texts, ""), ":")
	if raw := c.place(mode.span).Raw(); !mode.isText() && (strings.Contains(raw, "WRONLY") || strings.Contains(raw, "RDWR")) {
		letters = "+"
		if strings.Contains(raw, "APPEND") {
			letters = "a"
		}
	}
	return c.yield(c.openAs(file, letters))
}

// openAs opens a file in a mode such as "r+".
func (p *process) openAs(file value, mode string) value {
	if !strings.ContainsAny(mode, "wxa+") || strings.Contains(mode, "r") || strings.Contains(mode, "a") && strings.Contains(mode, "+") {
		p.act(Read, file)
	}
	if strings.ContainsAny(mode, "wx") {
		p.act(Write, file)
	} else if strings.ContainsAny(mode, "a+") {
		p.act(Append, file)
		if !strings.Contains(mode, "a") { // it can write anywhere in the file
			p.act(Change, file)
		}
	}
	return value{kind: fileKind, texts: file.texts}
}

// openArchive opens an archive, whose methods are then those of the symbol "archive".
func openArchive(c *call) value {
	open(c)
	return symbolValue("archive")
}

// transfer does the entry's op from the first argument to the second.
func transfer(c *call) value {
	if c.op == Copy && c.hasOption("recursive") {
		c.op = CopyTree
	}
	to := c.arg(1, "dst", "target")
	for _, from := range flatten(c.path()) {
		c.act(c.op, from, to)
	}
	return to
}

// linkTo makes its receiver a link to its argument.
func linkTo(c *call) value {
	c.act(Link, c.arg(1, "target"), c.arg(0))
	return value{}
}

// loadEnv loads variables from the file that it is given, or else from .env.
// What it returns may hold them all.
func loadEnv(c *call) value {
	file, ok := c.option("dotenv_path", "path")
	if !ok {
		file = c.arg(0)
	}
	names := flatten(file)
	if len(names) == 0 || file.texts == nil && file.kind != listKind {
		names = []value{textValue(".env")}
	}
	for _, name := range names {
		c.act(LoadEnv, name.at(c.span))
	}
	return environment(c)
}

// readArguments reads the files that the program's arguments name, as Perl's <> does.
// With $^I set, that edits them in place.
func (p *process) readArguments(span effect.Span) {
	files, ok := p.vars["@ARGV"]
	if !ok {
		files = listOf(p.Args)
	}
	for _, file := range flatten(files.at(span)) {
		p.act(Read, file)
		if _, inPlace := p.vars["$^I"]; inPlace {
			p.act(Change, file)
		}
	}
}

func readArguments(c *call) value {
	c.readArguments(c.span)
	return value{}
}

// loadEnvOnly is loadEnv for a call that says only whether it found the file.
func loadEnvOnly(c *call) value {
	loadEnv(c)
	return value{}
}
