package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

const compressorOptions = `-c|--stdout|--to-stdout -d|--decompress|--uncompress -k|--keep -t|--test -l|--list
	-r|--recursive -S|--suffix=text -T|--threads=text `

// archivePrograms pack, unpack and compress files.
var archivePrograms = []Program{
	{
		Names: "tar gtar bsdtar", Style: Abbreviated | Dashless, Traits: effect.Filters, Run: runTar,
		Options: `-c|--create -x|--extract|--get -t|--list -f|--file=text -C|--directory|--cd=text -r|--append -u|--update
			-A|--catenate|--concatenate -d|--diff|--compare --delete --exclude=text -X|--exclude-from=read --exclude-vcs
			--exclude-vcs-ignores -T|--files-from=read --null --add-file=text --remove-files -h|--dereference --no-recursion
			-O|--to-stdout -k|--keep-old-files|--skip-old-files --strip-components=text --transform|--xform=text
			-I|--use-compress-program=bash --to-command=bash -F|--info-script=bash --checkpoint?=text --checkpoint-action=text
			-g|--listed-incremental=write --index-file=write -b|--blocking-factor=text -H|--format=text -K|--starting-file=text
			-N|--newer|--after-date=text --newer-mtime=text -V|--label=text --owner=text --group=text --mode=text --mtime=text
			--sort=text --warning=text --include=text`,
	},
	{
		Names: "zip", Run: runZip,
		Options: `-r|--recurse-paths -R|--recurse-patterns -m|--move -d|--delete -y|--symlinks -@|--names-stdin -sf|--show-files:dry
			-x|--exclude?=text -i|--include?=text -P|--password=text -b|--temp-path=text -n|--suffixes=text -t=text -tt=text
			-O|--out=write -Z=text -s=text -FS -TT|--unzip-command=bash`,
	},
	{Names: "unzip", Options: "-d=text -P=text -x", Traits: effect.Filters, Run: runUnzip},
	{Names: "zipinfo", Operands: "read"},
	{Names: "7z 7za 7zr 7zz", Style: SingleDash, Run: run7z},
	{
		Names: "cpio", Run: runCpio,
		Options: `-o|--create -i|--extract -p|--pass-through -t|--list -0|--null -L|--dereference -F|-I|-O|--file=text
			-H|--format=text -R|--owner=text -D|--directory=dir -E|--pattern-file=read`,
	},
	{
		Names:   "gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma unlzma compress uncompress",
		Options: compressorOptions + "-p|--processes=text", Traits: effect.Filters, Run: runCompressor,
	},
	{Names: "zstd unzstd lz4 brotli", Options: compressorOptions + "-o|--output=text --rm -D=read", Traits: effect.Filters, Run: runCompressor},
	{Names: "zcat gzcat bzcat xzcat lzcat zstdcat lz4cat zless zmore zdiff zcmp", Operands: "read...", Traits: effect.Filters},
	{
		Names: "rsync", Run: runRsync,
		Options: `-a|--archive -r|--recursive -n|--dry-run|--list-only:dry --exclude=text --include=text -f|--filter=text
			--exclude-from=read --include-from=read --files-from=read -0|--from0 -C|--cvs-exclude -e|--rsh=text -R|--relative
			-L|--copy-links -d|--dirs --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after
			--remove-source-files|--remove-sent-files --password-file=load --log-file=write -T|--temp-dir=text -B|--block-size=text
			-M|--remote-option=text --rsync-path=text --backup-dir=text --suffix=text --chmod=text --chown=text --timeout=text
			--port=text --bwlimit=text --max-size=text --min-size=text --max-delete=text --link-dest=text --copy-dest=text
			--compare-dest=text --partial-dir=text --out-format=text --info=text`,
	},
}

func (c *Call) stdinName() Word { return Word{Text: "-", Place: c.Place} }

