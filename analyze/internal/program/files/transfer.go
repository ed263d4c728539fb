package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/sed"
	"github.com/bulkhead/bulkhead/paths"
)

// destinationOptions are shared by cp, mv, ln and install.
const destinationOptions = ` -t|--target-directory=text -T|--no-target-directory -f|--force -v|--verbose
	-b --backup?=text -S|--suffix=text `

// TransferPrograms copy, move and link files.
var TransferPrograms = []program.Entry{
	{
		Names: "cp|gcp", Style: program.Abbreviated, Run: runCp, Output: program.Silent,
		Options: `-r|-R|--recursive -a|--archive -n|--no-clobber -L|--dereference -P|--no-dereference
			-l|--link -s|--symbolic-link --parents --remove-destination --update?=text
			--preserve?=text --no-preserve=text --reflink?=text --sparse=text` + destinationOptions,
	},
	{Names: "mv|gmv", Options: "-n|--no-clobber --update?=text" + destinationOptions, Style: program.Abbreviated, Run: RunMv, Output: program.Silent},
	{
		Names: "ln|gln link", Style: program.Abbreviated, Run: runLn, Output: program.Silent,
		Options: "-s|--symbolic -n|-h|--no-dereference -r|--relative -L|--logical -i|--interactive" + destinationOptions,
	},
	{
		Names: "install|ginstall", Style: program.Abbreviated, Run: runInstall, Output: program.Silent,
		Options: "-d|--directory -m|--mode=text -o|--owner=text -g|--group=text -s|--strip --strip-program=text -B=text" + destinationOptions,
	},
	{Names: "rename|rename.ul|prename|file-rename", Options: "-n|--no-act|--nono|--dry-run:dry -e|-E=text", Run: runRename, Output: program.Silent},
}

