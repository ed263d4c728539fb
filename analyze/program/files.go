package program

import (
	"path"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// filePrograms make and remove files, or change what is known about them.
var filePrograms = []Program{
	{
		Names: "rm", Style: Abbreviated, Run: runRm, Output: silent,
		Options: "-r|-R|--recursive -f|--force -d|--dir -v|--verbose --interactive?=text --no-preserve-root --dry-run",
	},
	{Names: "rmdir grmdir", Options: "-p|--parents", Run: runRmdir, Output: silent},
	{Names: "unlink gunlink", Operands: "delete", Output: silent},
	{
		Names: "shred gshred", Style: Abbreviated, Run: runShred, Output: silent,
		Options: "-u|--remove -n|--iterations=text -s|--size=text --random-source=read",
	},
	{Names: "trash trash-cli trash-put rmtrash", Options: "--trash-dir=text", Run: runTrash, Output: silent},
	{Names: "rimraf", Options: "-g|--glob -G|--no-glob --dry-run", Run: runRimraf, Output: silent},
	{Names: "del-cli del", Options: "-d|--dry-run:dry --cwd=dir", Run: runRimraf, Output: silent},
	{
		Names: "gio",
		Subs:  []Program{{Names: "trash remove", Options: "--list|--restore:text...", Run: runTrash}, {Names: "move", Run: runMv}, {Names: "copy", Run: runCp}},
	},
	{Names: "shx", Operands: "command"},
	{Names: "mkdir gmkdir mkdirp", Options: "-p|--parents -m|--mode=text", Style: Abbreviated, Run: runMkdir, Output: silent},
	{
		Names: "touch gtouch", Style: Abbreviated, Run: runTouch, Output: silent,
		Options: "-c|--no-create -h|--no-dereference -d|--date=text -r|--reference=text -t=text -A=text --time=text",
	},
	{Names: "truncate gtruncate", Options: "-c|--no-create -s|--size=text -r|--reference=text", Style: Abbreviated, Run: runTruncate, Output: silent},
	{Names: "fallocate", Options: "-l|--length=text -o|--offset=text", Operands: "write", Output: silent},
	{Names: "mkfifo", Options: "-m|--mode=text", Operands: "write...", Output: silent},
	{Names: "mknod", Options: "-m|--mode=text", Operands: "write", Output: silent},
	{Names: "mktemp gmktemp", Options: "-d|--directory -u|--dry-run -p=text --tmpdir?=text --suffix=text", Run: runMktemp},
	{Names: "dd gdd", Traits: effect.Filters, Run: runDd},

	{
		Names: "chmod", Style: Abbreviated, Run: runChmod, Output: silent,
		Options: "-R|--recursive -h|--no-dereference --reference=text",
	},
	{
		Names: "chown chgrp chflags gchown gchgrp", Style: Abbreviated, Output: silent,
		Options: "-R|--recursive -h|--no-dereference --reference=text --from=text",
		Run:     func(c *Call) { c.changeAttributes(c.operandsAfterFirst(c.Has("--reference"))) },
	},
	{Names: "chattr", Options: "-R -v=text -p=text", Run: runChattr, Output: silent},
	{Names: "xattr", Options: "-r|-R -s|-h", Run: runXattr},
	{
		Names: "setfacl", Run: func(c *Call) { c.changeAttributes(c.Operands) }, Output: silent,
		Options: `-R|--recursive -m|--modify=text -x|--remove=text --set=text --test:dry
			-M|--modify-file=read -X|--remove-file=read --set-file=read --restore=read`,
	},
	{
		Names: "setfattr", Run: func(c *Call) { c.changeAttributes(c.Operands) }, Output: silent,
		Options: "-h|--no-dereference -n|--name=text -v|--value=text -x|--remove=text --restore=read",
	},
}

// isEmptyDir reports whether a directory is at the absolute path, with nothing sure to be in it.
func isEmptyDir(v paths.View, dir string) bool {
	for _, e := range v.ReadDir(dir) {
		if e.Kind&paths.Missing == 0 {
			return false
		}
	}
	return v.Kind(dir)&paths.Dir != 0
}

func runRm(c *Call) {
	if before := c.View; c.Has("-i", "-I", "--interactive") {
		defer func() { c.View = c.View.Join(before) }() // the answer may be no
	}
	recursive := c.Has("-r")
	for _, w := range c.Operands {
		switch {
		case recursive:
			c.deleteTree(w)
		case c.linkKind(w.Text) != paths.Dir:
			c.Delete(w)
		case c.Has("-d"):
			c.deleteEmptyDir(w)
		}
	}
}

func (c *Call) deleteEmptyDir(w Word) {
	switch view := c.View; {
	case c.isList(w.Text):
		c.Delete(w.With(c.narrow(w.Text, func(e *paths.Entry) bool { return isDir(e) && isEmptyDir(view, e.Path()) })))
	case effect.IsKnown(c.Path(w.Text)) && isEmptyDir(view, c.Path(w.Text)):
		c.Delete(w)
	}
}

func runRmdir(c *Call) {
	for _, w := range c.Operands {
		c.deleteEmptyDir(w)
		for dir := path.Dir(path.Clean(w.Text)); c.Has("-p") && dir != "." && dir != "/"; dir = path.Dir(dir) {
			c.deleteEmptyDir(w.With(dir))
		}
	}
}

func runShred(c *Call) {
	for _, w := range c.Operands {
		c.Write(w, c.product())
		if c.Has("-u") {
			c.Delete(w)
		}
	}
}

func runTrash(c *Call) {
	for _, w := range c.Operands {
		c.moveAway(w)
	}
}

// runRimraf takes patterns as well as paths, and matches them itself.
func runRimraf(c *Call) {
	for _, w := range c.Operands {
		if strings.ContainsAny(w.Text, "*?[{") && !c.Has("-G") {
			root, tree := globTree(w.Text, false)
			w.Text = c.List(root, true, tree)
		}
		c.deleteTree(w)
	}
}

func runMkdir(c *Call) {
	for _, w := range c.Operands {
		c.mkdir(w)
	}
}

func runTouch(c *Call) {
	for _, w := range c.Operands {
		switch kind := c.Kind(w.Text); {
		case kind&paths.Missing == 0 || c.Has("-h"):
			c.Record(effect.Access{Op: effect.Write, Word: w}, !c.Has("-h"))
		case !c.Has("-c"):
			c.Append(w, "")
		case kind != paths.Missing:
			c.touch(w)
		}
	}
}

func runTruncate(c *Call) {
	size, _ := c.Value("-s")
	for _, w := range c.Operands {
		switch {
		case c.Has("-c") && c.Kind(w.Text) == paths.Missing:
		case size.Text == "0":
			c.Write(w, "")
		default:
			c.Append(w, "")
		}
	}
}

// runMktemp makes up a name that no other call of mktemp has.
func runMktemp(c *Call) {
	template := "tmp.XXXXXXXXXX"
	if len(c.Operands) > 0 {
		template = c.Operands[0].Text
	}
	if !strings.Contains(template, "XXX") { // BSD takes a prefix
		template += ".XXXXXXXX"
	}
	x := strings.LastIndex(template, "XXX")
	suffix, _ := c.Value("--suffix")
	name := strings.TrimRight(template[:x], "X") + "XXXXXX" + strconv.Itoa(len(c.Effects.Commands)) + template[x+len("XXX"):] + suffix.Text

	if len(c.Operands) == 0 || c.Has("-t", "-p", "--tmpdir") {
		dir, _ := c.Getenv("TMPDIR")
		if dir == "" || hasHole(dir) {
			dir = "/tmp"
		}
		for _, o := range c.Options {
			if (o.Is("-p") || o.Is("--tmpdir")) && o.Value.Text != "" {
				dir = o.Value.Text
			}
		}
		name = strings.TrimSuffix(dir, "/") + "/" + name
	}
	c.Output = func(*Call) string { return name + "\n" }
	switch w := (Word{Text: name, Place: c.Place}); {
	case c.Has("-u"):
	case c.Has("-d"):
		c.mkdir(w)
	default:
		c.Write(w, "")
	}
}

func runDd(c *Call) {
	in, out := Word{Text: "-"}, Word{}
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
	copied := func(c *Call) string {
		if !whole {
			return effect.Unknown
		}
		return c.Text(in.Text)
	}
	c.Output = copied
	if out.Text != "" && !isStream(out.Text) {
		c.Write(out, c.later(copied))
		c.Output = silent
	}
}
