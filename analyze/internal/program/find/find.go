// Package find knows the programs that choose files and run commands on them.
package find

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

// Programs choose files, and run commands on them.
var Programs = []program.Entry{
	{Names: "find|gfind|bfs", Forms: &rewrite.Forms{Exclude: excludeFromFind}, Style: program.Bare, Run: runFind},
	{
		Names: "fd|fdfind", Forms: &rewrite.Forms{Exclude: rewrite.ExcludeFirst}, Operands: "prose", Run: runFd,
		Options: `-e|--extension=text -t|--type=text -H|--hidden -I|--no-ignore -u|--unrestricted -g|--glob -E|--exclude=text
			-d|--max-depth|--maxdepth=text --min-depth=text --exact-depth=text -x|--exec:end -X|--exec-batch:end -0|--print0
			-F|--fixed-strings -p|--full-path -s|--case-sensitive -i|--ignore-case -L|--follow -l|--list-details
			-S|--size=text --changed-within|--changed-after|--change-newer-than|--newer=text
			--changed-before|--change-older-than|--older=text -o|--owner=text -c|--color=text --batch-size|--path-separator=text
			-j|--threads=text --max-results=text --base-directory=dir --search-path=text --ignore-file=read --and=prose --format=text`,
	},
	{
		Names: "xargs|gxargs", Style: program.Ordered | program.Abbreviated, Run: runXargs,
		Options: `-0|--null -I=text -n|--max-args=text -r|--no-run-if-empty -P|--max-procs=text -d|--delimiter=text
			-a|--arg-file=read -i|--replace?=text -J=text -L=text -l|--max-lines?=text -s|--max-chars=text -E=text
			-e|--eof?=text -R=text -S=text --process-slot-var=text`,
	},
	{
		Names: "parallel", Style: program.Ordered, Run: runParallel,
		Options: `-0|--null -j|-P|--jobs=text -a|--arg-file=read -I=text -n|-N|--max-args=text -d|--delimiter=text -q|--quote
			-C|--colsep=text --dry-run|--dryrun:dry --joblog=write --results=write --halt=text --timeout=text --delay=text
			--retries=text --tagstring=text --env=text --block=text --workdir|--wd=dir -S|--sshlogin=text -L|--max-lines=text -E=text
			-s|--max-chars=text -J|--profile=text --max-procs|--max-replace-args|--halt-on-error|--header|--load|--memfree|--nice=text
			--tmpdir|--trim|--recstart|--recend|--block-size|--id|--sshloginfile|--slf=text`,
	},
}

// maxExpression bounds the nesting of an expression, and the number of its actions.
const maxExpression = 200

// A finder is one run of find.
type finder struct {
	*program.Call
	rest []effect.Word // what is left to parse

	root    *node
	actions []*node

	minDepth, maxDepth int
	syntax             regex.Syntax
	links, rootLinks   bool
	depthFirst, prunes bool
	tooDeep            bool
}

func runFind(c *program.Call) {
	f := &finder{Call: c, rest: c.Operands, maxDepth: pick.AnyDepth, syntax: regex.Emacs}
	roots := f.startingPoints()
	f.parse()
	if f.tooDeep || len(f.actions) > maxExpression {
		c.Gap(effect.TooLarge, c.Words[0], "find's expression has more than 200 levels or actions")
		return
	}
	files.ListDirs(c, roots, f.root.names(nil, false))
	roots = c.OrHere(roots)
	before := *c
	c.Output = func(*program.Call) string { return f.printed(&before, roots, "") }
	for _, action := range f.actions {
		switch action.name {
		case "-delete":
			for _, list := range f.lists(&before, roots, action) {
				c.Delete(list)
			}
		case "-exec", "-ok", "-execdir", "-okdir":
			f.exec(action, f.lists(&before, roots, action))
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			file := action.args[0]
			c.Write(file, c.Later(func(*program.Call) string { return f.printed(&before, roots, file.Text) }))
		}
	}
}

