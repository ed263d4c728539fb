package program

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/paths"
)

func runTar(c *Call) {
	archive := c.fileOrStream("-f")
	for w := range c.Values("--checkpoint-action") {
		if code, ok := strings.CutPrefix(w.Text, "exec="); ok {
			c.Bash(w.With(code))
		}
	}
	if archive.Text != "-" {
		archive.Text = c.Path(archive.Text) // -C does not move it
	}
	start := c.Dir
	switch {
	case c.Has("-c", "-r", "-u", "-A", "-d"):
		c.eachTarOperand(func(w Word, excludes []string) { c.pack(w, c.tarTree(excludes), c.Has("--remove-files")) })
		if !c.Has("-c") && c.archives != nil {
			c.archives[c.product()] = append(c.archives[c.product()], c.archives[c.Text(archive.Text)]...)
		}
		if !c.Has("-d") {
			c.apply(roleWrite, archive)
		}
	case c.Has("--delete"):
		c.edit(archive)
	case c.Has("-x") && !c.Has("-O", "--to-command"):
		c.apply(roleRead, archive)
		x := extraction{strip: c.intValue("--strip-components", 0), keep: c.Has("-k")}
		x.excludes = c.eachTarOperand(func(w Word, _ []string) { x.named = append(x.named, w) })
		dir, _ := c.Value("-C")
		x.dest = Word{Text: c.Dir, Place: cmp.Or(dir.Place, c.Place)}
		c.unpack(archive, x)
	default:
		c.apply(roleRead, archive)
	}
	c.Dir = start
}

func (c *Call) tarTree(excludes []string) paths.Tree {
	tree := paths.Tree{Links: c.Has("-h")}
	if c.Has("--exclude-vcs-ignores") {
		tree.IgnoreFiles = []string{".gitignore"}
	}
	if len(excludes) > 0 || tree.IgnoreFiles != nil {
		tree.Pick = func(e *paths.Entry) bool { return !isExcluded(excludes, e.Printed()) && !e.Ignored() }
		tree.Enter = tree.Pick
	}
	if c.Has("--no-recursion") {
		tree.Enter = never
	}
	return tree
}

// eachTarOperand visits the names in order. Each is subject to the -C options
// and the exclusions that come before it. It returns all the exclusions.
func (c *Call) eachTarOperand(visit func(name Word, excludes []string)) (excludes []string) {
	start := c.Dir
	linesOf := func(file Word, nul bool) []Word {
		defer func(here string) { c.Dir = here }(c.Dir)
		c.Dir = start
		return c.namesIn(file, nul)
	}
	for o, w := range c.arguments() {
		switch {
		case o == nil, o.Is("--add-file"):
			visit(w, excludes)
		case o.Is("-C"):
			c.chdir(w)
		case o.Is("-T"):
			for _, name := range linesOf(w, c.Has("--null")) {
				visit(name, excludes)
			}
		case o.Is("--exclude"):
			excludes = append(excludes, w.Text)
		case o.Is("-X"):
			for _, line := range linesOf(w, false) {
				excludes = append(excludes, line.Text)
			}
		case o.Is("--exclude-vcs"):
			excludes = append(excludes, ".git", ".gitignore", ".gitattributes", ".gitmodules", ".svn", ".hg")
		}
	}
	return excludes
}

// memberNames returns what tar's --transform makes of a member's name, which with none is that name.
func (c *Call) memberNames() func(string) string {
	if script := strings.Join(c.texts("--transform"), "\n"); script != "" && c.Spend(len(script)) {
		return parseSed(script, basicRegex).rewrite
	}
	return func(name string) string { return name }
}
