package archive

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

func runZip(c *program.Call) {
	operands, excludes, includes := splitPatternLists(c)
	if len(operands) == 0 || c.Is(effect.DryRun) {
		return
	}
	archive, files := operands[0], operands[1:]
	if archive.Text != "-" && path.Ext(archive.Text) == "" && !program.HasHole(archive.Text) {
		archive.Text += ".zip"
	}
	if c.Has("-@") {
		files = append(files, c.NamesIn(c.StdinName(), false)...)
	}
	if c.Has("-R") {
		for _, w := range files {
			includes = append(includes, w.Text, "*/"+w.Text)
		}
		files = c.OrHere(nil)
	}
	tree := paths.Tree{Links: !c.Has("-y")}
	if !c.Has("-r", "-R") {
		tree.Enter = pick.Never
	}
	if len(excludes)+len(includes) > 0 {
		for i, pattern := range excludes {
			excludes[i] = strings.TrimPrefix(pattern, "./")
		}
		tree.Pick = func(e *paths.Entry) bool {
			name := strings.TrimLeft(path.Clean(e.Printed()), "/")
			if pick.IsDir(e) {
				name += "/"
			}
			return !pick.MatchAny(excludes, name) && (len(includes) == 0 || pick.MatchAny(includes, name))
		}
	}
	for _, w := range files {
		if w.Text != "-" && !c.Has("-d") {
			pack(c, w, tree, c.Has("-m"))
		}
	}
	writeArchive(c, archive, c.Has("-j", "-t", "-tt"))
}

func runUnzip(c *program.Call) {
	operands, excludes, _ := splitPatternLists(c)
	if len(operands) == 0 {
		return
	}
	c.Read(operands[0])
	if c.Has("-l", "-t", "-p", "-c", "-v", "-z", "-Z") {
		return
	}
	x := extraction{dest: c.ValueOr("-d", operands[0].With(".")), named: operands[1:], excludes: excludes, keep: c.Has("-n")}
	if c.Has("-j") {
		x.strip = -1
	}
	unpack(c, operands[0], x)
}

// splitPatternLists takes from the operands the lists that follow zip's -x and
// -i. A list ends at the next option.
func splitPatternLists(c *program.Call) (operands []effect.Word, excludes, includes []string) {
	var list *[]string
	for o, w := range c.Arguments() {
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
