// Package files knows the programs that make, list, copy, move and remove files.
package files

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

// FilePrograms make and remove files, or change what is known about them.
var FilePrograms = []program.Entry{
	{
		Names: "rm|grm|srm", Forms: &rewrite.Forms{Safer: saferRm, ByGit: rmByGit, Separable: true}, Style: program.Abbreviated, Run: runRm, Output: program.Silent,
		Options: "-r|-R|--recursive -f|--force -d|--dir -v|--verbose --interactive?=text --no-preserve-root --dry-run",
	},
	{Names: "rmdir|grmdir", Options: "-p|--parents", Run: runRmdir, Output: program.Silent},
	{Names: "unlink|gunlink", Operands: "delete", Output: program.Silent},
	{
		Names: "shred|gshred", Style: program.Abbreviated, Run: runShred, Output: program.Silent,
		Options: "-u|--remove -n|--iterations=text -s|--size=text --random-source=read",
	},
	{Names: "trash|trash-cli|trash-put rmtrash", Options: "--trash-dir=text", Run: runTrash, Output: program.Silent},
	{Names: "rimraf", Options: "-g|--glob -G|--no-glob --dry-run", Run: runRimraf, Output: program.Silent},
	{Names: "del-cli|del", Options: "-d|--dry-run:dry --cwd=dir", Run: runRimraf, Output: program.Silent},
	{
		Names: "gio",
		Subs:  []program.Entry{{Names: "trash remove", Options: "--list|--restore:text...", Run: runTrash}, {Names: "move", Run: RunMv}, {Names: "copy", Run: runCp}},
	},
	{Names: "shx", Operands: "command"},
	{Names: "mkdir|gmkdir mkdirp", Options: "-p|--parents -m|--mode=text", Style: program.Abbreviated, Run: runMkdir, Output: program.Silent},
	{
		Names: "touch|gtouch", Style: program.Abbreviated, Run: runTouch, Output: program.Silent,
		Options: "-c|--no-create -h|--no-dereference -d|--date=text -r|--reference=text -t=text -A=text --time=text",
	},
	{Names: "truncate|gtruncate", Options: "-c|--no-create -s|--size=text -r|--reference=text", Style: program.Abbreviated, Run: runTruncate, Output: program.Silent},
	{Names: "fallocate", Options: "-l|--length=text -o|--offset=text", Operands: "write", Output: program.Silent},
	{Names: "mkfifo", Options: "-m|--mode=text", Operands: "write...", Output: program.Silent},
	{Names: "mknod", Options: "-m|--mode=text", Operands: "write", Output: program.Silent},
	{Names: "mktemp|gmktemp", Options: "-d|--directory -u|--dry-run -p=text --tmpdir?=text --suffix=text", Run: runMktemp},
	{Names: "dd|gdd", Traits: effect.Filters, Run: runDd},

	{
		Names: "chmod|gchmod", Forms: &rewrite.Forms{Safer: saferChmod}, Style: program.Abbreviated, Run: runChmod, Output: program.Silent,
		Options: "-R|--recursive -h|--no-dereference --reference=text",
	},
	{
		Names: "chown|gchown chgrp|gchgrp chflags", Style: program.Abbreviated, Output: program.Silent,
		Options: "-R|--recursive -h|--no-dereference --reference=text --from=text",
		Run:     runChown,
	},
	{Names: "chattr", Options: "-R -v=text -p=text", Run: runChattr, Output: program.Silent},
	{Names: "xattr", Options: "-r|-R -s|-h", Run: runXattr},
	{
		Names: "setfacl", Run: func(c *program.Call) { changeAttributes(c, c.Operands, effect.Access{}) }, Output: program.Silent,
		Options: `-R|--recursive -m|--modify=text -x|--remove=text --set=text --test:dry
			-M|--modify-file=read -X|--remove-file=read --set-file=read --restore=read`,
	},
	{
		Names: "setfattr", Run: func(c *program.Call) { changeAttributes(c, c.Operands, effect.Access{}) }, Output: program.Silent,
		Options: "-h|--no-dereference -n|--name=text -v|--value=text -x|--remove=text --restore=read",
	},
}

func runRm(c *program.Call) {
	if before := c.View; c.Has("-i", "-I", "--interactive") {
		defer func() { c.View = c.View.Join(before) }() // the answer may be no
	}
	recursive := c.Has("-r")
	for _, w := range c.Operands {
		switch {
		case recursive:
			c.DeleteTree(w, c.Has("-f"))
		case c.LinkKind(w.Text) != paths.Dir:
			c.Delete(w)
		case c.Has("-d"):
			DeleteEmptyDir(c, w)
		}
	}
}

