package program

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func runZip(c *Call) {
	operands, excludes, includes := c.splitPatternLists()
	if len(operands) == 0 || c.Is(effect.DryRun) {
		return
	}
	archive, files := operands[0], operands[1:]
	if archive.Text != "-" && path.Ext(archive.Text) == "" && !hasHole(archive.Text) {
		archive.Text += ".zip"
	}
	if c.Has("-@") {
		files = append(files, c.namesIn(c.stdinName(), false)...)
	}
	if c.Has("-R") {
		for _, w := range files {
			includes = append(includes, w.Text, "*/"+w.Text)
		}
		files = c.orHere(nil)
	}
	tree := paths.Tree{Links: !c.Has("-y")}
	if !c.Has("-r", "-R") {
		tree.Enter = never
	}
	if len(excludes)+len(includes) > 0 {
		for i, pattern := range excludes {
			excludes[i] = strings.TrimPrefix(pattern, "./")
		}
		tree.Pick = func(e *paths.Entry) bool {
			name := strings.TrimLeft(path.Clean(e.Printed()), "/")
			if isDir(e) {
				name += "/"
			}
			return !matchAny(excludes, name) && (len(includes) == 0 || matchAny(includes, name))
		}
	}
	for _, w := range files {
		if w.Text != "-" && !c.Has("-d") {
			c.pack(w, tree, c.Has("-m"))
		}
	}
	c.apply(roleWrite, archive)
}

func runUnzip(c *Call) {
	operands, excludes, _ := c.splitPatternLists()
	if len(operands) == 0 {
		return
	}
	c.Read(operands[0])
	if c.Has("-l", "-t", "-p", "-c", "-v", "-z", "-Z") {
		return
	}
	x := extraction{dest: operands[0].With("."), named: operands[1:], excludes: excludes, keep: c.Has("-n")}
	if dir, ok := c.Value("-d"); ok {
		x.dest = dir
	}
	if c.Has("-j") {
		x.strip = -1
	}
	c.unpack(operands[0], x)
}

// splitPatternLists takes from the operands the lists that follow zip's -x and
// -i. A list ends at the next option.
func (c *Call) splitPatternLists() (operands []Word, excludes, includes []string) {
	var list *[]string
	for o, w := range c.arguments() {
		switch {
		case o == nil:
		case o.Is("-x"):
			list = &excludes
		case o.Is("-i"):
			list = &includes
		default:
			list = nil
		}
		if list != nil && w.Text != "" {
			*list = append(*list, w.Text)
		} else if o == nil {
			operands = append(operands, w)
		}
	}
	return operands, excludes, includes
}
