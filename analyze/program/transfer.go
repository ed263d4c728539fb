package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// destinationOptions are shared by cp, mv, ln and install.
const destinationOptions = ` -t|--target-directory=text -T|--no-target-directory -f|--force -v|--verbose
	-b --backup?=text -S|--suffix=text `

// transferPrograms copy, move and link files.
var transferPrograms = []Program{
	{
		Names: "cp gcp", Style: Abbreviated, Run: runCp, Output: silent,
		Options: `-r|-R|--recursive -a|--archive -n|--no-clobber -L|--dereference -P|--no-dereference
			-l|--link -s|--symbolic-link --parents --remove-destination --update?=text
			--preserve?=text --no-preserve=text --reflink?=text --sparse=text` + destinationOptions,
	},
	{Names: "mv gmv", Options: "-n|--no-clobber --update?=text" + destinationOptions, Style: Abbreviated, Run: runMv, Output: silent},
	{
		Names: "ln gln link", Style: Abbreviated, Run: runLn, Output: silent,
		Options: "-s|--symbolic -n|-h|--no-dereference -r|--relative -L|--logical -i|--interactive" + destinationOptions,
	},
	{
		Names: "install ginstall", Style: Abbreviated, Run: runInstall, Output: silent,
		Options: "-d|--directory -m|--mode=text -o|--owner=text -g|--group=text -s|--strip --strip-program=text -B=text" + destinationOptions,
	},
	{Names: "ditto", Options: "-c -x --arch=text --bom=read", Run: runDitto, Output: silent},
	{Names: "rename rename.ul prename file-rename", Options: "-n|--no-act|--nono|--dry-run:dry -e|-E=text", Run: runRename, Output: silent},
}

// transfers pairs each source among the operands with its destination.
func (c *Call) transfers() []transfer {
	sources := c.Operands
	// BSD's -S takes no suffix, so a file in that place is a source.
	if w, ok := c.Value("-S"); ok && c.linkKind(w.Text)&paths.Missing == 0 && w.Text != "" {
		sources = slices.Concat([]Word{w}, sources)
	}
	dest, into := c.Value("-t")
	if !into {
		// One word with a hole, as from xargs, may be a source and a destination.
		if len(sources) == 1 && hasHole(sources[0].Text) {
			sources = []Word{sources[0], sources[0].With(c.product())}
		}
		if len(sources) < 2 {
			return nil
		}
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
		into = len(sources) > 1
	}
	if dest.Text == "" {
		return nil
	}
	var all []transfer
	for _, source := range sources {
		for _, pair := range c.Cases([]Word{source, dest}) {
			from, to := pair[0], pair[1]
			inside, itself := true, false
			if !into {
				inside, itself = c.landing(from.Text, to.Text)
			}
			if itself {
				all = append(all, transfer{from, to})
			}
			name := path.Base(from.Text)
			if c.Has("--parents") {
				name = from.Text
			} else if name == ".." {
				name = "."
			}
			if inside {
				all = append(all, transfer{from, below(to, name)})
			}
		}
	}
	return all
}

// landing says whether a lone source may go inside dest, and whether it may become dest.
func (c *Call) landing(source, dest string) (inside, itself bool) {
	slash := strings.HasSuffix(dest, "/")
	switch {
	case c.Has("-T"):
		return false, true
	case hasHole(dest):
		return slash, !slash
	}
	kind := c.Kind(dest)
	switch {
	case c.Has("--no-dereference") && c.Has("--symbolic"):
		kind = c.linkKind(dest)
	case slash && c.Kind(source) != paths.Dir:
		return true, false
	}
	return kind&paths.Dir != 0, kind != paths.Dir
}

// makeWay deals with what is already at dest, and reports whether the transfer goes ahead.
func (c *Call) makeWay(dest Word) bool {
	kind := c.linkKind(dest.Text)
	if kind == paths.Missing || kind == paths.Dir {
		return true
	}
	if c.keepsExisting() {
		return kind&paths.Missing != 0
	}
	if c.Has("-b", "--backup", "-S") {
		suffix := "~"
		if given, ok := c.Value("-S"); ok {
			suffix = given.Text
		}
		c.place(transfer{dest, dest.With(dest.Text + suffix)}, false, false)
	}
	return true
}

func (c *Call) keepsExisting() bool {
	update, _ := c.Value("--update")
	return c.Has("--no-clobber") || strings.HasPrefix(update.Text, "none")
}