func runTar(c *Call) {
	archive, ok := c.Value("-f")
	if !ok {
		archive = c.stdinName()
	}
	for w := range c.Values("--checkpoint-action") {
		if code, ok := strings.CutPrefix(w.Text, "exec="); ok {
			c.Bash(w.With(code))
		}
	}
	if archive.Text != "-" {
		archive.Text = c.Path(archive.Text) // -C does not move it
	}
	start := c.Dir
	excludes := c.patterns("--exclude", "-X")
	for i, pattern := range excludes {
		excludes[i] = strings.TrimSuffix(pattern, "/")
	}
	if c.Has("--exclude-vcs") {
		excludes = append(excludes, ".git", ".gitignore", ".gitattributes", ".gitmodules", ".svn", ".hg")
	}
	switch {
	case c.Has("-c", "-r", "-u", "-A", "-d"):
		tree := c.tarTree(excludes)
		c.eachTarOperand(func(w Word) { c.pack(w, tree, c.Has("--remove-files")) })
		if !c.Has("-d") {
			c.apply(roleWrite, archive)
		}
	case c.Has("--delete"):
		c.Edit(archive)
	case c.Has("-x") && !c.Has("-O", "--to-command"):
		c.apply(roleRead, archive)
		x := extraction{excludes: excludes, strip: c.intValue("--strip-components", 0), keep: c.Has("-k")}
		c.eachTarOperand(func(w Word) { x.named = append(x.named, w) })
		x.dest = c.orHere(nil)[0].With(c.Dir)
		if dir, ok := c.Value("-C"); ok {
			x.dest.Place = dir.Place
		}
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

// eachTarOperand visits the names in order, in the directory that the -C options before each lead to.
func (c *Call) eachTarOperand(visit func(Word)) {
	operands, start := c.Operands, c.Dir
	for _, o := range c.Options {
		for len(operands) > 0 && operands[0].Place.Source == o.Place.Source && operands[0].Place.Start < o.Place.Start {
			visit(operands[0])
			operands = operands[1:]
		}
		switch {
		case o.Is("-C"):
			c.Chdir(o.Value)
		case o.Is("--add-file"):
			visit(o.Value)
		case o.Is("-T"):
			here := c.Dir
			c.Dir = start
			names := c.namesIn(o.Value, c.Has("--null"))
			c.Dir = here
			for _, w := range names {
				visit(w)
			}
		}
	}
	for _, w := range operands {
		visit(w)
	}
}

// namesIn returns the paths that a file lists, one to a line or ended by NUL.
func (c *Call) namesIn(file Word, nul bool) (names []Word) {
	end := "\n"
	if nul {
		end = "\x00"
	}
	for _, line := range splitLines(c.Text(file.Text), end) {
		if line != "" {
			names = append(names, file.With(line))
		}
	}
	return names
}

// splitPatternLists takes from the operands the lists that follow zip's -x and
// -i. A list ends at the next option.
func (c *Call) splitPatternLists() (operands []Word, excludes, includes []string) {
	options := c.Options
	var list *[]string
	advance := func(before func(effect.Place) bool) {
		for ; len(options) > 0 && before(options[0].Place); options = options[1:] {
			switch o := options[0]; {
			case o.Is("-x"):
				list = &excludes
			case o.Is("-i"):
				list = &includes
			default:
				list = nil
				continue
			}
			if options[0].HasValue {
				*list = append(*list, options[0].Value.Text)
			}
		}
	}
	for _, w := range c.Operands {
		advance(func(p effect.Place) bool { return p.Source != w.Place.Source || p.Start < w.Place.Start })
		if list != nil {
			*list = append(*list, w.Text)
		} else {
			operands = append(operands, w)
		}
	}
	advance(func(effect.Place) bool { return true })
	return operands, excludes, includes
}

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

// run7z reads switches whose values are attached, as in -oDIR and -xr!NAME.
func run7z(c *Call) {
	if len(c.Operands) < 2 {
		return
	}
	archive, files := c.Operands[1], c.Operands[2:]
	x := extraction{dest: archive.With("."), named: files, keep: c.Has("-aos")}
	for _, o := range c.Options {
		if dir, ok := strings.CutPrefix(o.Name, "-o"); ok {
			x.dest = Word{Text: dir, Place: o.Place}
		} else if kind, pattern, ok := strings.Cut(o.Name, "!"); ok && strings.HasPrefix(kind, "-x") {
			x.excludes = append(x.excludes, pattern)
		}
	}
	switch verb := c.Operands[0].Text; verb {
	case "a", "u":
		for _, w := range c.orHere(files) {
			c.pack(w, c.tarTree(x.excludes), c.Has("-sdel"))
		}
		c.Write(archive, c.Product())
	case "d", "rn":
		c.Edit(archive)
	default:
		if c.Read(archive); verb == "e" {
			x.strip = -1
		}
		if hasField("x e", verb) && !c.Has("-so") {
			c.unpack(archive, x)
		}
	}
}

func runCpio(c *Call) {
	archive, ok := c.Value("-F")
	if !ok {
		archive = c.stdinName()
	}
	if !c.Has("-o", "-p") {
		if c.apply(roleRead, archive); !c.Has("-t", "--to-stdout") {
			c.unpack(archive, extraction{dest: archive.With("."), named: c.Operands})
		}
		return
	}
	for _, w := range c.namesIn(c.stdinName(), c.Has("-0")) {
		c.pack(w, paths.Tree{Links: c.Has("-L"), Enter: never}, false)
		if c.Has("-p") && len(c.Operands) > 0 {
			c.Touch(below(c.Operands[0], w.Text))
		}
	}
	if c.Has("-o") {
		c.apply(roleWrite, archive)
	}
}

// runCompressor replaces each file with its compressed or restored form. The
// content is carried over as it is, so that a round trip gives the file back.
func runCompressor(c *Call) {
	restores := c.Has("-d") || strings.Contains(c.Name, "un")
	suffix, keeps := compressedSuffix(c.Name)
	if given, ok := c.Value("-S"); ok {
		suffix = given.Text
	}
	keeps = c.Has("-k") || keeps && !c.Has("--rm")
	for _, w := range c.Operands {
		if c.Has("-r") && c.Kind(w.Text) == paths.Dir {
			w.Text = c.List(w.Text, true, paths.Tree{Pick: func(e *paths.Entry) bool {
				return isSearchable(e) && strings.HasSuffix(e.Name, suffix) == restores
			}})
		}
		if c.apply(roleRead, w); w.Text == "-" || c.Has("-c", "-t", "-l") || c.Kind(w.Text) == paths.Dir {
			continue
		}
		result, named := c.Value("-o")
		switch {
		case named:
		case restores:
			result = w.With(c.mapText(w.Text, restoredName))
		default:
			result = w.With(w.Text + suffix)
		}
		if c.holdsList(w.Text) {
			c.Touch(result)
		} else {
			c.place(transfer{w, result}, true, false)
		}
		if !keeps && result.Text != w.Text {
			c.Change(c.Record(effect.Access{Op: effect.Delete, Word: w, Moved: true}, false), paths.View.Remove)
		}
	}
}

// compressedSuffix returns the suffix that a compressor adds, and whether it keeps its input.
func compressedSuffix(program string) (suffix string, keeps bool) {
	switch strings.Replace(program, "un", "", 1) {
	case "bzip2":
		return ".bz2", false
	case "xz":
		return ".xz", false
	case "lzma":
		return ".lzma", false
	case "compress":
		return ".Z", false
	case "zstd":
		return ".zst", true
	case "lz4":
		return ".lz4", true
	case "brotli":
		return ".br", true
	}
	return ".gz", false
}

func restoredName(name string) string {
	extension := path.Ext(name)
	if slices.Contains([]string{".tgz", ".tbz", ".tbz2", ".txz", ".tzst"}, extension) {
		return strings.TrimSuffix(name, extension) + ".tar"
	}
	return strings.TrimSuffix(name, extension)
}
