// Package archive knows the programs that pack, unpack and compress files.
package archive

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

const compressorOptions = `-c|--stdout|--to-stdout -d|--decompress|--uncompress -k|--keep -t|--test -l|--list
	-r|--recursive -S|--suffix=text -T|--threads=text `

// Programs pack, unpack and compress files.
var Programs = []program.Entry{
	{
		Names: "tar|gtar|bsdtar", Forms: &rewrite.Forms{Exclude: excludeFromTar}, Style: program.Abbreviated | program.Dashless, Traits: effect.Filters, Run: runTar,
		Options: `-c|--create -x|--extract|--get -t|--list -f|--file=text -C|--directory|--cd=text -r|--append -u|--update
			-A|--catenate|--concatenate -d|--diff|--compare --delete --exclude=text -X|--exclude-from=read --exclude-vcs
			--exclude-vcs-ignores -T|--files-from=read --null --add-file=text --remove-files -h|--dereference --no-recursion
			-O|--to-stdout -k|--keep-old-files|--skip-old-files --strip-components=text --transform|--xform=text
			-I|--use-compress-program=bash --to-command=bash -F|--info-script|--new-volume-script=bash --checkpoint?=text --checkpoint-action=text
			-g|--listed-incremental=write --index-file=write -b|--blocking-factor=text --format=text -K|--starting-file=text
			-N|--newer|--after-date=text --newer-mtime=text -V|--label=text --owner=text --group=text --mode=text --mtime=text
			--sort=text --warning=text --include=text --exclude-tag|--exclude-tag-all|--exclude-tag-under=text
			--exclude-ignore|--exclude-ignore-recursive=text --xattrs --xattrs-include|--xattrs-exclude=text --owner-map|--group-map=read
			--pax-option|--options|--record-size|--suffix|--quoting-style|--rsh-command|--passphrase|--uid|--gid|--uname|--gname=text`,
	},
	{
		Names: "zip", Forms: &rewrite.Forms{Exclude: excludeFromZip}, Run: runZip,
		Options: `-r|--recurse-paths -R|--recurse-patterns -m|--move -d|--delete -y|--symlinks -@|--names-stdin -sf|--show-files:dry
			-x|--exclude?=text -i|--include?=text -P|--password=text -b|--temp-path=text -n|--suffixes=text -t|--from-date=text
			-tt|--before-date=text -O|--out|--output-file=write -Z|--compression-method=text -s|--split-size=text -lf|--logfile-path=write
			-ds|--dot-size=text -UN|--unicode=text -FS -TT|--unzip-command=bash`,
	},
	{Names: "unzip", Options: "-d=text -x -P=text -O=text -I=text", Traits: effect.Filters, Run: runUnzip},
	{Names: "zipinfo", Operands: "read"},
	{Names: "7z|7za|7zr|7zz", Style: program.SingleDash, Run: run7z},
	{
		Names: "cpio", Run: runCpio,
		Options: `-o|--create -i|--extract -p|--pass-through -t|--list -0|--null -L|--dereference -F|-I|-O|--file=text
			-H|--format=text -R|--owner=text -D|--directory=dir -E|--pattern-file=read`,
	},
	{
		Names:   "gzip gunzip pigz unpigz bzip2 bunzip2 xz unxz lzma unlzma compress uncompress",
		Options: compressorOptions + "-p|--processes=text", Traits: effect.Filters, Run: runCompressor, Output: compressorOutput,
	},
	{Names: "zstd unzstd lz4 brotli", Options: compressorOptions + "-o|--output=text --rm -D=read", Traits: effect.Filters, Run: runCompressor, Output: compressorOutput},
	{Names: "zcat|gzcat bzcat xzcat lzcat zstdcat lz4cat zless zmore zdiff zcmp", Operands: "read...", Traits: effect.Filters, Output: compressorOutput},
	{Names: "ditto", Options: "-c -x --arch=text --bom=read", Run: runDitto, Output: program.Silent},
}

// run7z reads switches whose values are attached, as in -oDIR and -xr!NAME.
func run7z(c *program.Call) {
	if len(c.Operands) < 2 {
		return
	}
	archive, files := c.Operands[1], c.Operands[2:]
	x := extraction{dest: archive.With("."), named: files, keep: c.Has("-aos")}
	for _, o := range c.Options {
		if dir, ok := strings.CutPrefix(o.Name, "-o"); ok {
			x.dest = effect.Word{Text: dir, Place: o.Place}
		} else if kind, pattern, ok := strings.Cut(o.Name, "!"); ok && strings.HasPrefix(kind, "-x") {
			x.excludes = append(x.excludes, pattern)
		}
	}
	switch verb := c.Operands[0].Text; verb {
	case "a", "u":
		for _, w := range c.OrHere(files) {
			pack(c, w, tarTree(c, x.excludes), c.Has("-sdel"))
		}
		c.Write(archive, c.UnknownContent())
	case "d", "rn":
		c.Edit(archive)
	default:
		c.Read(archive)
		if verb == "e" {
			x.strip = -1
		}
		if program.HasField("x e", verb) && !c.Has("-so") {
			unpack(c, archive, x)
		}
	}
}

func runCpio(c *program.Call) {
	archive := c.ValueOr("-F", c.StdinName())
	if !c.Has("-o", "-p") {
		c.Apply(program.RoleRead, archive)
		if !c.Has("-t", "--to-stdout") {
			unpack(c, archive, extraction{dest: archive.With("."), named: c.Operands})
		}
		return
	}
	for _, w := range c.NamesIn(c.StdinName(), c.Has("-0")) {
		pack(c, w, paths.Tree{Links: c.Has("-L"), Enter: pick.Never}, false)
		if c.Has("-p") && len(c.Operands) > 0 {
			c.Alter(program.Below(c.Operands[0], w.Text), effect.Replace)
		}
	}
	if c.Has("-o") {
		c.Apply(program.RoleWrite, archive)
	}
}

// runDitto merges each directory into the destination, or with -c packs it.
func runDitto(c *program.Call) {
	if len(c.Operands) < 2 {
		return
	}
	last := len(c.Operands) - 1
	dest := c.Operands[last]
	for _, w := range c.Operands[:last] {
		switch {
		case c.Has("-c"):
			c.ReadTree(w, paths.Tree{})
			c.Write(dest, c.UnknownContent())
		case c.Has("-x"):
			c.Read(w)
			unpack(c, w, extraction{dest: dest})
		case c.Kind(w.Text)&paths.Dir != 0:
			files.CopyTree(c, files.Transfer{From: w, To: dest}, paths.Tree{}, false)
		default:
			t := files.Transfer{From: w, To: dest}
			if c.Kind(dest.Text) == paths.Dir {
				t.To = program.Below(dest, path.Base(w.Text))
			}
			c.Read(w)
			files.WriteCopy(c, t, true, false)
		}
	}
}
