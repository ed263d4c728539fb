package program

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/paths"
)

// Scaffolders, code generators and codemods are too many to list, and pick their
// own files. Their words give them away well enough to keep copies, though not to stop them.
const (
	generatorWords = "init create new gen g generate generator codegen scaffold codemod jscodeshift protoc"
	// An entry says what these do to its program's files.
	editorWords  = "add fix format fmt refactor rename replace rewrite update upgrade bump eject tidy sync"
	rewriteFlags = "--init --fix --write --in-place --inplace --overwrite --update --updateSnapshot --update-snapshots --snapshot-update"
	outputFlags  = "-o --out --output --outfile --out-file --output-file --outdir --outDir --out-dir --output-dir --dest"
)

// MayGenerate records what a program or script may rewrite, going by its name and its arguments.
// Known says that it has an entry.
func (c *Call) MayGenerate(name string, args []Word, known bool) {
	hasWord := func(s string) bool { return hasWordOf(s, generatorWords) || !known && hasWordOf(s, editorWords) }
	generates, operands := hasWord(path.Base(name)), 0
	for i, w := range args {
		flag, value, attached := strings.Cut(w.Text, "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			operands++
			generates = generates || operands <= 2 && !strings.ContainsAny(w.Text, " /.") && hasWord(w.Text)
		case HasField(rewriteFlags, flag):
			generates = true
		case !HasField(outputFlags, flag):
		case attached:
			c.MayRewrite(w.With(value))
		case i+1 < len(args):
			c.MayRewrite(args[i+1])
		}
	}
	if generates {
		c.MayRewrite(Word{Text: ".", Place: c.Place})
	}
}

// hasWordOf reports whether a name such as create-vite or db:generate has one of the words in it.
func hasWordOf(name, words string) bool {
	const longestName = 64
	return len(name) <= longestName && slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }),
		func(word string) bool { return HasField(words, word) })
}

// MayRewrite records that a file, or the source files of a directory, may be
// rewritten as a side effect. Copies are kept, and no rule stops it.
func (c *Call) MayRewrite(w Word) {
	a := effect.Access{Op: effect.Write, Word: w, Change: effect.Edit, Bounded: true}
	if w.Text == "" || HasHole(c.Path(w.Text)) || c.Is(effect.Remote) {
		return
	}
	switch kind := c.Kind(w.Text); {
	case kind&paths.Dir != 0:
		var tree paths.Tree
		if c.View.Git(c.Realpath(w.Text)) == nil { // it may be a folder of many projects
			tree.Enter = func(e *paths.Entry) bool { return e.Depth == 0 }
		}
		a.Tree = sourceFiles(tree)
	case kind&paths.File == 0:
		return
	}
	c.Risk(func() { c.Record(a, true) })
}

// Risk turns the accesses that record makes into [effect.Effects.AtRisk].
func (c *Call) Risk(record func()) {
	fx, first := c.Effects, len(c.Effects.Accesses)
	record()
	fx.AtRisk, fx.Accesses = append(fx.AtRisk, fx.Accesses[first:]...), fx.Accesses[:first]
}

// sourceFiles narrows a tree to what git does not ignore. The rest is data or
// output, which formatters and generators pass over or do not understand.
func sourceFiles(tree paths.Tree) *paths.Tree {
	isSource := func(e *paths.Entry) bool { return !e.Ignored() }
	tree.IgnoreFiles, tree.Enter, tree.Pick = []string{".gitignore"}, pick.Both(tree.Enter, isSource), pick.Both(tree.Pick, isSource)
	return &tree
}