func runCp(c *Call) {
	recursive := c.Has("-r", "-a")
	follow := c.Has("-L", "-H") || !recursive && !c.Has("-P", "-d")
	for _, t := range c.transfers() {
		kind := c.linkKind(t.from.Text)
		if follow {
			kind = c.Kind(t.from.Text)
		}
		switch {
		case kind == paths.Dir && !recursive, !c.makeWay(t.to):
		case c.Has("-s"):
			c.symlink(t.from.Text, t.to)
		case recursive && kind&paths.Dir != 0:
			c.writeThroughLinks(t)
			c.copyTree(t, paths.Tree{Links: c.Has("-L")}, c.keepsExisting())
		case c.Has("-l"):
			c.hardlink(t)
		default:
			c.Record(effect.Access{Op: effect.Read, Word: t.from}, follow)
			c.place(t, follow, kind != paths.Link && !c.Has("--remove-destination"))
		}
	}
}

// writeThroughLinks records that a recursive cp, finding a link where it is to
// put a file, overwrites what the link points to.
func (c *Call) writeThroughLinks(t transfer) {
	view, source := c.View, c.Path(t.from.Text)
	if hasHole(source) || c.Kind(t.to.Text) != paths.Dir || c.keepsExisting() || c.Has("--remove-destination", "-b", "--backup") {
		return
	}
	inSource := func(e *paths.Entry) paths.Kind { return view.Resolve(source+"/"+e.Rel(), false)[0].Kind }
	c.sweep(effect.Write, t.to, paths.Tree{
		Deref: true,
		Enter: func(e *paths.Entry) bool { return inSource(e)&paths.Dir != 0 },
		Pick:  func(e *paths.Entry) bool { return e.Kind&paths.Link != 0 && inSource(e)&paths.File != 0 },
	})
}

func runMv(c *Call) {
	for _, t := range c.transfers() {
		if c.makeWay(t.to) {
			c.move(t)
		}
	}
}

func runLn(c *Call) {
	transfers := c.transfers()
	if len(c.Operands) == 1 && !c.Has("-t") {
		w := c.Operands[0]
		transfers = []transfer{{w, w.With(path.Base(w.Text))}}
	}
	for _, t := range transfers {
		free := c.linkKind(t.to.Text)&paths.Missing != 0
		switch {
		case !free && !c.Has("-f", "-i", "-b", "--backup"), !c.makeWay(t.to):
		case !c.Has("-s"):
			c.hardlink(t)
		case c.Has("-r"):
			c.symlink(c.Path(t.from.Text), t.to)
		default:
			c.symlink(t.from.Text, t.to)
		}
	}
}

func runInstall(c *Call) {
	if c.Has("-d") {
		runMkdir(c)
		return
	}
	for _, t := range c.transfers() {
		if c.Kind(t.from.Text) != paths.Dir && c.makeWay(t.to) {
			c.Read(t.from)
			c.place(t, true, false)
		}
	}
}

// runDitto merges each directory into the destination, or with -c packs it.
func runDitto(c *Call) {
	if len(c.Operands) < 2 {
		return
	}
	last := len(c.Operands) - 1
	dest := c.Operands[last]
	for _, w := range c.Operands[:last] {
		switch {
		case c.Has("-c"):
			c.readTree(w, paths.Tree{})
			c.Write(dest, c.product())
		case c.Has("-x"):
			c.Read(w)
			c.unpack(w, extraction{dest: dest})
		case c.Kind(w.Text)&paths.Dir != 0:
			c.copyTree(transfer{w, dest}, paths.Tree{}, false)
		default:
			t := transfer{w, dest}
			if c.Kind(dest.Text) == paths.Dir {
				t.to = below(dest, path.Base(w.Text))
			}
			c.Read(w)
			c.place(t, true, false)
		}
	}
}

// runRename knows both programs of that name: Perl's takes an s/// expression,
// and util-linux's the text to replace and its replacement.
func runRename(c *Call) {
	files := c.Operands
	expression, given := c.Value("-e")
	if !given && len(files) > 0 {
		expression, files = files[0], files[1:]
	}
	script := parseSed(expression.Text, extendedRegex)
	rename := script.rewrite
	isPlainText := !strings.Contains(expression.Text, "/") && (script.partial || len(expression.Text) < len("s|||"))
	if !given && len(files) > 1 && isPlainText {
		replacement := files[0].Text
		files = files[1:]
		rename = func(name string) string { return strings.Replace(name, expression.Text, replacement, 1) }
	}
	for _, file := range files {
		for _, words := range c.Cases([]Word{file}) {
			if w, name := words[0], rename(words[0].Text); name != w.Text {
				c.move(transfer{w, w.With(name)})
			}
		}
	}
}
