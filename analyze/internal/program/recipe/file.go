package recipe

import (
	"path"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// In returns the first of the named files that is in dir, or "".
func In(c *program.Call, dir string, names ...string) string {
	if program.HasHole(dir) || c.Is(effect.Remote) {
		return ""
	}
	for _, name := range names {
		if c.View.Kind(pathname.Join(dir, name))&paths.File != 0 {
			return path.Join(dir, name)
		}
	}
	return ""
}

// Find returns the nearest of the named files in dir or above it, or "".
func Find(c *program.Call, dir string, names ...string) string {
	for dir := range pathname.Upward(dir) {
		if file := In(c, dir, names...); file != "" || program.HasHole(dir) {
			return file
		}
	}
	return ""
}

// Resolve returns the absolute path of a name that starts from dir.
func Resolve(c *program.Call, dir, name string) string {
	name = pathname.ExpandHome(name, c.Home)
	if !path.IsAbs(name) && (name == "" || effect.KnownPrefix(name) != "") {
		name = dir + "/" + name
	}
	return c.Realpath(name)
}

// Open returns the source for a runner's file. It returns nil, and records why,
// for a file that is missing, secret, installed, or of content that is not known.
func Open(c *program.Call, file string) *effect.Source {
	if file == "" {
		Unfollowed(c, "the file that defines what it runs was not found")
		return nil
	}
	target := c.Realpath(file)
	texts, _ := c.View.ReadFile(target, program.MaxText)
	if len(texts) == 0 || c.IsInstalled(target) && !c.View.Tracked(target) {
		Unfollowed(c, path.Base(file)+" was not read")
		return nil
	}
	text := c.Effects.Force(texts[0])
	if program.HasHole(text) && c.IsFetched(text) {
		c.Gap(effect.UnknownCode, c.Words[0].With(text), "the code that it runs is not known")
		return nil
	}
	if !c.Spend(len(text) / 64) {
		return nil
	}
	return draft.NewFile(target, text, c.View, c.Place)
}

// A Document is a runner's file in JSON, YAML or TOML.
type Document struct {
	*manifest.Node
	File *effect.Source
	Dir  string // the directory that it was found in
}

// Read is [Open] for a document. A broken one is nil too.
func Read(c *program.Call, file string, parse func(string) *manifest.Node) *Document {
	source := Open(c, file)
	if source == nil {
		return nil
	}
	// Each script of a chain reads its package.json anew.
	parsed := program.Shared(c.World, "documents", func() map[string]*manifest.Node { return map[string]*manifest.Node{} })
	root, ok := parsed[source.Text]
	if !ok {
		root = parse(source.Text)
		parsed[source.Text] = root
	}
	if root == nil {
		Unfollowed(c, path.Base(file)+" does not parse")
		return nil
	}
	return &Document{root, source, path.Dir(file)}
}

// ReadIn reads the first of the named documents that is in dir. It is no fault if there is none.
func ReadIn(c *program.Call, dir string, parse func(string) *manifest.Node, names ...string) *Document {
	if file := In(c, dir, names...); file != "" {
		return Read(c, file, parse)
	}
	return nil
}

// Script returns the script that a string of the document holds.
func (d *Document) Script(name string, code *manifest.Node) *Script {
	return &Script{File: d.File, Name: name, Span: code.Span, Code: code.Text, Dir: d.Dir}
}

// PlaceOf returns where a value of the document is defined.
func (d *Document) PlaceOf(n *manifest.Node) effect.Place {
	return effect.Place{Source: d.File, Span: n.Span}
}
