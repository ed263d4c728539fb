package archive

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/sed"
	"github.com/bulkhead/bulkhead/paths"
)

func runTar(c *program.Call) {
	archive := c.ValueOr("-f", c.StdinName())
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
		eachTarOperand(c, func(w effect.Word, excludes []string) { pack(c, w, tarTree(c, excludes), c.Has("--remove-files")) })
		if !c.Has("-c") && len(archivesOf(c)) > 0 {
			archivesOf(c)[c.UnknownContent()] = append(archivesOf(c)[c.UnknownContent()], archivesOf(c)[c.Content(archive.Text)]...)
		}
		if !c.Has("-d") {
			writeArchive(c, archive, c.Has("--transform", "-N", "--newer-mtime", "-g", "--include", "--exclude-tag", "--exclude-ignore"))
		}
	case c.Has("--delete"):
		c.Edit(archive)
	case c.Has("-x") && !c.Has("-O", "--to-command"):
		c.Apply(program.RoleRead, archive)
		x := extraction{strip: c.IntValue("--strip-components", 0), keep: c.Has("-k")}
		x.excludes = eachTarOperand(c, func(w effect.Word, _ []string) { x.named = append(x.named, w) })
		dir, _ := c.Value("-C")
		x.dest = effect.Word{Text: c.Dir, Place: cmp.Or(dir.Place, c.Place)}
		unpack(c, archive, x)
	default:
		c.Apply(program.RoleRead, archive)
	}
	c.Dir = start
}

func tarTree(c *program.Call, excludes []string) paths.Tree {
	tree := paths.Tree{Links: c.Has("-h")}
	if c.Has("--exclude-vcs-ignores") {
		tree.IgnoreFiles = []string{".gitignore"}
	}
	if len(excludes) > 0 || tree.IgnoreFiles != nil {
		tree.Pick = func(e *paths.Entry) bool { return !isExcluded(excludes, e.Printed()) && !e.Ignored() }
		tree.Enter = tree.Pick
	}
	if c.Has("--no-recursion") {
		tree.Enter = pick.Never
	}
	return tree
}

// eachTarOperand visits the names in order. Each is subject to the -C options
// and the exclusions that come before it. It returns all the exclusions.
func eachTarOperand(c *program.Call, visit func(name effect.Word, excludes []string)) (excludes []string) {
	start := c.Dir
	linesOf := func(file effect.Word, nul bool) []effect.Word {
		defer func(here string) { c.Dir = here }(c.Dir)
		c.Dir = start
		return c.NamesIn(file, nul)
	}
	for o, w := range c.Arguments() {
		switch {
		case o == nil, o.Is("--add-file"):
			visit(w, excludes)
		case o.Is("-C"):
			c.Chdir(w)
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
func memberNames(c *program.Call) func(string) string {
	if script := strings.Join(c.Texts("--transform"), "\n"); script != "" && c.Spend(len(script)) {
		return sed.Parse(script, regex.Basic).Rewrite
	}
	return func(name string) string { return name }
}