// startingPoints consumes the options and paths that come before the expression.
func (f *finder) startingPoints() (roots []effect.Word) {
	for len(f.rest) > 0 {
		switch w := f.rest[0]; w.Text {
		case "-L":
			f.links, f.rootLinks = true, true
		case "-H":
			f.rootLinks = true
		case "-E":
			f.syntax = regex.Extended
		case "-d":
			f.depthFirst = true
		case "-D":
			f.next()
		case "-P", "-X", "-s", "-x", "-f", "--", "-O0", "-O1", "-O2", "-O3":
		default:
			if w.Text == "(" || w.Text == "!" || len(w.Text) > 1 && w.Text[0] == '-' {
				return roots
			}
			roots = append(roots, w)
		}
		f.next()
	}
	return roots
}

// lists returns, for each starting point, the files that the action is applied to.
// at is the call as it was before any action changed the disk.
func (f *finder) lists(at *program.Call, roots []effect.Word, action *node) (lists []effect.Word) {
	tree := paths.Tree{
		Links: f.links,
		Pick:  func(e *paths.Entry) bool { return e.Depth >= f.minDepth && f.visitFile(e, action).reached },
		Enter: func(e *paths.Entry) bool {
			return e.Depth < f.maxDepth && (!f.prunes || f.depthFirst || e.Depth < f.minDepth || !f.visitFile(e, nil).pruned)
		},
	}
	f.CountTests(&tree, len(f.Words))
	_, _, narrowed := f.root.narrows(action, false)
	for _, root := range roots {
		for _, words := range at.ExpandLists([]effect.Word{root}) {
			list := at.List(words[0].Text, f.rootLinks, tree)
			if !narrowed {
				list = at.AsWhole(list)
			}
			lists = append(lists, root.With(list))
		}
	}
	return lists
}

// printed returns what the actions write to the file, or with "" to standard output.
func (f *finder) printed(at *program.Call, roots []effect.Word, file string) string {
	var out strings.Builder
	for _, action := range f.actions {
		name, args := action.name, action.args
		var target string
		if plain, ok := strings.CutPrefix(name, "-f"); ok { // -fprint FILE is -print to a file
			name, target, args = "-"+plain, args[0].Text, args[1:]
		}
		if target != file {
			continue
		}
		var format string
		switch name {
		case "-print":
			format = "%p\n"
		case "-print0":
			format = "%p\x00"
		case "-printf":
			format = escape.Decode(args[0].Text, escape.Format)
		case "-ls":
			format = "%i %p\n"
		default:
			continue
		}
		for _, list := range f.lists(at, roots, action) {
			out.WriteString(f.format(format, list.Text))
		}
	}
	return out.String()
}

// format fills in the directives of -printf for a list.
func (f *finder) format(format, list string) string {
	var out strings.Builder
	for {
		text, rest, found := strings.Cut(format, "%")
		out.WriteString(text)
		rest = strings.TrimLeft(rest, "-+ #0123456789.")
		if !found || rest == "" {
			return out.String()
		}
		format = rest[1:]
		switch rest[0] {
		case '%':
			out.WriteByte('%')
		case 'p':
			out.WriteString(list)
		case 'f':
			out.WriteString(f.MapList(list, path.Base))
		case 'h':
			out.WriteString(f.MapList(list, program.Dirname))
		case 'P':
			hole, _ := f.Effects.Files(list)
			out.WriteString(f.MapList(list, func(s string) string {
				return strings.TrimPrefix(strings.TrimPrefix(s, hole.Files.Name), "/")
			}))
		case 'A', 'B', 'C', 'T':
			format = format[min(1, len(format)):]
			fallthrough
		default:
			out.WriteByte('0') // a size, time or mode; no path hangs on its value
		}
	}
}

// exec runs an action's command on the lists.
func (f *finder) exec(action *node, lists []effect.Word) {
	const mostDirectories = 256
	for _, list := range lists {
		var members []string
		inPlace := strings.HasSuffix(action.name, "dir") && f.IsList(list.Text)
		if inPlace {
			members, inPlace = f.Members(list.Text, mostDirectories)
		}
		if !inPlace {
			f.Exec(fillIn(action.args, "{}", list.Text))
			continue
		}
		start := f.Dir
		for _, member := range members {
			f.Chdir(list.With(program.Dirname(member)))
			f.Exec(fillIn(action.args, "{}", "./"+path.Base(member)))
			f.Dir = start
		}
	}
}