// DeleteEmptyDir records that a directory is removed, if it may be empty.
func DeleteEmptyDir(c *program.Call, w effect.Word) {
	switch view := c.View; {
	case c.IsList(w.Text):
		c.Delete(w.With(c.FilterList(w.Text, func(e *paths.Entry) bool { return pick.IsDir(e) && pick.IsEmptyDir(view, e.Path()) })))
	case effect.IsKnown(c.Path(w.Text)) && pick.IsEmptyDir(view, c.Path(w.Text)):
		c.Delete(w)
	}
}

func runRmdir(c *program.Call) {
	for _, w := range c.Operands {
		DeleteEmptyDir(c, w)
		for dir := path.Dir(path.Clean(w.Text)); c.Has("-p") && dir != "." && dir != "/"; dir = path.Dir(dir) {
			DeleteEmptyDir(c, w.With(dir))
		}
	}
}

func runShred(c *program.Call) {
	for _, w := range c.Operands {
		c.Write(w, c.UnknownContent())
		if c.Has("-u") {
			c.Delete(w)
		}
	}
}

func runTrash(c *program.Call) {
	for _, w := range c.Operands {
		MoveAway(c, w)
	}
}

// runRimraf takes patterns as well as paths, and matches them itself.
func runRimraf(c *program.Call) {
	for _, w := range c.Operands {
		if strings.ContainsAny(w.Text, "*?[{") && !c.Has("-G") {
			root, tree := pick.GlobTree(w.Text, false)
			list := c.List(root, true, tree)
			if program.HasField("* ** **/*", strings.TrimPrefix(w.Text, root+"/")) {
				list = c.AsWhole(list)
			}
			w.Text = list
		}
		c.DeleteTree(w, false)
	}
}

func runMkdir(c *program.Call) {
	for _, w := range c.Operands {
		c.Mkdir(w)
	}
}

func runTouch(c *program.Call) {
	for _, w := range c.Operands {
		switch kind := c.Kind(w.Text); {
		case kind&paths.Missing == 0 || c.Has("-h"):
			c.Record(effect.Access{Op: effect.Write, Word: w, Change: effect.Attributes}, !c.Has("-h"))
		case !c.Has("-c"):
			c.Append(w, "")
		case kind != paths.Missing:
			c.Touch(w)
		}
	}
}

func runTruncate(c *program.Call) {
	size := c.ValueText("-s")
	for _, w := range c.Operands {
		switch {
		case c.Has("-c") && c.Kind(w.Text) == paths.Missing:
		case size == "0":
			c.Write(w, "")
		case c.Kind(w.Text) == paths.Missing || strings.HasPrefix(size, "+"):
			c.Append(w, "")
		default:
			c.Alter(w, effect.Replace)
		}
	}
}

// runMktemp makes up a name that no other call of mktemp has.
func runMktemp(c *program.Call) {
	template := cmp.Or(c.Operand(0), "tmp.XXXXXXXXXX")
	if !strings.Contains(template, "XXX") { // BSD takes a prefix
		template += ".XXXXXXXX"
	}
	x := strings.LastIndex(template, "XXX")
	name := strings.TrimRight(template[:x], "X") + "XXXXXX" + strconv.Itoa(len(c.Effects.Commands)) + template[x+len("XXX"):] + c.ValueText("--suffix")

	if len(c.Operands) == 0 || c.Has("-t", "-p", "--tmpdir") {
		dir, _ := c.Getenv("TMPDIR")
		if dir == "" || program.HasHole(dir) {
			dir = "/tmp"
		}
		for _, o := range c.Options {
			if (o.Is("-p") || o.Is("--tmpdir")) && o.Value.Text != "" {
				dir = o.Value.Text
			}
		}
		name = strings.TrimSuffix(dir, "/") + "/" + name
	}
	c.Output = func(*program.Call) string { return name + "\n" }
	switch w := (effect.Word{Text: name, Place: c.Place}); {
	case c.Has("-u"):
	case c.Has("-d"):
		c.Mkdir(w)
	default:
		c.Write(w, "")
	}
}

func runDd(c *program.Call) {
	in, out := effect.Word{Text: "-"}, effect.Word{}
	whole := true
	for _, w := range c.Operands {
		switch key, value, _ := strings.Cut(w.Text, "="); key {
		case "if":
			in = w.With(value)
			c.Read(in)
		case "of":
			out = w.With(value)
		case "count", "skip", "seek", "conv":
			whole = false
		}
	}
	copied := func(c *program.Call) string {
		if !whole {
			return effect.Unknown
		}
		return c.Content(in.Text)
	}
	c.Output = copied
	if out.Text != "" && !program.IsStream(out.Text) {
		c.Write(out, c.Later(copied))
		c.Output = program.Silent
	}
}
