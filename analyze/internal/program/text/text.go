// Package text knows the programs that show, reshape and compare text.
package text

import (
	"os"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

var counter = rewrite.Forms{Looks: true}

// Programs show, reshape and compare the content of files.
var Programs = []program.Entry{
	{Names: "cat|gcat", Forms: &rewrite.Forms{Copies: true}, Operands: "read...", Traits: effect.Filters, Output: catOutput},
	{
		Names: "head|ghead", Style: program.Abbreviated, Operands: "read...", Traits: effect.Filters, Output: headOutput,
		Options: "-n|--lines=text -c|--bytes=text -q|--quiet|--silent -z|--zero-terminated",
	},
	{
		Names: "tail|gtail", Style: program.Abbreviated, Operands: "read...", Traits: effect.Filters, Output: tailOutput,
		Options: `-n|--lines=text -c|--bytes=text -b=text -q|--quiet|--silent -z|--zero-terminated
			-s|--sleep-interval=text --pid=text --max-unchanged-stats=text`,
	},
	{Names: "tac|gtac", Options: "-s|--separator=text", Operands: "read...", Traits: effect.Filters, Output: tacOutput},
	{Names: "rev", Operands: "read...", Traits: effect.Filters, Output: revOutput},
	{
		Names: "sort|gsort", Operands: "read...", Style: program.Abbreviated, Traits: effect.Filters, Run: runSort,
		Options: `-u|--unique -r|--reverse -n|--numeric-sort -k|--key=text -t|--field-separator=text -o|--output=text
			-z|--zero-terminated -S|--buffer-size=text -T|--temporary-directory=text --parallel=text --sort=text
			--batch-size=text --compress-program=bash --files0-from=read --random-source=read`,
	},
	{
		Names: "shuf|gshuf", Style: program.Abbreviated, Operands: "read", Traits: effect.Filters, Output: shufOutput,
		Options: "-e|--echo:text... -i|--input-range=text -n|--head-count=text -o|--output=write --random-source=read",
	},
	{
		Names: "uniq|guniq", Style: program.Abbreviated, Operands: "read write", Traits: effect.Filters, Output: uniqOutput,
		Options: "-c|--count -f|--skip-fields=text -s|--skip-chars=text -w|--check-chars=text -z|--zero-terminated",
	},
	{
		Names: "cut|gcut", Operands: "read...", Style: program.Abbreviated, Traits: effect.Filters, Run: runCut, Output: cutOutput,
		Options: `-d|--delimiter=text -f|--fields=text -c|-b|--characters|--bytes=text -s|--only-delimited
			--complement --output-delimiter=text -z|--zero-terminated`,
	},
	{Names: "tr|gtr", Options: "-d|--delete -s|--squeeze-repeats -c|-C|--complement", Style: program.Ordered, Operands: "prose...", Traits: effect.Filters, Output: trOutput},
	{Names: "paste", Options: "-d|--delimiters=text -s|--serial", Operands: "read...", Traits: effect.Filters, Output: pasteOutput},
	{Names: "tee|gtee", Options: "-a|--append", Style: program.Abbreviated, Traits: effect.Filters, Run: runTee, Output: func(c *program.Call) string { return c.Stdin }},
	{Names: "sponge", Options: "-a", Traits: effect.Filters, Run: runTee, Output: spongeOutput},
	{
		Names: "base64|gbase64", Operands: "read", Style: program.Abbreviated, Traits: effect.Filters, Output: base64Output,
		Options: "-d|-D|--decode -w|--wrap=text -b|--break=text -i|--ignore-garbage --input=read -o|--output=write",
	},
	{Names: "base32 basenc", Options: "-w|--wrap=text", Operands: "read", Traits: effect.Filters},
	{
		Names: "xxd", Style: program.SingleDash, Operands: "read write", Traits: effect.Filters, Output: xxdOutput,
		Options: "-r|-revert -p|-ps|-plain|-postscript -c|-cols=text -g|-groupsize=text -l|-len=text -s|-seek=text -o=text -n|-name=text -R=text",
	},
	{
		Names: "od", Operands: "read...", Traits: effect.Filters,
		Options: "-A|--address-radix=text -j|--skip-bytes=text -N|--read-bytes=text -t|--format=text -S=text -w|--width?=text",
	},
	{Names: "hexdump hd", Options: "-e|--format=text -f|--format-file=read -n|--length=text -s|--skip=text", Operands: "read...", Traits: effect.Filters},
	{Names: "strings", Options: "-n|--bytes=text -t|--radix=text -e|--encoding=text", Operands: "read...", Traits: effect.Filters},
	{Names: "nl", Options: "-b=text -d=text -f=text -h=text -i=text -l=text -n=text -s=text -v=text -w=text", Operands: "read...", Traits: effect.Filters},
	{Names: "more most", Operands: "read...", Traits: effect.Filters, Output: catOutput},
	{
		Names: "less", Operands: "read...", Traits: effect.Filters, Output: catOutput,
		Options: "-p|--pattern=prose -o|-O|--log-file=write -P=text -x=text -t=text -T=read -k=read",
	},
	{
		Names: "bat|batcat", Operands: "read...", Traits: effect.Filters, Output: catOutput,
		Options: `-l|--language=text -r|--line-range=text -H|--highlight-line=text -m|--map-syntax=text --style=text --theme=text
			--paging=text --color=text --wrap=text --tabs=text --file-name=text --decorations=text --pager=bash`,
	},
	{Names: "fold fmt expand unexpand pr tsort col", Options: "-w|--width=text -t|--tabs?=text", Operands: "read...", Traits: effect.Filters},
	{Names: "column", Options: "-s|--separator=text -o|--output-separator=text -c=text -N=text", Operands: "read...", Traits: effect.Filters},
	{Names: "join", Options: "-1=text -2=text -a=text -e=text -j=text -o=text -t=text -v=text", Operands: "read read", Traits: effect.Filters},
	{Names: "comm", Options: "--output-delimiter=text", Operands: "read read", Traits: effect.Filters},
	{Names: "look", Options: "-t=text", Operands: "prose read"},
	{Names: "iconv", Options: "-f|--from-code=text -t|--to-code=text -o|--output=write", Operands: "read...", Traits: effect.Filters},
	{Names: "envsubst", Operands: "text", Traits: effect.Filters, Run: runEnvsubst},
	{
		Names: "split|gsplit", Style: program.Abbreviated, Operands: "read", Traits: effect.Consumes, Run: runSplit, Output: program.Silent,
		Options: `-a|--suffix-length=text -b|--bytes=text -C|--line-bytes=text -l|--lines=text -n|--number=text
			-p=prose -t|--separator=text --additional-suffix=text --filter=bash`,
	},
	{
		Names: "csplit", Operands: "read prose...", Traits: effect.Consumes, Run: runCsplit,
		Options: "-f|--prefix=text -b|--suffix-format=text -n|--digits=text",
	},
	{Names: "dos2unix unix2dos mac2unix unix2mac", Options: "-n|--newfile -i|--info?=text:dry -c|--convmode=text", Traits: effect.Filters, Run: runDos2unix},

	{Names: "wc|gwc", Forms: &counter, Options: "--files0-from=read", Operands: "read...", Traits: effect.Consumes, Run: readListedFiles},
	{
		Names: "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum sum xxhsum", Forms: &counter,
		Options: "-a|--algorithm=text -l|--length=text -c|--check", Operands: "read...", Traits: effect.Consumes, Run: runChecksum,
	},
	{Names: "md5", Options: "-s=prose", Operands: "read...", Traits: effect.Consumes},
	{Names: "pbcopy wl-copy", Operands: "prose...", Traits: effect.Consumes, Output: program.Silent},
	{
		Names: "file", Forms: &counter, Operands: "read...", Traits: effect.Consumes,
		Options: "-f|--files-from=read -m|--magic-file=read -F|--separator=text -e|--exclude=text -P|--parameter=text",
	},
	{Names: "cmp", Forms: &counter, Options: "-i|--ignore-initial=text -n|--bytes=text", Operands: "read read", Traits: effect.Consumes},
	{Names: "sdiff diff3", Options: "-o|--output=write -w|--width=text -L|--label=text -I=prose", Operands: "read...", Traits: effect.Filters},
	{
		Names: "diff|colordiff", Forms: &rewrite.Forms{Exclude: rewrite.ExcludeFirst}, Traits: effect.Filters, Run: runDiff,
		Options: `-r|--recursive -N|--new-file -x|--exclude=text -X|--exclude-from=read -I|--ignore-matching-lines=prose
			-U=text -C=text -W|--width=text -F|--show-function-line=prose -L|--label=text -S|--starting-file=text
			-D|--ifdef=text --from-file=read+tree --to-file=read+tree --no-dereference --tabsize|--horizon-lines|--palette=text
			--line-format|--old-line-format|--new-line-format|--unchanged-line-format=text
			--old-group-format|--new-group-format|--changed-group-format|--unchanged-group-format=text`,
	},

	{
		Names: "jq|gojq|jaq", Operands: "prose read...", Traits: effect.Filters, Run: runJq,
		Options: `--arg=text,prose --argjson=text,prose --slurpfile=text,read --rawfile=text,read --argfile=text,read
			-f|--from-file:read... --args|--jsonargs:prose... --indent=text -L=text`,
	},
	{
		Names: "yq", Traits: effect.Filters, Run: runYq,
		Options: `-i|--inplace|--in-place -n|--null-input -o|--output-format=text -p|--input-format=text -I|--indent=text
			--from-file=read --expression=prose --arg=text,prose --argjson=text,prose -f|--front-matter=text`,
	},
	{
		Names: "xmllint", Style: program.SingleDash, Operands: "read...", Traits: effect.Filters,
		Options: "-o|--output=write --xpath=prose --pattern=prose --schema=read --relaxng=read --dtdvalid=read --encode=text --path=text",
	},

	{Names: "seq|gseq", Options: "-s|--separator=text -f|--format=text -w|--equal-width", Operands: "text...", Output: seqOutput},
	{Names: "date|gdate", Options: "-d|--date=text -f|--file=path -r|--reference=text -v=text -I|--iso-8601?=text", Operands: "text..."},
	{Names: "yes", Style: program.Bare, Operands: "text...", Traits: effect.Prints, Output: func(c *program.Call) string { return program.Join(c.Operands).Text + "\n" }},
	{Names: "bc", Options: "-e|--expression=text -f|--file=read", Operands: "read..."},
	{Names: "expr numfmt cal", Operands: "text..."},
}

func runTee(c *program.Call) {
	for _, w := range c.Operands {
		if c.Has("-a") {
			c.Append(w, c.Stdin)
		} else {
			c.Write(w, c.Stdin)
		}
	}
}

func spongeOutput(c *program.Call) string {
	if len(c.Operands) > 0 {
		return ""
	}
	return c.Stdin
}

func readListedFiles(c *program.Call) {
	for list := range c.Values("--files0-from") {
		for _, w := range c.NamesIn(list, true) {
			c.Read(w)
		}
	}
}

func runSort(c *program.Call) {
	readListedFiles(c)
	c.Output = sortOutput
	if file, ok := c.Value("-o"); ok {
		c.Write(file, c.Later(sortOutput))
		c.Output = program.Silent
	}
}

// runSplit takes the first piece to stand for them all.
func runSplit(c *program.Call) {
	prefix := effect.Word{Text: "x", Place: c.Place}
	if len(c.Operands) > 1 {
		prefix = c.Operands[1]
	}
	first := "aa"
	if c.Has("-d", "--numeric-suffixes") {
		first = "00"
	}
	writePieces(c, prefix, first+c.ValueText("--additional-suffix"))
}

func runCsplit(c *program.Call) {
	writePieces(c, c.ValueOr("--prefix", effect.Word{Text: "xx", Place: c.Place}), "00")
}

// writePieces records the write of the first piece of a split file. How many follow is not known.
func writePieces(c *program.Call, prefix effect.Word, first string) {
	for _, name := range c.Glob(wildcard.Escape(prefix.Text)+"*", true) {
		if c.Kind(name) == paths.File {
			c.MayRewrite(prefix.With(name))
		}
	}
	c.Write(prefix.With(prefix.Text+first), c.UnknownContent())
}

// runEnvsubst shows each variable that its input names, unless its output goes to a file or a program.
func runEnvsubst(c *program.Call) {
	if c.Out != nil || c.Has("-v", "--variables") {
		return
	}
	names := c.Effects.Force(c.Stdin)
	if len(c.Operands) > 0 {
		names = c.Operands[0].Text
	}
	argv := []effect.Word{c.Words[0].With("printenv")}
	os.Expand(names, func(name string) string {
		argv = append(argv, c.Words[0].With(name))
		return ""
	})
	if len(argv) > 1 {
		c.Spawn(c, argv)
	}
}

func runDos2unix(c *program.Call) {
	for i, w := range c.Operands {
		switch {
		case !c.Has("-n"):
			c.Edit(w)
		case i%2 == 0:
			c.Read(w)
		default:
			files.WriteCopy(c, files.Transfer{From: c.Operands[i-1], To: w}, true, false)
		}
	}
}

// runChecksum reads the files that a list of sums names.
func runChecksum(c *program.Call) {
	if !c.Has("-c") {
		return
	}
	list := c.Words[len(c.Words)-1]
	for _, line := range program.SplitLines(c.Contents(c.Operands), "\n") {
		if _, name, ok := strings.Cut(line, " "); ok && len(name) > 1 {
			c.Read(list.With(name[1:]))
		}
	}
}

// runDiff reads, of two directories, the files that both hold.
func runDiff(c *program.Call) {
	for i, w := range c.Operands {
		other := c.Operands[len(c.Operands)-1-i]
		switch {
		case w.Text == "-":
		case c.Kind(w.Text) != paths.Dir:
			c.Read(w)
		case c.Kind(other.Text) == paths.File:
			c.Read(program.Below(w, path.Base(other.Text)))
		default:
			view, otherDir := c.View, c.Path(other.Text)
			excludes := c.Patterns("-x", "-X")
			compared := func(e *paths.Entry) bool {
				return e.Depth == 0 || !pick.MatchAny(excludes, e.Name)
			}
			paired := func(e *paths.Entry) bool {
				return c.Has("-N") || program.HasHole(otherDir) || view.Kind(otherDir) == paths.Missing ||
					view.Kind(otherDir+"/"+e.Rel()) != paths.Missing
			}
			c.ReadTree(w, paths.Tree{
				Links:   !c.Has("--no-dereference"),
				Enter:   func(e *paths.Entry) bool { return e.Depth == 0 || c.Has("-r") && compared(e) },
				Pick:    pick.Both(pick.NotDir, compared),
				Confirm: paired,
			})
		}
	}
}
