package program

import (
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
			-I|--use-compress-program=bash --to-command=bash -F|--info-script|--new-volume-script=bash --checkpoint?=text --checkpoint-action=text
			-g|--listed-incremental=write --index-file=write -b|--blocking-factor=text --format=text -K|--starting-file=text
			-N|--newer|--after-date=text --newer-mtime=text -V|--label=text --owner=text --group=text --mode=text --mtime=text
			--sort=text --warning=text --include=text --exclude-tag|--exclude-tag-all|--exclude-tag-under=text
			--exclude-ignore|--exclude-ignore-recursive=text --xattrs --xattrs-include|--xattrs-exclude=text --owner-map|--group-map=read
			--pax-option|--options|--record-size|--suffix|--quoting-style|--rsh-command|--passphrase|--uid|--gid|--uname|--gname=text`,
	},
	{
		Names: "zip", Run: runZip,
		Options: `-r|--recurse-paths -R|--recurse-patterns -m|--move -d|--delete -y|--symlinks -@|--names-stdin -sf|--show-files:dry
			-x|--exclude?=text -i|--include?=text -P|--password=text -b|--temp-path=text -n|--suffixes=text -t|--from-date=text
			-tt|--before-date=text -O|--out|--output-file=write -Z|--compression-method=text -s|--split-size=text -lf|--logfile-path=write
			-ds|--dot-size=text -UN|--unicode=text -FS -TT|--unzip-command=bash`,
	},
	{Names: "unzip", Options: "-d=text -x -P=text -O=text -I=text", Traits: effect.Filters, Run: runUnzip},
	{Names: "zipinfo", Operands: "read"},
	{Names: "7z 7za 7zr 7zz", Style: SingleDash, Run: run7z},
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
	{Names: "zcat gzcat bzcat xzcat lzcat zstdcat lz4cat zless zmore zdiff zcmp", Operands: "read...", Traits: effect.Filters, Output: compressorOutput},
	{
		Names: "rsync", Hooks: "RSYNC_RSH", Run: runRsync,
		Options: `-a|--archive -r|--recursive -n|--dry-run|--list-only:dry --exclude=text --include=text -f|--filter=text
			--exclude-from=read --include-from=read --files-from=read -0|--from0 -C|--cvs-exclude -e|--rsh=text -R|--relative
			-L|--copy-links -d|--dirs --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after
			--remove-source-files|--remove-sent-files --password-file=load --log-file=write -T|--temp-dir=text -B|--block-size=text
			-M|--remote-option=text --rsync-path=text --backup-dir=text --suffix=text --chmod=text --chown=text --timeout=text
			--port=text --bwlimit=text --max-size=text --min-size=text --max-delete=text --link-dest=text --copy-dest=text
			--compare-dest=text --partial-dir=text --out-format=text --info=text --debug=text --write-batch|--only-write-batch=write
			--read-batch|--early-input=read -@|--modify-window=text --usermap|--groupmap|--copy-as|--iconv|--log-file-format|--outbuf=text
			--checksum-choice|--checksum-seed|--compress-choice|--compress-level|--skip-compress|--max-alloc|--stop-after|--stop-at=text
			--contimeout|--address|--sockopts|--protocol|--stderr=text`,
	},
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
		c.Write(archive, c.product())
	case "d", "rn":
		c.edit(archive)
	default:
		c.Read(archive)
		if verb == "e" {
			x.strip = -1
		}
		if hasField("x e", verb) && !c.Has("-so") {
			c.unpack(archive, x)
		}
	}
}

func runCpio(c *Call) {
	archive := c.fileOrStream("-F")
	if !c.Has("-o", "-p") {
		c.apply(roleRead, archive)
		if !c.Has("-t", "--to-stdout") {
			c.unpack(archive, extraction{dest: archive.With("."), named: c.Operands})
		}
		return
	}
	for _, w := range c.namesIn(c.stdinName(), c.Has("-0")) {
		c.pack(w, paths.Tree{Links: c.Has("-L"), Enter: never}, false)
		if c.Has("-p") && len(c.Operands) > 0 {
			c.touch(below(c.Operands[0], w.Text))
		}
	}
	if c.Has("-o") {
		c.apply(roleWrite, archive)
	}
}