// transfers pairs each source among the operands with its destination.
func transfers(c *program.Call) []Transfer {
	sources := c.Operands
	// BSD's -S takes no suffix, so a file in that place is a source.
	if w, ok := c.Value("-S"); ok && c.LinkKind(w.Text)&paths.Missing == 0 && w.Text != "" {
		sources = slices.Concat([]effect.Word{w}, sources)
	}
	dest, into := c.Value("-t")
	if !into {
		// One word with a hole, as from xargs, may be a source and a destination.
		if len(sources) == 1 && program.HasHole(sources[0].Text) {
			sources = []effect.Word{sources[0], sources[0].With(c.UnknownContent())}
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
	var all []Transfer
	for _, source := range sources {
		if c.AfterUnseen() && c.IsList(source.Text) && !c.HoldsList(dest.Text) && !keepsExisting(c) && c.Kind(dest.Text) == paths.Dir {
			c.Alter(dest, effect.Replace) // the search may find more than the disk shows
		}
		for _, pair := range c.ExpandShortLists(source, dest) {
			from, to := pair[0], pair[1]
			inside, itself := true, false
			if !into {
				inside, itself = destinations(c, from.Text, to.Text)
			}
			if itself {
				all = append(all, Transfer{from, to})
			}
			name := c.MapName(from.Text, path.Base)
			if c.Has("--parents") {
				name = from.Text
			} else if name == ".." {
				name = "."
			}
			if inside {
				all = append(all, Transfer{from, program.Below(to, name)})
			}
		}
	}
	return all
}

// replacing returns the transfers of a program that overwrites, after [MayReplaceAny].
func replacing(c *program.Call) []Transfer {
	all := transfers(c)
	if !keepsExisting(c) {
		MayReplaceAny(c, all...)
	}
	return all
}

// destinations says whether a lone source may go inside dest, and whether it may become dest.
func destinations(c *program.Call, source, dest string) (inside, itself bool) {
	slash := strings.HasSuffix(dest, "/")
	switch {
	case c.Has("-T"):
		return false, true
	case program.HasHole(dest):
		return slash, !slash
	}
	kind := c.Kind(dest)
	switch {
	case c.Has("--no-dereference") && c.Has("--symbolic"):
		kind = c.LinkKind(dest)
	case slash && c.Kind(source) != paths.Dir:
		return true, false
	}
	return kind&paths.Dir != 0, kind != paths.Dir
}

// makeWay deals with what is already at dest, and reports whether the transfer goes ahead.
func makeWay(c *program.Call, dest effect.Word) bool {
	kind := c.LinkKind(dest.Text)
	if kind == paths.Missing || kind == paths.Dir {
		return true
	}
	if keepsExisting(c) {
		return kind&paths.Missing != 0
	}
	if c.Has("-b", "--backup", "-S") {
		suffix := c.ValueOr("-S", dest.With("~")).Text
		WriteCopy(c, Transfer{dest, dest.With(dest.Text + suffix)}, false, false)
	}
	return true
}

func keepsExisting(c *program.Call) bool {
	return c.Has("--no-clobber") || strings.HasPrefix(c.ValueText("--update"), "none")
}

func runCp(c *program.Call) {
	recursive := c.Has("-r", "-a")
	follow := c.Has("-L", "-H") || !recursive && !c.Has("-P", "-d")
	for _, t := range replacing(c) {
		kind := c.LinkKind(t.From.Text)
		if follow {
			kind = c.Kind(t.From.Text)
		}
		switch {
		case kind == paths.Dir && !recursive, !makeWay(c, t.To):
		case c.Has("-s"):
			Symlink(c, t.From.Text, t.To)
		case recursive && kind&paths.Dir != 0:
			writeThroughLinks(c, t)
			tree := paths.Tree{Links: c.Has("-L")}
			c.Record(effect.Access{Op: effect.Read, Word: t.From, Tree: &tree, Link: c.Has("-l")}, true)
			WriteTreeCopy(c, t, tree, keepsExisting(c))
		case c.Has("-l"):
			hardlink(c, t)
		default:
			c.Record(effect.Access{Op: effect.Read, Word: t.From}, follow)
			WriteCopy(c, t, follow, kind != paths.Link && !c.Has("--remove-destination"))
		}
	}
}

// writeThroughLinks records that a recursive cp, finding a link where it is to
// put a file, overwrites what the link points to.
func writeThroughLinks(c *program.Call, t Transfer) {
	view, source := c.View, c.Path(t.From.Text)
	if program.HasHole(source) || c.Kind(t.To.Text) != paths.Dir || keepsExisting(c) || c.Has("--remove-destination", "-b", "--backup") {
		return
	}
	inSource := func(e *paths.Entry) paths.Kind { return view.Resolve(source+"/"+e.Rel(), false)[0].Kind }
	c.Sweep(effect.Write, t.To, paths.Tree{
		Deref: true,
		Enter: func(e *paths.Entry) bool { return inSource(e)&paths.Dir != 0 },
		Pick:  func(e *paths.Entry) bool { return e.Kind&paths.Link != 0 && inSource(e)&paths.File != 0 },
	})
}

// RunMv is the Run of mv, and of the programs that take its arguments.
func RunMv(c *program.Call) {
	for _, t := range replacing(c) {
		if makeWay(c, t.To) {
			Move(c, t)
		}
	}
}

func runLn(c *program.Call) {
	transfers := transfers(c)
	if len(c.Operands) == 1 && !c.Has("-t") {
		w := c.Operands[0]
		transfers = []Transfer{{w, w.With(path.Base(w.Text))}}
	}
	if c.Has("-f") && len(c.Operands) > 1 && !c.Has("-n", "-T") {
		MayReplaceAny(c, transfers...)
	}
	for _, t := range transfers {
		free := c.LinkKind(t.To.Text)&paths.Missing != 0
		switch {
		case !free && !c.Has("-f", "-i", "-b", "--backup"), !makeWay(c, t.To):
		case !c.Has("-s"):
			hardlink(c, t)
		case c.Has("-r"):
			Symlink(c, c.Path(t.From.Text), t.To)
		default:
			Symlink(c, t.From.Text, t.To)
		}
	}
}

func runInstall(c *program.Call) {
	if c.Has("-d") {
		runMkdir(c)
		return
	}
	for _, t := range replacing(c) {
		if c.Kind(t.From.Text) != paths.Dir && makeWay(c, t.To) {
			c.Read(t.From)
			WriteCopy(c, t, true, false)
		}
	}
}

// runRename knows both programs of that name: Perl's takes an s/// expression,
// and util-linux's the text to replace and its replacement.
func runRename(c *program.Call) {
	files := c.Operands
	expression, given := c.Value("-e")
	if !given && len(files) > 0 {
		expression, files = files[0], files[1:]
	}
	script := sed.Parse(expression.Text, regex.Extended)
	rename := script.Rewrite
	isPlainText := !strings.Contains(expression.Text, "/") && (script.Partial || len(expression.Text) < len("s|||"))
	if !given && len(files) > 1 && isPlainText {
		replacement := files[0].Text
		files = files[1:]
		rename = func(name string) string { return strings.Replace(name, expression.Text, replacement, 1) }
	}
	for _, file := range files {
		for _, words := range c.ExpandLists([]effect.Word{file}) {
			if w, name := words[0], rename(words[0].Text); name != w.Text {
				Move(c, Transfer{w, w.With(name)})
			}
		}
	}
}
